"""What a whole trip's stays, meals, sights and transport should be like, and what may not bend."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from agent.planner.needs import stems
from agent.tools import filters
from agent.tools.legs import lay_out
from agent.tools.party import edit_party
from agent.tools.tapped import with_value
from agent.tools.trip import WISHES
from agent.tools.turn import Turn
from agent.tools.wishes import edit_wishes
from agent.travel.plan import MAX_TASTES, MODES, Mode, Trip
from agent.understanding.calls import Call
from agent.understanding.recognise.measures import cuisines as find_cuisines

GROUND = ("Room", "Stars", "Rule", "Eat", "See")
"""The wishes that only a trip with stays, meals and sights can meet."""
_DROPPED: dict[str, dict[str, object]] = {
    "room": {"room": None},
    "stars": {"stars": None},
    "rules": {"rules": ()},
    "food": {"cuisines": ()},
    "sights": {"sights": ()},
    "transport": {"avoided": ()},
}
_FIXED = {
    "room": ("room_type",),
    "rules": ("house_rules",),
    "hotel": ("room_type", "house_rules"),
    "food": ("cuisine",),
    "stops": filters.TOPICS["stops"],
    "airlines": filters.TOPICS["airlines"],
    "time": (*filters.TOPICS["time"], *filters.TOPICS["arrival"]),
    "all": (
        *("budget", "dates", "destination", "transport", "room_type", "house_rules", "cuisine", "sights"),
        *filters.TOPICS["all"],
    ),
}
_INSISTS = {
    **dict.fromkeys(("Under", "Each", "price"), "budget"),
    **dict.fromkeys(("Go", "Avoid"), "transport"),
    **dict.fromkeys(("To", "Visit"), "destination"),
    **{"Stops": "stops", "Only": "airlines", "Room": "room", "Rule": "rules", "Eat": "food", "See": "sights"},
}
_RAILS = re.compile(r"\b(?:trains?|rail|(?:mini|flix)?bus(?:es)?)\b", re.IGNORECASE)
_ROADS = re.compile(r"\b(?:driv\w+|car|taxis?|cabs?)\b", re.IGNORECASE)
_REFUSING = r"(?:\bno|(?:n'?t|not) (?:eat|like|want)|hate|allergic to)"
_FOOD = re.compile(r"\b(?:food|cuisines?|eat(?:ing)?|restaurants?|meals?|dinners?|dining|dishes|craving)\b")


def _joined(old: Sequence[str], calls: Sequence[Call], verb: str) -> tuple[str, ...]:
    new = (call.value or call.word for call in calls if call.verb == verb and not call.is_unreadable)
    return tuple({stems(each): each for each in (*old, *new)}.values())


def _dropping(trip: Trip, calls: Sequence[Call]) -> tuple[Trip, list[Call]]:
    """Returns the calls that are left for the flights."""
    rest = []
    for call in calls:
        # By its words, as "American" is an airline too.
        cuisines, sights = (
            tuple(e for e in old if stems(e) != stems(call.typed)) for old in (trip.cuisines, trip.sights)
        )
        if call.verb != "Drop":
            rest.append(call)
        elif call.word in _DROPPED:
            trip = trip.but(**_DROPPED[call.word])
        elif (cuisines, sights) != (trip.cuisines, trip.sights) or call.kind in ("cuisine", "sight"):
            trip = trip.but(cuisines=cuisines, sights=sights)
        else:
            for changes in _DROPPED.values() if call.word in ("filters", "all") else ():
                trip = trip.but(**changes)
            rest.append(call)
    return trip, rest


def avoiding(old: Sequence[Mode], calls: Sequence[Call]) -> tuple[Mode, ...]:
    """The ways to travel that are ruled out after these calls."""
    wanted, refused = ({c.word.replace("fly", "flight") for c in calls if c.verb == verb} for verb in ("Go", "Avoid"))
    if wanted - refused:
        refused |= set(MODES) - wanted
    elif not refused | set(old) >= set(MODES):
        refused |= set(old)
    return tuple(mode for mode in MODES if mode in refused)


def _travelling(turn: Turn, trip: Trip, calls: Sequence[Call]) -> Trip:
    if _RAILS.search(turn.text) and any(call.verb in ("Go", "Avoid") for call in calls):
        turn.say("I know flights, driving and taxis, but no trains or buses.")
        calls = [call for call in calls if call.verb != "Go" or call.word == "fly" or _ROADS.search(turn.text)]
    if (avoided := avoiding(trip.avoided, calls)) == MODES:
        turn.refuse("That leaves no way to travel: I know flights, driving and taxis.")
        return trip
    return trip.but(avoided=avoided)


def _as_food(turn: Turn, call: Call) -> Call:
    """ "American" among the food is no airline, unless it is flown; and a refused food is no wish for it."""
    typed, text = call.typed.lower(), turn.text.lower()
    if call.verb == "Eat" and re.search(f"{_REFUSING} {re.escape(typed)}", text):
        return replace(call, verb="Drop")
    if call.verb != "Only" or not (_FOOD.search(text) or len(list(find_cuisines.find(text))) > 1):
        return call
    is_flown = re.search(rf"\bfl(?:y|ying|ights?) (?:\w+ )?{re.escape(typed)}|{re.escape(typed)} (?:air|flight)", text)
    food = next((span for span in find_cuisines.find(typed) if len(span) == len(typed)), None)
    return with_value(Call("Eat", typed), "cuisine", food.value) if food and not is_flown else call


def insisting(trip: Trip, calls: Sequence[Call]) -> Trip:
    """Answering a repair with a wish that the trip has already says that it is fixed."""
    parts = (_INSISTS.get(call.word, call.word) if call.verb == "Keep" else _INSISTS.get(call.verb) for call in calls)
    return _fixing(trip, filter(None, parts))


def _fixing(trip: Trip, parts: Iterable[str]) -> Trip:
    keys = (key for part in parts for key in _FIXED.get(part, (part,)))
    return trip.but(fixed=tuple(dict.fromkeys((*trip.fixed, *keys))))


def _readable(turn: Turn, calls: Sequence[Call]) -> list[Call]:
    unknown = [call for call in calls if call.is_unreadable or (call.kind == "place" and not call.value)]
    for call in unknown:
        turn.say(f'I don\'t know "{call.typed}".' if call.mention else "There was a wish that I couldn't make out.")
    return [call for call in calls if call not in unknown]


def edit_plan_wishes(turn: Turn, trip: Trip, calls: Sequence[Call]) -> Trip:
    trip, calls = _dropping(trip, [_as_food(turn, call) for call in calls])
    party = edit_party(turn, trip.search.party, calls)
    flights = _readable(turn, [call for call in calls if call.verb in (*WISHES, "Cabin", "Eat", "See")])
    search = edit_wishes(turn, *lay_out(turn, trip.search.but(party=party), flights))
    brings_children = party.size - party.adults > trip.search.party.size - trip.search.party.adults
    for call in calls:
        if call.verb == "Room":
            trip = trip.but(room=call.word)
        elif call.verb == "Stars":
            trip = trip.but(stars=float(call.word))
    trip = _fixing(trip, (call.word for call in calls if call.verb == "Fixed"))
    cuisines, sights = _joined(trip.cuisines, calls, "Eat"), _joined(trip.sights, calls, "See")
    if max(len(cuisines), len(sights)) > MAX_TASTES:
        turn.say(f"I can fit in up to {MAX_TASTES} cuisines and as many kinds of sight, so I kept the first.")
    return _travelling(turn, trip, calls).but(
        search=search,
        rules=_joined([*trip.rules, *["children"] * (brings_children and not trip.travel_only)], calls, "Rule"),
        cuisines=cuisines[:MAX_TASTES],
        sights=sights[:MAX_TASTES],
    )
