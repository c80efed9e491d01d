"""What the model reads: a few words on the state of the conversation, then the message."""

from dataclasses import dataclass
from typing import Literal

Shape = Literal["new", "trip", "round", "multi"]
Focus = Literal["watch", "profile", "offer", "plan"]


@dataclass(frozen=True, slots=True)
class Context:
    shape: Shape = "new"
    focus: Focus | None = None
    """What the last turn was about, where that was not the search."""
    asking: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join(filter(None, [self.shape, self.focus, *(("ask", *self.asking) if self.asking else ())]))


def prompt(context: Context, shown: str) -> str:
    return f"{context}: {shown}\n"
