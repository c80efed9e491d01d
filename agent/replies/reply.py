"""What the agent answers, for any chat adapter to draw."""

from dataclasses import dataclass, field

from agent.account import Account, Choice
from agent.replies.cards import Card


@dataclass(frozen=True, slots=True)
class Reply:
    account: Account
    """As it stands after the turn."""
    opening: list[str]
    summary: str | None = None
    cards: list[Card] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    asking: list[str] = field(default_factory=list)
    repairs: list[Choice] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [*self.opening, self.summary, *map(str, self.cards), *self.closing]))
