"""Flights that a source sells."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Annotated, TypeVar

from pydantic import Field

from agent.travel.money import Money

T = TypeVar("T")
Derived = Annotated[T, Field(exclude=True)]
"""Worked out when the value is made, as ranking reads it again and again. It is never stored."""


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


@dataclass(frozen=True, slots=True)
class Journey:
    """The segments that fly one leg of a trip."""

    segments: tuple[Segment, ...]
    minutes: Derived[int] = field(init=False, repr=False)
    numbers: Derived[str] = field(init=False, repr=False)
    """Of its flights, whatever the day."""
    flights: Derived[str] = field(init=False, repr=False)
    """Its identity."""

    def __post_init__(self) -> None:
        first, last = self.segments[0], self.segments[-1]
        object.__setattr__(self, "minutes", minutes_between(first.departs, last.arrives))
        object.__setattr__(self, "numbers", " ".join([segment.airline + segment.number for segment in self.segments]))
        object.__setattr__(self, "flights", f"{self.numbers} {first.origin} {first.departs.date()}")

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

    @property
    def layovers(self) -> tuple[Layover, ...]:
        return tuple(Layover(a.destination, minutes_between(a.arrives, b.departs)) for a, b in pairwise(self.segments))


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
    minutes: Derived[int] = field(init=False, repr=False)
    stops: Derived[int] = field(init=False, repr=False)
    flights: Derived[tuple[str, ...]] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "minutes", sum([journey.minutes for journey in self.journeys]))
        object.__setattr__(self, "stops", sum([journey.stops for journey in self.journeys]))
        object.__setattr__(self, "flights", tuple([journey.flights for journey in self.journeys]))
