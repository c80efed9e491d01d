"""One message being acted on: its calls, the state that they change, and what the reply has to say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from agent.account import Awaiting, Choice, Conversation
from agent.address import Address
from agent.exchange import Errand
from agent.replies.attachments import File, Picture
from agent.replies.buttons import Button
from agent.replies.cards import Card
from agent.replies.reply import Section
from agent.travel.plan import Planning
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Price, Threshold, Watch
from agent.understanding.calls import Call

SEARCHING = {"find_flights", "filter_flights"}


@dataclass
class Findings:
    """The part of a reply that is about a search or a whole trip."""

    summary: str | None = None
    closing: list[str] = field(default_factory=list)
    asking: list[str] = field(default_factory=list)
    repairs: list[Choice] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)


@dataclass
class Turn:
    calls: list[Call]
    """Those that no tool has taken yet."""
    now: datetime
    """In the user's zone."""
    before: Conversation
    search: Search | None
    profile: Profile
    watches: tuple[Watch, ...]
    address: Address | None = None
    progress: Callable[[str], None] = lambda _: None
    sent: datetime | None = None
    """When the message was written, where it had to wait."""
    prices: Callable[[str], Sequence[Price]] = lambda _: ()
    planning: Planning | None = None
    text: str = ""
    """As typed; empty for a button."""
    tools: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refused: bool = False
    """Whether something that was asked for could not be done."""
    choices: list[Choice] = field(default_factory=list)
    wanted_watch: Threshold | None = None
    """A watch to make as soon as the search is complete."""
    watch_verb: str | None = None
    awaiting: Awaiting | None = None
    errand: Errand | None = None
    sections: list[Section] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    buttons: list[list[Button]] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    private: bool = False
    """Whether the reply shows the profile or the watches, and so must not go to a group."""

    @property
    def in_group(self) -> bool:
        return self.address is not None and self.address.surface == "group"

    @property
    def on_home_page(self) -> bool:
        return self.address is not None and self.address.surface == "home"

    @property
    def today(self) -> date:
        return self.now.date()

    def has(self, *verbs: str) -> bool:
        return any(call.verb in verbs for call in self.calls)

    def take(self, *verbs: str, prefix: str | None = None) -> list[Call]:
        taken = [call for call in self.calls if call.verb in verbs and (not prefix or prefix in call.prefixes)]
        self.calls = [call for call in self.calls if not any(call is other for other in taken)]
        return taken

    def ran(self, tool: str, *notes: str) -> None:
        if tool not in self.tools:
            self.tools.append(tool)
        self.say(*notes)

    def say(self, *notes: str | None) -> None:
        self.notes += [note for note in notes if note and note not in self.notes]

    def refuse(self, why: str) -> None:
        self.refused = True
        self.say(why)
