"""Flights that a source sells."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from agent.travel.money import Money


def minutes_between(start: datetime, end: datetime) -> int:
    # Subtracting two datetimes in one zone would ignore a change of the clocks.
    return round((end.timestamp() - start.timestamp()) / 60)


@dataclass(frozen=True, slots=True)
class Segment:
    """One take-off and landing. Each time is in its airport's zone."""

    origin: str
    destination: str
    departs: datetime
    arrives: datetime
    airline: str
    number: str
    aircraft: str | None = None
    airline_name: str | None = None


@dataclass(frozen=True, slots=True)
class Layover:
    airport: str
    minutes: int


@dataclass(frozen=True)
class Journey:
    """The segments that fly one leg of a trip."""

    segments: tuple[Segment, ...]

    @property
    def origin(self) -> str:
        return self.segments[0].origin

    @property
    def destination(self) -> str:
        return self.segments[-1].destination

    @property
    def departs(self) -> datetime:
        return self.segments[0].departs

    @property
    def arrives(self) -> datetime:
        return self.segments[-1].arrives

    @property
    def stops(self) -> int:
        return len(self.segments) - 1

    @cached_property
    def minutes(self) -> int:
        return minutes_between(self.departs, self.arrives)

    @cached_property
    def layovers(self) -> tuple[Layover, ...]:
        return tuple(Layover(a.destination, minutes_between(a.arrives, b.departs)) for a, b in pairwise(self.segments))

    @cached_property
    def flights(self) -> str:
        """The journey's identity: its flight numbers and day."""
        return " ".join([*(s.airline + s.number for s in self.segments), self.origin, self.departs.date().isoformat()])


@dataclass(frozen=True, slots=True)
class Offer:
    """Journeys at one price, for the whole party. None means that the source does not say."""

    price: Money
    journeys: tuple[Journey, ...]
    source: str
    bags: int | None = None
    """Checked bags that the price includes, for each traveller."""
    basic: bool | None = None
    refundable: bool | None = None
    leg_prices: tuple[Money, ...] = ()
    """Each leg's price, where the legs are separate tickets."""
    converted_from: Money | None = None
    seen: datetime | None = None
    """When the source gave this price."""
    invented: bool = False
    """A source's test fare, which nobody can buy."""

    @property
    def minutes(self) -> int:
        return sum(journey.minutes for journey in self.journeys)

    @property
    def stops(self) -> int:
        return sum(journey.stops for journey in self.journeys)

    @property
    def flights(self) -> tuple[str, ...]:
        return tuple(journey.flights for journey in self.journeys)
