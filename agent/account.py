"""Everything that is kept about one user, and the port to where it is kept."""

from collections.abc import Sequence
from typing import Literal, Protocol

from agent.travel.offers import Offer
from agent.travel.plan import Planning, Wording
from agent.travel.profile import Profile
from agent.travel.search import Search, Value
from agent.travel.survey import Survey
from agent.travel.watch import Price, Threshold, Watch
from agent.understanding.prompt import Context, Focus, Shape

UNDO_DEPTH = 10

Awaiting = Literal["home", "erase", "calendar"]
"""What a bare place, a yes or a number would be the answer to."""


class Choice(Value):
    """A numbered answer to the bot's question: a repair, or one meaning of a place's name."""

    text: str
    search: Search
    changes: tuple[str, ...] = ()
    """The filter keys that a repair bends."""


class Snapshot(Value):
    """What a message can change, and "undo" takes back."""

    search: Search | None
    profile: Profile
    watches: tuple[Watch, ...]
    planning: Planning | None = None


class Conversation(Value):
    search: Search | None = None
    planning: Planning | None = None
    wording: Wording = Wording()
    focus: Focus | None = None
    choices: tuple[Choice, ...] = ()
    shown: tuple[Offer, ...] = ()
    """The offers listed for this search so far, as they were numbered."""
    described: int | None = None
    """The number of the flight whose details the last reply gave."""
    wanted_watch: Threshold | None = None
    """A watch that waits for the search to be complete."""
    watch_verb: str | None = None
    """What to do with the watch that the user has been asked to pick."""
    watch_id: int | None = None
    """The one watch that the last reply was about."""
    awaiting: Awaiting | None = None
    survey: Survey = Survey()
    """The dates and places of a flexible search that have been checked."""
    history: tuple[Snapshot, ...] = ()
    last_watch_id: int = 0
    turns: int = 0

    def context(self) -> Context:
        if not (search := self.search):
            return Context("new", self.focus)
        legs = len(search.legs)
        shape: Shape = "trip" if legs == 1 else "round" if legs == 2 and search.returns else "multi"
        return Context(shape, self.focus, () if self.focus else search.missing)


class Account(Value):
    profile: Profile = Profile()
    watches: tuple[Watch, ...] = ()
    conversation: Conversation = Conversation()

    @property
    def snapshot(self) -> Snapshot:
        # Repairs each hold a whole plan, and are found again when they are needed.
        planning = self.conversation.planning and self.conversation.planning.but(repairs=(), earlier=None)
        return Snapshot(search=self.conversation.search, profile=self.profile, watches=self.watches, planning=planning)

    def at(self, scene: Conversation) -> "Account":
        """Back at an earlier reply, for one of its buttons. "Undo" returns to the search that was in hand."""
        now = self.conversation
        is_same = (scene.search, scene.planning) == (now.search, now.planning)
        history = now.history if is_same else (*now.history, self.snapshot)[-UNDO_DEPTH:]
        return self.but(conversation=scene.but(history=history, turns=now.turns, last_watch_id=now.last_watch_id))


class Accounts(Protocol):
    def load(self, user: str) -> Account:
        """An empty account for someone new."""

    def save(self, user: str, before: Account, after: Account) -> None:
        """Stores what differs between the two, all of it or none."""

    def erase(self, user: str) -> None: ...

    def prices(self, trip: str) -> Sequence[Price]:
        """What the watches of a trip have seen, oldest first."""
