"""Applies one message to the whole trip in hand, or starts one."""

from collections.abc import Sequence

from agent.planner.atlas import Atlas
from agent.planner.taste import parts_of
from agent.tools.dates import in_order
from agent.tools.plan_dates import edit_plan_dates
from agent.tools.plan_places import city_at, city_named, edit_places, leave_out
from agent.tools.plan_wishes import GROUND, edit_plan_wishes
from agent.tools.trip import DATES
from agent.tools.turn import Turn
from agent.travel.plan import Destination, Plan, Planning, Region, Trip
from agent.travel.search import Leg, Search
from agent.understanding.calls import Call
from agent.world.airports import airports
from agent.world.destinations import in_one_area

PARTS = {"room": "hotel", "rules": "hotel", "airlines": "transport", "stops": "transport", "time": "transport"}
"""The part of a plan that each of the other words for one belongs to."""
MOST_PASSED = 200
BY_ROAD = ("drive", "taxi")


def _region_of(codes: Sequence[str], atlas: Atlas) -> Region | None:
    """The state or country that a search's airports stand for, where they are not one city's."""
    if not codes or in_one_area(codes):
        return None
    areas = ({getattr(airports()[code], kind) for code in codes} for kind in ("region", "country"))
    return next((atlas.region(names.pop()) for names in areas if len(names) == 1), None)


def _from_search(turn: Turn, search: Search, atlas: Atlas, is_asked_for: bool) -> Trip:
    """The whole trip around the flights in hand. A limit that has been applied to fares is not its budget."""
    outward, region = search.legs[: len(search.legs) - search.returns], _region_of(search.legs[0].destinations, atlas)
    cities = dict.fromkeys(filter(None, (city_at(atlas, leg.destinations) for leg in outward if not region)))
    first, last = search.legs[0], search.legs[-1] if search.returns else Leg()
    legs = tuple(leg.but(origins=(), destinations=()) for leg in (first, last))
    if search.filters.max_price and is_asked_for and not search.missing:
        turn.say("Your price limit was for the flights. Tell me a budget for the whole trip, if you have one.")
        search = search.but(filters=search.filters.without("max_price"), price_each=None)
    return Trip(
        origin=city_at(atlas, first.origins),
        destinations=tuple(Destination(city=city) for city in cities),
        region=region,
        search=search.but(legs=legs, returns=True, anywhere=False),
    )


def _is_another(turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas) -> bool:
    """Whether the calls are a whole request, or take a finished trip somewhere else."""
    if "to" not in trip.missing and {"From", "On"} <= {call.verb for call in calls}:
        return True
    here = {trip.region and trip.region.name, *(each.city.name for each in trip.destinations)}
    named = (call for call in calls if call.verb in ("To", "Visit"))
    places = (place for call in named for place in (city_named(call, trip, turn, atlas), atlas.region(call.typed)))
    return not trip.missing and all(place.name not in here for place in places if place)


def starting_point(turn: Turn, calls: Sequence[Call], atlas: Atlas) -> Planning:
    """A request for a plan that names its own destination starts afresh."""
    verbs = {call.verb for call in calls}
    goes_somewhere = verbs & {"To", "Visit"} and not verbs & {"Keep", "Old"}
    if turn.planning and not (
        goes_somewhere and "Plan" in verbs and _is_another(turn, turn.planning.trip, calls, atlas)
    ):
        return turn.planning
    if turn.search and not turn.planning and ("to" in turn.search.missing or not goes_somewhere):
        return Planning(trip=_from_search(turn, turn.search, atlas, "Plan" in verbs))
    return Planning()


def parts_named(calls: Sequence[Call], verb: str) -> list[str]:
    return [PARTS.get(call.word, call.word) for call in calls if call.verb == verb]


def _replacing(trip: Trip, calls: Sequence[Call], plan: Plan | None) -> Trip:
    if {"all", "budget", "destination", "dates"} & set(parts_named(calls, "Cheaper")):
        trip = trip.but(search=trip.search.but(filters=trip.search.filters.but(sort="price")))
    parts, had = parts_named(calls, "Replace"), parts_of(plan) if plan else {}
    if "destination" in parts and not trip.region and not any(call.verb in ("To", "Visit", "Place") for call in calls):
        return trip.but(destinations=())
    passed = [name for part, things in had.items() if {part, "all"} & set(parts) for _, name in things]
    return trip.but(passed=tuple(dict.fromkeys((*trip.passed, *passed)))[-MOST_PASSED:])


def _scope(trip: Trip, calls: Sequence[Call], is_new: bool) -> Trip:
    """Several cities to put in order, with no wish for the days in them and no set length, are a matter of flights."""
    verbs = {call.verb for call in calls}
    parts = {*parts_named(calls, "Cheaper"), *parts_named(calls, "Replace")}
    if is_new and "Order" in verbs and not (verbs & set(GROUND) or trip.nights or trip.region):
        return trip.but(travel_only=True, avoided=trip.avoided or BY_ROAD)
    if trip.travel_only and (verbs & set(GROUND) or verbs == {"Plan"} or parts & {"hotel", "food", "sights"}):
        return trip.but(travel_only=False)
    return trip


def edit_plan(turn: Turn, planning: Planning, calls: Sequence[Call], atlas: Atlas) -> Trip:
    trip, plan = planning.trip, planning.plan or planning.earlier
    if undated := [call for call in calls if call.is_unreadable and call.verb in DATES]:
        turn.say("I couldn't make out the dates in that.")
    calls = [call for call in calls if call not in undated]
    if not trip.origin and not any(call.verb == "From" for call in calls):
        trip = trip.but(origin=city_at(atlas, turn.profile.home))
    trip = edit_places(turn, trip, calls, atlas, plan)
    trip, calls = leave_out(turn, trip, calls, atlas, plan)
    trip = edit_plan_dates(turn, trip, calls, atlas, plan)
    trip = _scope(edit_plan_wishes(turn, trip, calls), calls, planning is not turn.planning)
    if trip.region and not trip.count and 0 < (known := len(atlas.within(trip.region))) < trip.city_count:
        trip = trip.but(count=known)
    if any(call.verb == "Single" for call in calls):
        turn.say("A plan ends back where it starts. For one way, ask me for flights.")
    return _replacing(trip.but(search=in_order(turn, trip.search)), calls, plan)
