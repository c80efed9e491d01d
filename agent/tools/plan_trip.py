"""Applies one message to the whole trip in hand, or starts one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.planner.atlas import Atlas
from agent.planner.taste import parts_of
from agent.replies.reply import Reply
from agent.tools.dates import in_order
from agent.tools.plan_dates import edit_plan_dates
from agent.tools.plan_places import city_at, city_named, edit_places, goes_there, leave_out
from agent.tools.plan_search import from_search
from agent.tools.plan_wishes import GROUND, edit_plan_wishes
from agent.tools.trip import DATES
from agent.tools.turn import Turn
from agent.travel.plan import Plan, Planning, Trip
from agent.understanding.calls import Call

PARTS = {"room": "hotel", "rules": "hotel", "airlines": "transport", "stops": "transport", "time": "transport"}
"""The part of a plan that each of the other words for one belongs to."""
MOST_PASSED = 200
BY_ROAD = ("drive", "taxi")
_BETTER = re.compile(r"nicer|better|upgrade|fancier|posher|luxur", re.IGNORECASE)


def _is_another(turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas) -> bool:
    """Whether the calls are a whole request for another route, or take a finished trip somewhere else."""
    verbs = {call.verb for call in calls}
    if "Plan" not in verbs or not verbs & {"To", "Visit"} or verbs & {"Keep", "Old"} or "to" in trip.missing:
        return False
    is_whole = verbs >= {"From", "On"}
    if not goes_there(trip, calls):
        return is_whole or not trip.missing
    origins = (city_named(call, trip, turn, atlas) for call in calls if call.verb == "From")
    return is_whole and not trip.missing and all(city != trip.origin for city in origins)


def starting_point(turn: Turn, calls: Sequence[Call], atlas: Atlas) -> Planning:
    """The plan in hand, or else the search in hand, unless the message asks for another trip."""
    asked = Call("Plan") in calls
    if turn.planning:
        return Planning() if _is_another(turn, turn.planning.trip, calls, atlas) else turn.planning
    # What there is to say of the search only matters if it is taken over.
    aside = replace(turn, reply=Reply())
    trip = from_search(aside, atlas, asked) if "reset" not in turn.tools else Trip()
    names_places = any(call.verb in ("To", "Visit") for call in calls)
    if asked and names_places and not (goes_there(trip, calls) or any(c.verb in ("Keep", "Old") for c in calls)):
        if turn.search and not turn.search.missing:
            return Planning()
        trip = trip.but(destinations=(), region=None)
    turn.say(*aside.reply.opening)
    return Planning(trip=trip)


def parts_named(calls: Sequence[Call], verb: str) -> list[str]:
    return [PARTS.get(call.word, call.word) for call in calls if call.verb == verb]


def wants_better(turn: Turn) -> bool:
    return bool(_BETTER.search(turn.text))


def _replacing(turn: Turn, trip: Trip, calls: Sequence[Call], plan: Plan | None) -> Trip:
    if {"all", "budget", "destination", "dates"} & set(parts_named(calls, "Cheaper")):
        trip = trip.but(search=trip.search.but(filters=trip.search.filters.but(sort="price")))
    parts, had = parts_named(calls, "Replace"), parts_of(plan) if plan else {}
    if "destination" in parts and not trip.region and not any(call.verb in ("To", "Visit", "Place") for call in calls):
        return trip.but(destinations=())
    ratings = [day.night.stay.rating for day in (plan.days if plan else ()) if day.night and day.night.stay.rating]
    if parts == ["hotel"] and ratings and wants_better(turn):
        return trip.but(
            stars=round(min(ratings) + 0.1, 1), room="unshared" if trip.room in (None, "shared") else trip.room
        )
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


def _as_visit(turn: Turn, call: Call) -> Call:
    """With a home to start from, the first city of "Rome, then Florence" is one to visit."""
    name = re.escape(call.typed)
    if call.verb != "From" or not turn.profile.home or not re.search(rf"(?i){name},? (?:then|and)\b", turn.text):
        return call
    is_start = re.search(rf"(?i)\b(?:from|of|in|leav\w+|depart\w*) {name}", turn.text)
    return call if is_start else replace(call, verb="Visit")


def edit_plan(turn: Turn, planning: Planning, calls: Sequence[Call], atlas: Atlas) -> Trip:
    trip, plan = planning.trip, planning.plan or planning.earlier
    if undated := [call for call in calls if call.is_unreadable and call.verb in DATES]:
        turn.say("I couldn't make out the dates in that.")
    calls = [_as_visit(turn, call) for call in calls if call not in undated]
    if not any(call.verb == "From" for call in calls):
        is_new_home = not trip.origin or planning is not turn.planning
        calls = [replace(call, verb="From") if call.verb == "Home" and is_new_home else call for call in calls]
        trip = trip.but(origin=trip.origin or city_at(atlas, turn.profile.home))
    trip = edit_places(turn, trip, calls, atlas, plan)
    trip, calls = leave_out(turn, trip, calls, atlas, plan)
    trip = edit_plan_dates(turn, trip, calls, atlas, plan)
    trip = _scope(edit_plan_wishes(turn, trip, calls), calls, planning is not turn.planning)
    if trip.region and not trip.count and 0 < (known := len(atlas.within(trip.region))) < trip.city_count:
        trip = trip.but(count=known)
    if any(call.verb == "Single" for call in calls):
        turn.say("A plan ends back where it starts. For one way, ask me for flights.")
    return _replacing(turn, trip.but(search=in_order(turn, trip.search)), calls, plan)
