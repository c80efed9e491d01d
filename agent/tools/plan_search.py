"""Turns the flight search in hand into a whole trip, and a plan into the search for its flights."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.planner.atlas import Atlas
from agent.planner.needs import flight_search
from agent.tools.plan_dates import as_first_and_last, is_in_days, longer
from agent.tools.plan_places import city_at, edit_places
from agent.tools.plan_wishes import avoiding
from agent.tools.turn import Turn
from agent.travel.plan import MODES, Destination, Plan, Region, Trip, Wording
from agent.travel.search import MAX_LEGS, Codes, Leg, Search
from agent.understanding.calls import Call
from agent.understanding.message import recognise
from agent.world.airports import airports
from agent.world.destinations import in_one_area

PLACES_KEPT = 6
_FLIGHTS = re.compile(r"\b(?:flights?|(?:air)?fares?|tickets?|one.way)\b", re.IGNORECASE)
_BUDGET = re.compile(r"\b(?:budget|all.in|everything|whole)\b", re.IGNORECASE)
_FLIGHTS_ALONE = re.compile(
    r"(?i)(?:\b(?:just|only) (?:(?:show|give|me|us|want|need|the) )*flights|\bflights only"
    r"|(?:\bno|n'?t need(?: an?| the)?) (?:hotel|accommodation)s?)(?:\W+(?:please|thanks|for now))?\W*$"
)


def names_flights(turn: Turn) -> bool:
    return bool(_FLIGHTS.search(turn.text))


def worded(turn: Turn, calls: Sequence[Call]) -> Wording:
    """After a turn about flights. `calls` are all that it had."""
    old, verbs = turn.before.wording, {call.verb for call in calls}
    was, goes = (set(search.legs[0].destinations if search else ()) for search in (turn.before.search, turn.search))
    has_left_a_plan = turn.before.planning and not turn.planning
    if "Reset" in verbs or has_left_a_plan or (verbs >= {"From", "To"} and was and not was & goes):
        old = Wording()
    named = [(c.verb, c.typed) for c in calls if c.verb in ("From", "Home", "To", "Place") and c.kind == "place"]
    has_chosen = any(choice.search == turn.search and not choice.changes for choice in turn.before.choices)
    stays, avoided = [call for call in calls if call.verb == "Stay"], avoiding(old.avoided, calls)
    return Wording(
        places=() if has_chosen else (*old.places, *named)[-PLACES_KEPT:],
        avoided=avoided if avoided != MODES and "Go" not in verbs else old.avoided,
        counts_days=is_in_days(stays[-1]) if stays else old.counts_days,
        is_bounded="Until" in verbs or (old.is_bounded and not verbs & {"On", "Flex"}),
        names_flights=old.names_flights or names_flights(turn),
        names_budget=old.names_budget or bool(_BUDGET.search(turn.text)),
    )


def is_whole_trip(turn: Turn) -> bool:
    """Whether the message leaves a round trip with a budget, and nobody has spoken of flights."""
    search = turn.search or Search()
    has_budget = turn.has("Under", "Each") or search.filters.max_price
    returns = turn.has("Back", "Stay", "Until") or search.returns or turn.before.wording.is_bounded
    return bool(has_budget and returns) and not (turn.before.wording.names_flights or names_flights(turn))


def _region_of(codes: Sequence[str], atlas: Atlas) -> Region | None:
    """The state or country that a search's airports stand for, where they are not one city's."""
    if not codes or in_one_area(codes):
        return None
    areas = ({getattr(airports()[code], kind) for code in codes} for kind in ("region", "country"))
    return next((atlas.region(names.pop()) for names in areas if len(names) == 1), None)


def _as_typed(wording: Wording, verbs: Sequence[str], codes: Codes) -> list[Call]:
    """The last name that gave an end these airports, or that left it open for being unknown or ambiguous."""
    for verb, typed in reversed(wording.places):
        mentions = recognise(f"to {typed}").mentions
        if mention := next((m for m in mentions if m.span.kind == "place" and m.typed == typed), None):
            meant = {code for place in mention.span.value or () for code in place.airports()}
            if meant & set(codes) if codes else verb in verbs:
                return [Call(verbs[0], mention=mention)]
    return []


def _route(turn: Turn, search: Search, atlas: Atlas) -> Trip:
    outward, wording = search.legs[: len(search.legs) - search.returns], turn.before.wording
    origins, region = outward[0].origins or turn.profile.home, _region_of(outward[0].destinations, atlas)
    cities = dict.fromkeys(filter(None, (city_at(atlas, leg.destinations) for leg in outward if not region)))
    trip = Trip(origin=city_at(atlas, origins), destinations=tuple(Destination(city=c) for c in cities), region=region)
    names = _as_typed(wording, ("From", "Home"), origins)
    names += _as_typed(wording, ("To",), outward[0].destinations) if len(outward) == 1 else []
    return edit_places(turn, trip, names, atlas, None)


def from_search(turn: Turn, atlas: Atlas, is_asked_for: bool) -> Trip:
    """The whole trip around the flights in hand. A limit that was given for fares is not its budget."""
    search, wording = turn.search or Search(), turn.before.wording
    trip, ends = _route(turn, search, atlas), (search.legs[0], search.legs[-1] if search.returns else Leg())
    if search.filters.max_price and is_asked_for and wording.names_flights and not wording.names_budget:
        turn.say("Your price limit was for the flights. Tell me a budget for the whole trip, if you have one.")
        search = search.but(filters=search.filters.without("max_price"), price_each=None)
    legs = tuple(leg.but(origins=(), destinations=()) for leg in ends)
    trip = trip.but(search=search.but(legs=legs, returns=True, anywhere=False), avoided=wording.avoided)
    trip = longer(trip, -1) if wording.counts_days and legs[0].stay and legs[0].stay[0] else trip
    if wording.is_bounded:
        return trip.but(search=as_first_and_last(trip.search, {"Until"}, is_timed=False))
    return trip


def to_search(trip: Trip, plan: Plan) -> Search | None:
    """A plan's flights as a search, where they are its only way to travel and a source can know their airports."""
    days = [(day.date, day.travel) for day in plan.days if day.travel]
    is_known = all(t.origin.airports and set(t.origin.airports) <= airports().keys() for t in plan.travels)
    if len(days) > MAX_LEGS or not is_known or any(travel.mode != "flight" for travel in plan.travels):
        return None
    out, between, back = (search := flight_search(trip)).legs
    legs = (
        Leg(origins=travel.origin.airports, destinations=travel.destination.airports, date=date, filters=leg.filters)
        for (date, travel), leg in zip(days, (out, *[between] * (len(days) - 2), back), strict=True)
    )
    return search.but(legs=tuple(legs), price_each=None)


def back_to_flights(turn: Turn) -> None:
    """ "Just the flights" leaves a plan that only flies. Of one that also drives, it is a wish to fly."""
    planning, is_wish = turn.planning, turn.has("Plan", "From", "To", "Watch")
    is_asked = not is_wish and turn.before.focus in ("plan", "watch") and _FLIGHTS_ALONE.search(turn.text)
    if is_asked and planning and planning.plan and (search := to_search(planning.trip, planning.plan)):
        turn.search, turn.planning, turn.calls = search, None, [Call("Find")]


def read_longer_stay(turn: Turn) -> None:
    """With flights in hand, "one more day in London" moves the legs after London, and starts no plan."""
    if turn.planning or not turn.search or [call.verb for call in turn.calls] != ["Visit", "Shift"]:
        return
    (visit, shift), legs = turn.calls, turn.search.legs
    codes = {code for place in visit.value or () for code in place.airports()}
    if after := next((number for number, leg in enumerate(legs[:-1], 1) if codes & set(leg.destinations)), None):
        turn.calls = [replace(shift, prefixes=tuple(f"Leg {number + 1}" for number in range(after, len(legs))))]
