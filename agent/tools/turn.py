"""One message being acted on: its calls, the state that they change, and what the reply has to say."""

from dataclasses import dataclass, field
from datetime import date, datetime

from agent.account import Choice, Conversation
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Threshold, Watch
from agent.understanding.calls import Call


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
    tools: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refused: bool = False
    """Whether something that was asked for could not be done."""
    choices: list[Choice] = field(default_factory=list)
    wanted_watch: Threshold | None = None
    """A watch to make as soon as the search is complete."""
    watch_verb: str | None = None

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
