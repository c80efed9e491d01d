"""`find_flights` and `filter_flights`: starts a search or changes the one in hand."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.tools import filters, party, weekends
from agent.tools.dates import edit_dates
from agent.tools.legs import lay_out, without_legs
from agent.tools.route import ask_which, edit_route, nearest_end, set_end, swapped, without_overlaps
from agent.tools.tapped import spelled_out
from agent.tools.turn import Turn
from agent.tools.wishes import edit_wishes
from agent.travel.search import Filters, Search
from agent.understanding.calls import Call

ROUTE = ("From", "To", "Place", "Old", "Then", "Swap", "Single", "Round", "Nearby", "Radius", "Find")
DATES = ("On", "Back", "Until", "Stay", "Shift", "Flex", "Days")
WISHES = (*filters.VERBS, "Drop", "Allow", "Keep")
VERBS = (*ROUTE, *DATES, *party.VERBS, "Cabin", *WISHES)
_JOINING = r"n?or|and|also|too|either|as well|same for|ditto"
_ONE_MORE = re.compile(rf"(?=.*\b(?:{_JOINING})\b)(?:\W*\b(?:{_JOINING}|oh|please|for that matter)\b)+\W*")
_OF_A_LEG = ("From", "To", "On", "Until", "Shift", *filters.TIMES, "Stops", "Only", "Not", "Via", "Duration")


def _first_leg(calls: Sequence[Call], verb: str) -> set[str] | None:
    """The airports that the message gives for one end of its first leg, or None where it gives none."""
    found = None
    for call in calls:
        if call.verb == "Then":
            break
        if call.verb == verb and not call.prefixes:
            found = (found or set()) | set(call.value[0].airports() if call.kind == "place" and call.value else ())
    return found


def _starting_point(search: Search | None, calls: Sequence[Call]) -> Search:
    """A new route starts afresh; anything else changes only what it names."""
    if not search:
        return Search()
    origins, destinations, leg = _first_leg(calls, "From"), _first_leg(calls, "To"), search.legs[0]
    verbs = {call.verb for call in calls}
    if origins is None or destinations is None or not (leg.destinations or search.anywhere):
        return search
    if origins & set(leg.destinations) and destinations & set(leg.origins) and ("Swap" in verbs or "On" not in verbs):
        return swapped(search)
    return search if verbs & {"Keep", "Old"} or destinations & set(leg.destinations) else Search()


def _leg_named(search: Search, calls: Sequence[Call], drops: bool) -> int | None:
    """The number of the leg whose route the calls give; 0 where the trip has no such leg, None where they give none."""
    origins, destinations = _first_leg(calls, "From"), _first_leg(calls, "To")
    if drops or any(call.verb in ("On", "Shift") for call in calls):
        # "Move the Rome to Cairo flight to Friday", "drop the Cairo leg".
        origins, destinations = origins or _first_leg(calls, "Old"), destinations or _first_leg(calls, "Place")
    if not ((origins and destinations) or (drops and (origins or destinations))):
        return None
    for number, leg in enumerate(search.legs, 1):
        ends = ((origins, leg.origins), (destinations, leg.destinations))
        if all(not named or named & set(end) for named, end in ends):
            return number
    return 0


def _aimed_at_a_leg(turn: Turn, calls: list[Call]) -> list[Call]:
    """On a multi-city trip, a route that is one of its legs names that leg."""
    search, drops = turn.search, any(call.word == "leg" for call in calls)
    is_another_trip = any(call.verb in ("Then", "Back", "Single") for call in calls)
    if not search or len(search.legs) == 1 or (search.is_round_trip and not drops) or is_another_trip:
        return calls
    if number := _leg_named(search, calls, drops):
        rest, leg = (call for call in calls if call.verb not in ("Old", "Place")), f"Leg {number}"
        return [replace(c, prefixes=(leg, *c.prefixes)) if c.verb in _OF_A_LEG or c.word == "leg" else c for c in rest]
    if drops and number == 0:
        turn.refuse("This trip has no such leg.")
        return []
    return calls


def from_home(turn: Turn, search: Search) -> Search:
    first, home = search.legs[0], turn.profile.home
    if home and not first.origins and not set(home) & set(first.destinations):
        return set_end(search, (0, "origins"), home)
    return search


def _about_an_end(turn: Turn, call: Call) -> Call:
    """ "Gatwick only" narrows an end, and "Newark is fine too" widens one, unless it was a refused connection."""
    if call.kind == "place" and call.verb == "Only":
        return replace(call, verb="Place")
    if call.kind == "place" and call.verb == "Allow" and (search := turn.search):
        in_force = (turn.profile.filters, *map(search.said, range(len(search.legs))))
        name = filters.name_in(turn, call)
        if nearest_end(search, call.value, ()) and not any(filters.mentions(each, name) for each in in_force):
            return replace(call, verb="Place", prefixes=("Also",))
    return call


def _adding_to_list(turn: Turn, call: Call) -> Call:
    """After "no Spirit" or "via Doha", a bare "or Frontier" or "Dubai too" is one more of the same."""
    earlier = turn.before.history[-1].search if turn.before.history else None
    rest = turn.text.lower().replace(call.typed.lower(), "")
    if not (turn.search and call.mention and call.verb in ("Place", "Allow", "Only") and _ONE_MORE.fullmatch(rest)):
        return call
    name = filters.as_list(filters.name_in(turn, call))
    before, now = earlier.filters if earlier else Filters(), turn.search.filters
    for key, verb in ((f"not_{name.key}", "Not"), (name.key, "Allow")):
        if set(getattr(now, key) or ()) - set(getattr(before, key) or ()):
            return replace(call, verb=verb, prefixes=())
    return call


def edit_trip(turn: Turn) -> None:
    if not (calls := turn.take(*VERBS)):
        return
    calls = [_about_an_end(turn, _adding_to_list(turn, spelled_out(call))) for call in calls]
    calls = _aimed_at_a_leg(turn, calls)
    start = from_home(turn, _starting_point(turn.search, calls))
    only_wishes = turn.search and all(call.verb in WISHES for call in calls)
    turn.ran("filter_flights" if only_wishes else "find_flights")

    search, aimed = lay_out(turn, start, weekends.with_stay(turn, start, calls))
    search, doubt = edit_route(turn, search, aimed)
    if (
        set(search.legs[0].destinations) & set(turn.profile.home)
        and search.legs[0].origins == turn.profile.home
        and not any(c.verb == "From" for c in calls)
    ):
        search = set_end(search, (0, "origins"), ())
    search = without_overlaps(turn, search, start)
    search = weekends.with_days(edit_dates(turn, search, aimed), calls)
    search = search.but(party=party.edit_party(turn, search.party, calls))
    search = without_legs(edit_wishes(turn, search, aimed), aimed)
    if turn.refused and search.missing and turn.search and not turn.search.missing and start.legs[0].destinations:
        # Half a change would leave a search that nobody asked for.
        search = turn.search
    turn.search = ask_which(turn, search, doubt) if doubt else search
