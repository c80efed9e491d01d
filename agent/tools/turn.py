"""One message being acted on: its calls, the state that they change, and what the reply has to say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from agent.account import Awaiting, Choice, Conversation
from agent.address import Address
from agent.exchange import Errand
from agent.replies.buttons import Button
from agent.replies.reply import Reply
from agent.travel.plan import Planning
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Price, Threshold, Watch
from agent.understanding.calls import Call

SEARCHING = {"find_flights", "filter_flights"}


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
    reply: Reply = field(default_factory=Reply)
    asking: list[str] = field(default_factory=list)
    repairs: list[Choice] = field(default_factory=list)
    refused: bool = False
    """Whether something that was asked for could not be done."""
    choices: list[Choice] = field(default_factory=list)
    wanted_watch: Threshold | None = None
    """A watch to make as soon as the search is complete."""
    watch_verb: str | None = None
    watch_id: int | None = None
    awaiting: Awaiting | None = None
    errand: Errand | None = None

    @property
    def in_group(self) -> bool:
        return self.address is not None and self.address.surface == "group"

    @property
    def on_home_page(self) -> bool:
        return self.address is not None and self.address.surface == "home"

    @property
    def is_first(self) -> bool:
        """Whether this is someone's first message on a chat platform."""
        return self.address is not None and not self.before.turns

    @property
    def today(self) -> date:
        return self.now.date()

    def is_watching(self, search: Search) -> bool:
        return any(watch.search == search and not watch.threshold.flights for watch in self.watches)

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
        self.reply.opening += [note for note in notes if note and note not in self.reply.opening]

    def offer(self, texts: Sequence[str]) -> list[str]:
        """Gives each choice a button, and returns the lines that list them."""
        numbered = list(enumerate(texts, 1))
        self.reply.buttons += [[Button(text, f"Choose {number}")] for number, text in numbered]
        return [f"{number}. {text}" if len(texts) > 1 else f"{text}." for number, text in numbered]

    def refuse(self, why: str) -> None:
        self.refused = True
        self.say(why)
