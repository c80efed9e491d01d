"""Everything that is kept about one user, and the port to where it is kept."""

from collections.abc import Sequence
from typing import Literal, Protocol

from agent.address import Address
from agent.travel.offers import Offer
from agent.travel.plan import Planning, Wording
from agent.travel.profile import Profile
from agent.travel.search import Search, Value
from agent.travel.survey import Survey
from agent.travel.watch import Price, Threshold, Watch
from agent.understanding.prompt import Context, Focus, Shape

UNDO_DEPTH = 10
VENUES = 8
"""How many other groups' and threads' trips are kept."""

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
    venue: Address | None = None
    """The group or thread in which it is held; None where it is private."""
    diverted: bool = False
    """Whether the last reply left the group for the private chat."""
    elsewhere: tuple["Conversation", ...] = ()
    """The private one, and those of other groups and threads, the latest last."""

    def context(self) -> Context:
        if not (search := self.search):
            return Context("new", self.focus)
        legs = len(search.legs)
        shape: Shape = "trip" if legs == 1 else "round" if legs == 2 and search.returns else "multi"
        return Context(shape, self.focus, () if self.focus else search.missing)


def _in_group(now: Conversation, held: Sequence[Conversation], venue: Address) -> Conversation:
    """A new thread goes on from the latest of its channel."""
    channel = [each for each in held if each.venue and each.venue.but(thread=venue.thread) == venue]
    own = [each for each in channel if each.venue == venue]
    taken = (own or channel or [Conversation()])[-1]
    return now if taken is held[-1] else taken


def _in_private(now: Conversation, held: Sequence[Conversation]) -> Conversation:
    """Goes on from the group where it has no trip of its own, or was sent the group's repairs or question."""
    own = next((each for each in held if not each.venue and (each.search or each.planning)), None)
    if not own or (now.diverted and now.choices):
        return now
    asked = ("awaiting", "watch_verb", "watch_id", "focus", "history") if now.diverted else ()
    return own.but(**{field: getattr(now, field) for field in asked})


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
        return self._taking_up(scene, history=history, venue=now.venue, elsewhere=now.elsewhere)

    def moved_to(self, address: Address | None) -> "Account":
        """Each group and thread has its own trip, so that one from elsewhere is never shown there."""
        now, venue = self.conversation, address.venue if address else None
        if venue == now.venue:
            return self
        held = [*now.elsewhere, now.but(history=(), elsewhere=(), diverted=False, awaiting=None, watch_verb=None)]
        taken = _in_group(now, held, venue) if venue else _in_private(now, held)
        private = [each for each in held if venue and not each.venue]
        groups = [each for each in held if each.venue not in (venue, None)][-VENUES:]
        return self._taking_up(taken, venue=venue, elsewhere=(*private, *groups))

    def _taking_up(self, conversation: Conversation, **kept: object) -> "Account":
        now = self.conversation
        return self.but(conversation=conversation.but(turns=now.turns, last_watch_id=now.last_watch_id, **kept))


class Accounts(Protocol):
    def load(self, user: str) -> Account:
        """An empty account for someone new."""

    def save(self, user: str, before: Account, after: Account) -> None:
        """Stores what differs between the two, all of it or none."""

    def erase(self, user: str) -> None: ...

    def prices(self, trip: str) -> Sequence[Price]:
        """What the watches of a trip have seen, oldest first."""
