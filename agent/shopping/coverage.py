"""What a flexible search found on each day and at each place, and what it did not get to."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from agent.shopping.demands import Judged
from agent.shopping.ranking import best_of_each
from agent.shopping.routes import what_varies
from agent.shopping.shopper import Shopper, Trips
from agent.travel.money import Money
from agent.travel.survey import Check, Probe, Route, Schedule, Survey

Key = TypeVar("Key", bound=Hashable)


class Low(NamedTuple):
    """The lowest fare that fits, between two airports on one set of days."""

    origin: str
    destination: str
    days: Schedule
    price: Money
    exact: bool
    """False for an old check, and for a round trip whose returns were not looked at."""

    def __str__(self) -> str:
        return str(self.price) if self.exact else f"from {self.price}"


@dataclass(frozen=True, slots=True)
class Coverage:
    routes: Sequence[Route]
    schedules: Sequence[Schedule]
    survey: Survey
    lows: Sequence[Low]
    """Cheapest first."""

    @property
    def checked(self) -> set[Probe]:
        return {check.probe for check in self.survey.checks}

    @property
    def unchecked(self) -> int:
        return len(self.routes) * len(self.schedules) - len(self.survey.checks)

    @property
    def varies(self) -> str:
        return what_varies(self.routes, self.schedules)

    def lowest_by(self, key: Callable[[Low], Key]) -> dict[Key, Low]:
        """Cheapest first."""
        lowest: dict[Key, Low] = {}
        for low in self.lows:
            lowest.setdefault(key(low), low)
        return lowest


def _lows(shopper: Shopper, fitting: Trips, older: Iterable[Check]) -> Iterator[Low]:
    def kind(each: Judged) -> Hashable:
        journeys = each.offer.journeys
        return journeys[0].origin, journeys[0].destination, len(journeys)

    for probe, offers in fitting.items():
        for each in best_of_each(offers, kind, "price"):
            out = each.offer.journeys[0]
            yield Low(out.origin, out.destination, probe.days, each.offer.price, shopper.is_whole(each))
    for (route, days), _, lowest in older:
        if lowest:
            yield Low(route.origins[0], route.destinations[0], days, lowest, False)


def coverage(shopper: Shopper, fitting: Trips, older: Sequence[Check], survey: Survey) -> Coverage:
    lows = sorted(_lows(shopper, fitting, older), key=lambda low: (low.price.amount, not low.exact, low.days))
    # Fares in a currency with no known rate cannot be set beside the others.
    comparable = [low for low in lows if low.price.currency == lows[0].price.currency]
    return Coverage(shopper.routes, shopper.schedules, survey, comparable)
