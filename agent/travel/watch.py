"""A search whose fare someone wants to hear about."""

from dataclasses import dataclass
from datetime import datetime

from agent.address import Address
from agent.travel.money import Money
from agent.travel.search import Search, Value

MAX_WATCHES = 50


class Threshold(Value):
    """With neither a price nor a percentage, a clear new low counts."""

    below: Money | None = None
    percent: int | None = None
    """Of what was paid, or else of the fare when the threshold was set."""
    paid: Money | None = None
    flights: tuple[str, ...] = ()
    """The one offer to watch, where it is not the whole search."""


@dataclass(frozen=True, slots=True)
class Price:
    """A point of a trip's history."""

    seen: datetime
    fare: Money


class Start(Value):
    """What the user was told when they set the threshold."""

    trip: str
    seen: datetime
    fare: Money | None = None
    """None where no flight fitted."""
    wishes: tuple[str, ...] = ()


class Watch(Value):
    id: int
    """Counted for each user."""
    search: Search
    threshold: Threshold = Threshold()
    paused: bool = False
    address: Address | None = None
    """Where its alerts go. None for the terminal and the JSON protocol."""
    zone: str | None = None
    """The user's when they made it: an IANA name, or an offset such as -0500."""
    start: Start | None = None
    """None where the fare could not be looked up."""
