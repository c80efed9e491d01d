"""Something to tap. It carries calls, so that tapping and typing take the same path."""

from dataclasses import dataclass

MAX_CALLS = 40
"""Telegram gives a button 64 bytes, and the rest name the reply that it belongs to."""


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    calls: str = ""
    """A line of the call language with no spans, such as `Watch Pick 2`. See docs/call-language.md, "Buttons"."""
    url: str = ""
    """In place of calls."""

    def __post_init__(self) -> None:
        if len(self.calls.encode()) > MAX_CALLS:
            raise ValueError(f"too long for a button: {self.calls}")
