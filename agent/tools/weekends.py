"""A weekend away is both the days to leave on and a length of stay, whichever of the two was said."""

from collections.abc import Sequence

from agent.tools.tapped import with_value
from agent.tools.turn import Turn
from agent.travel.search import Search
from agent.understanding.calls import Call

NIGHTS = 2
SUNDAY, MONDAY = 6, 7


def _is_weekend(call: Call, verb: str) -> bool:
    return call.verb == verb and not call.prefixes and "weekend" in call.typed.lower()


def with_stay(turn: Turn, search: Search, calls: list[Call]) -> list[Call]:
    """ "Any weekend in June" comes home again, unless the trip is one way or has its own return."""
    verbs, first = {call.verb for call in calls}, search.legs[0]
    said_otherwise = verbs & {"Stay", "Back", "Single", "Then"} or any("Return" in call.prefixes for call in calls)
    is_open = not first.date or (search.returns and "On" in verbs) or "Round" in verbs
    could_return = len(search.legs) == 1 or search.is_round_trip
    if said_otherwise or first.stay or not (is_open and could_return and any(_is_weekend(c, "Days") for c in calls)):
        return calls
    turn.say('I took a weekend to be two nights, from a Friday or a Saturday. Name another length, or say "one way".')
    return [*calls, with_value(Call("Stay"), "stay", (NIGHTS, NIGHTS))]


def with_days(search: Search, calls: Sequence[Call]) -> Search:
    """ "A long weekend in June" leaves on a day that brings you home on a Sunday or a Monday."""
    first = search.legs[0]
    if not (first.until and first.stay and not first.weekdays and any(_is_weekend(call, "Stay") for call in calls)):
        return search
    return search.with_leg(0, weekdays=(SUNDAY - first.stay[0], MONDAY - first.stay[0]))
