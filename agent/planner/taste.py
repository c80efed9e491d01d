"""How much each option is regretted beyond its price: for a poor rating, a long journey, or an unasked-for change."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from agent.travel.guide import City, Listing, Road
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.plan import Plan, Trip

UNRATED = 3.5
STAR = 0.8
"""The share of the usual price that the fifth star is worth. The others are worth more."""
DORMITORY = 1.2
"""The stars that sharing a room takes off."""
# The rest are in hours of one traveller's time, each worth HOUR.
HOUR = Money(Decimal(12), "USD")
DOUBT = 100
BREACH = 1000
CHANGE = 10_000


def identity(thing: Listing | Offer | Road | City) -> str:
    """What stays the same when it moves to another day."""
    if isinstance(thing, Offer):
        return " ".join(f"{s.airline}{s.number}@{s.departs:%H:%M}" for s in thing.journeys[0].segments)
    return thing.mode if isinstance(thing, Road) else thing.name


def parts_of(plan: Plan) -> dict[str, dict[tuple[str, str], Decimal]]:
    """For each part of a plan, the place and identity of what it uses, with the cost."""
    days = plan.days
    return {
        "hotel": {(d.city.name, d.night.stay.name): d.night.cost for d in days if d.night},
        "food": {(m.city.name, m.listing.name): m.cost for d in days for m in d.meals},
        "sights": {(o.city.name, o.listing.name): o.cost for d in days for o in d.outings},
        "transport": {(f"{t.origin.name} to {t.destination.name}", identity(t.by)): t.cost for t in plan.travels},
        "destination": {("", city.name): Decimal() for city in plan.cities},
    }


@dataclass(frozen=True)
class Taste:
    trip: Trip
    currency: str
    earlier: Plan | None = None
    """What it has is kept, unless there is a reason."""
    cheaper: Sequence[str] = ()
    """The parts on which to save."""

    @cached_property
    def hour(self) -> float:
        """In cents, for the party."""
        return float((HOUR.to(self.currency) or HOUR).amount) * 100 * self.trip.search.party.size

    @cached_property
    def _had(self) -> dict[str, dict[tuple[str, str], Decimal]]:
        return parts_of(self.earlier) if self.earlier else {}

    @cached_property
    def _nights(self) -> dict[City, int]:
        return {city: self.earlier.nights_in(city) for city in self.earlier.cities} if self.earlier else {}

    def regret(self, part: str, place: str, name: str, cents: int, own: float) -> float:
        """`own` is the regret of the thing itself, in cents."""
        if name in self.trip.passed:
            return own + 3 * CHANGE * self.hour
        if not self.earlier:
            return own
        had = self._had[part]
        if part == "hotel" and part in self.cheaper:
            # The best of the cheaper ones, and failing those the same again.
            paid = next((cost * 100 for (city, _), cost in had.items() if city == place), cents + 1)
            return own + (0 if cents < paid else 1 if (place, name) in had else 2) * DOUBT * 10 * self.hour
        return 0 if part in self.cheaper else own + ((place, name) not in had) * CHANGE * self.hour

    def starting(self, day: date) -> float:
        """For each day away from the one that was asked for, or else from the earlier plan's."""
        out = self.trip.search.legs[0]
        usual = out.date if not out.until else self.earlier and self.earlier.days[0].date
        return abs((day - usual).days) * CHANGE * self.hour if usual else 0

    def stopping(self, city: City, place: int, nights: int, even: float) -> float:
        """`place` is the city's among the candidates. An even share of the nights is best."""
        own = (min(place, 30) / 3 + 3 * (nights - even) ** 2) * self.hour
        if city in self._nights:
            own += abs(nights - self._nights[city]) * CHANGE * self.hour
        return 5 * self.regret("destination", "", city.name, 0, own / 5)
