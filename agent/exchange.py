"""What goes into one turn, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from agent.account import Account, Choice, Conversation
from agent.address import Address
from agent.replies.reply import Reply

Errand = Literal["erase", "link"]


@dataclass(frozen=True, slots=True)
class Request:
    now: datetime
    text: str = ""
    calls: str = ""
    """A button's or a command's, in place of text."""
    scene: Conversation | None = None
    """The conversation as it stood when the button was shown."""
    sent: datetime | None = None
    """When the message was written, where it had to wait. "Tomorrow" is counted from then."""
    zone_known: bool = True
    """Whether `now` is in the user's zone, and not merely in the server's."""
    spoken: bool = False
    """Whether the text is a transcript, which the reply then shows."""
    address: Address | None = None
    """None in the terminal and the JSON protocol."""
    progress: Callable[[str], None] = lambda _: None
    """Told how a long turn is getting on, from any thread."""


@dataclass(frozen=True, slots=True)
class Answer:
    reply: Reply
    account: Account
    """As it stands after the turn."""
    calls: list[str] = field(default_factory=list)
    asking: list[str] = field(default_factory=list)
    repairs: list[Choice] = field(default_factory=list)
    errand: Errand | None = None
    """What is left for the caller, as it reaches past this account: deleting the user, or making a code to link by."""
    page: Reply | None = None
    """The home page, for a turn taken on it. `reply` is then for the direct chat, and may be empty."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time taken by each stage."""

    @property
    def scene(self) -> Conversation:
        """What the reply's buttons act on."""
        return self.account.conversation.but(history=(), elsewhere=())
