"""Changes a trip just enough to admit a plan, and says how."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from agent.phrases import counted, listed
from agent.planner import needs
from agent.planner.needs import Need
from agent.planner.supply import Supply
from agent.shopping.demands import Demand, Source, demands_of
from agent.shopping.repairs import bent
from agent.travel.offers import Offer
from agent.travel.plan import Destination, Plan, Trip
from agent.wishes.base import Bend
from agent.wishes.fare import MaxPrice, StopSaves

GOING: dict[str, str] = {"flight": "fly", "drive": "drive", "taxi": "take a taxi"}


def _bend(demand: Demand, plan: Plan, legs: Sequence[int]) -> Bend | None:
    """What admits the plan's flights on these of `flight_search`'s legs, where some break the wish."""
    numbered = zip([0, *[1] * (len(plan.travels) - 2), 2], (travel.by for travel in plan.travels), strict=True)
    flights = [by for leg, by in numbered if leg in legs and isinstance(by, Offer)]
    # Whether a stop saves enough is only known beside the other fares.
    broken = [
        f for f in flights if (f.stops if isinstance(demand.wish, StopSaves) else demand.wish.test(f, [0]) is False)
    ]
    if not broken:
        return None
    together = replace(max(broken, key=lambda f: f.price.amount), journeys=tuple(f.journeys[0] for f in broken))
    return demand.wish.bend(together, range(len(broken)))


def _with_flights(trip: Trip, plan: Plan, demand: Demand, supply: Supply) -> tuple[Trip, str]:
    search = start = needs.flight_search(trip)
    # Each bend may uncover another wish, such as the profile's behind the trip's.
    for _ in get_args(Source):
        for each in demands_of(search, supply.profile):
            if each.wish.keys == demand.wish.keys and (bend := _bend(each, plan, each.legs)):
                search = bent(search, supply.profile, each, bend)
    out, middle, back = search.legs
    if middle.filters != start.legs[1].filters:
        # A wish holds between cities where it holds both ways, so it goes both ways.
        out, back = (leg.but(filters=leg.filters.without(*demand.wish.keys)) for leg in (out, back))
    changed = search.but(
        legs=(out, back), filters=search.filters.but(max_price=trip.budget), price_each=trip.search.price_each
    )
    legs = [leg for each in supply.demands if each.wish == demand.wish for leg in each.legs]
    bend = _bend(demand, plan, legs)
    words = "set your usual fare limit aside" if isinstance(demand.wish, MaxPrice) else bend.words if bend else ""
    return trip.but(search=changed), words


def without(trip: Trip, plan: Plan, need: Need, supply: Supply) -> tuple[Trip, str]:
    """The trip with one wish bent just far enough for this plan, and how to say so."""
    stays = [each.night.stay for each in plan.days if each.night]
    match need.kind, need.value:
        case _, Demand() as demand:
            return _with_flights(trip, plan, demand, supply)
        case "budget", _:
            search = trip.search.but(filters=trip.search.filters.but(max_price=plan.total.amount), price_each=None)
            return trip.but(search=search), f"raise the budget to {plan.total}"
        case "room_type", _:
            rooms = dict.fromkeys(needs.ROOMS[stay.room] for stay in stays if stay.room)
            return trip.but(room=None), f"take {listed(rooms, 'or') if rooms else 'another kind of room'}"
        case "stars", _:
            lowest = min(stay.rating or 5 for stay in stays)
            return trip.but(stars=lowest), f"accept a stay rated {lowest:g}"
        case "transport", _:
            used = [mode for mode in trip.avoided if any(each.mode == mode for each in plan.travels)]
            avoided = tuple(mode for mode in trip.avoided if mode not in used)
            return trip.but(avoided=avoided), listed(GOING[mode] for mode in used)
        case "house_rules", rule:
            return trip.but(rules=tuple(r for r in trip.rules if r != rule)), f"take a stay that does not allow {rule}"
        case "cuisine", cuisine:
            rest = tuple(each for each in trip.cuisines if each != cuisine)
            return trip.but(cuisines=rest), f"skip the {str(cuisine).title()} food"
        case "sights", kind:
            return trip.but(sights=tuple(each for each in trip.sights if each != kind)), f"skip the {kind}"
    shares = listed(f"{counted(plan.nights_in(city), 'night')} in {city.name}" for city in plan.cities)
    untimed = tuple(Destination(city=each.city) for each in trip.destinations)
    return trip.on_the_days_of(plan).but(destinations=untimed, nights_each=None), f"spend {shares}"


def to_its_cities(trip: Trip, plan: Plan) -> tuple[Trip, str]:
    named = {each.city: each for each in trip.destinations}
    new = [city.name for city in plan.cities if city not in named]
    gone = [city.name for city in named if city not in plan.cities] or [trip.region.name if trip.region else ""]
    words = f"go to {listed(new)} instead of {listed(gone)}" if new else f"leave out {listed(gone)}"
    if len(plan.cities) < trip.city_count and trip.region:
        words = f"visit only {listed(city.name for city in plan.cities)}"
    destinations = tuple(named.get(city, Destination(city=city)) for city in plan.cities)
    return trip.but(destinations=destinations, region=None, count=None), words
