"""A whole trip as it was wished for, and as it was planned. These values are stored by their field names."""

import datetime
from decimal import Decimal
from typing import Literal

from agent.travel.guide import City, Restaurant, Road, Room, Rule, Sight, Stay
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.search import Leg, Search, Value

Mode = Literal["flight", "drive", "taxi"]
Slot = Literal["breakfast", "morning", "lunch", "afternoon", "dinner"]
Range = tuple[int, int]
"""The fewest and the most nights."""

MODES: tuple[Mode, ...] = ("flight", "drive", "taxi")
MEALS: tuple[Slot, ...] = ("breakfast", "lunch", "dinner")
HOURS: dict[Slot, tuple[int, int]] = {
    "breakfast": (8 * 60, 9 * 60),
    "morning": (10 * 60, 12 * 60),
    "lunch": (12 * 60 + 30, 13 * 60 + 30),
    "afternoon": (15 * 60, 17 * 60),
    "dinner": (19 * 60 + 30, 20 * 60 + 30),
}
"""When each starts and ends, in minutes after midnight."""
CHECK_IN = 120
"""Minutes kept free before a take-off."""
WAY_IN = 60
"""Minutes kept free after a landing."""
DAYBREAK = 7 * 60
"""Whoever lands by then gets a bed for the night that is ending."""
DEAD_OF_NIGHT = 3 * 60
"""Where nights are counted, one only counts for whoever lands by then."""

MAX_CITIES = 6
MAX_NIGHTS = 30
MAX_WINDOW_DAYS = 62
MAX_TASTES = 8
"""Cuisines, and likewise kinds of sight."""


class Destination(Value):
    city: City
    nights: Range | None = None


class Region(Value):
    name: str
    areas: tuple[str, ...] = ()
    """The gazetteer's codes for it, or else its airports'; none for one that only a catalog knows."""


class Trip(Value):
    origin: City | None = None
    destinations: tuple[Destination, ...] = ()
    """The cities that were named."""
    ordered: bool = False
    region: Region | None = None
    count: int | None = None
    """How many cities in the region, with those that were named."""
    skipped: tuple[str, ...] = ()
    nights_each: Range | None = None
    search: Search = Search(legs=(Leg(), Leg()), returns=True)
    """The dates, the party and the flight wishes, as a round trip without airports. `max_price` is the budget."""
    avoided: tuple[Mode, ...] = ()
    room: Room | Literal["unshared"] | None = None
    stars: float | None = None
    rules: tuple[Rule, ...] = ()
    cuisines: tuple[str, ...] = ()
    sights: tuple[str, ...] = ()
    travel_only: bool = False
    """Whether stays, meals and sights are left out."""
    passed: tuple[str, ...] = ()
    """The listings, flights and cities that the user has asked to replace."""
    fixed: tuple[str, ...] = ()
    """What no repair may change."""

    @property
    def budget(self) -> Decimal | None:
        return self.search.filters.max_price

    @property
    def wants_cheapest(self) -> bool:
        return self.search.filters.sort == "price"

    @property
    def nights(self) -> Range | None:
        """The whole trip's, by its dates or else as said."""
        out, back = self.search.legs
        if out.date and back.date:
            return max(0, (back.date - (out.until or out.date)).days), ((back.until or back.date) - out.date).days
        return out.stay

    @property
    def city_count(self) -> int:
        if not self.region:
            return len(self.destinations)
        usual = 1 if not self.nights else min(3, max(1, self.nights[0] // 2))
        return max(len(self.destinations), self.count or usual)

    @property
    def counts_nights(self) -> bool:
        return bool(self.nights_each or any(each.nights for each in self.destinations))

    def on_the_days_of(self, plan: "Plan") -> "Trip":
        ends = zip(self.search.legs, (plan.days[0], plan.days[-1]), strict=True)
        return self.but(
            search=self.search.but(legs=tuple(Leg(date=day.date, filters=leg.filters) for leg, day in ends))
        )

    def nights_in(self, city: City) -> Range | None:
        return next((each.nights for each in self.destinations if each.city == city), None) or self.nights_each

    @property
    def missing(self) -> tuple[str, ...]:
        """What has to be asked, out of `from`, `to`, `date` and `return`."""
        each_is_timed = self.destinations and not self.region and all(each.nights for each in self.destinations)
        gaps = {
            "from": not self.origin,
            "to": not (self.destinations or self.region),
            "date": not self.search.legs[0].date,
            "return": not (self.search.legs[1].date or self.nights or self.nights_each or each_is_timed),
        }
        return tuple(name for name, gap in gaps.items() if gap)


class Travel(Value):
    origin: City
    destination: City
    by: Offer | Road
    cost: Decimal
    """For the whole party, in the plan's currency, like every cost in a plan."""
    leaves: int
    arrives: int
    """Both in minutes after the midnight before leaving, by the local clocks."""
    lag: int = 0
    """The nights spent on the way."""

    @property
    def mode(self) -> Mode:
        return "flight" if isinstance(self.by, Offer) else self.by.mode


class Night(Value):
    stay: Stay
    cost: Decimal


class Meal(Value):
    slot: Slot
    city: City
    listing: Restaurant
    cost: Decimal


class Outing(Value):
    slot: Slot
    city: City
    listing: Sight
    cost: Decimal


class Day(Value):
    date: datetime.date
    city: City
    """Where it ends."""
    travel: Travel | None = None
    meals: tuple[Meal, ...] = ()
    outings: tuple[Outing, ...] = ()
    night: Night | None = None
    allowance: Money | None = None
    """The party's flat cost of meals, in a city with no restaurants listed."""

    @property
    def visits(self) -> list[Meal | Outing]:
        """In the order of the day."""
        visits: list[Meal | Outing] = [*self.meals, *self.outings]
        return sorted(visits, key=lambda visit: HOURS[visit.slot])

    @property
    def cost(self) -> Decimal:
        parts = (self.travel, *self.meals, *self.outings, self.night)
        return sum((part.cost for part in parts if part), self.allowance.amount if self.allowance else Decimal())


class Plan(Value):
    days: tuple[Day, ...]
    currency: str

    @property
    def total(self) -> Money:
        return Money(sum((day.cost for day in self.days), Decimal()), self.currency)

    @property
    def travels(self) -> list[Travel]:
        return [day.travel for day in self.days if day.travel]

    @property
    def cities(self) -> list[City]:
        return [travel.destination for travel in self.travels[:-1]]

    def nights_in(self, city: City) -> int:
        """Those spent there, and not on the way."""
        day, travel = next((day, t) for day in self.days if (t := day.travel) and t.destination == city)
        leaving = next(day.date for day in self.days if day.travel and day.travel.origin == city)
        return (leaving - day.date).days - travel.lag


class Repair(Value):
    text: str
    changes: tuple[str, ...]
    trip: Trip
    plan: Plan


class Planning(Value):
    """Where a conversation about a whole trip stands."""

    trip: Trip = Trip()
    plan: Plan | None = None
    """The one for this trip, or None while it is incomplete or impossible."""
    earlier: Plan | None = None
    """The last plan shown, while there is none: the next one keeps what it can of it."""
    repairs: tuple[Repair, ...] = ()
    declined: tuple[tuple[str, ...], ...] = ()
    """The changes of the repairs that were turned down since the trip last changed."""


class Wording(Value):
    """What was said of a flight search that its airports and dates do not hold, in case it becomes a whole trip."""

    places: tuple[tuple[str, str], ...] = ()
    """Each with its verb, as typed: "Colorado" is more than Denver's airport."""
    avoided: tuple[Mode, ...] = ()
    counts_days: bool = False
    """Whether its length was given in days, of which a whole trip has one more than it has nights."""
    is_bounded: bool = False
    """Whether its window was given by a first and a last day."""
    names_flights: bool = False
    names_budget: bool = False
