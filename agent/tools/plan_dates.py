"""When a whole trip starts and ends, and how long it stays in each city."""

import re
from calendar import SUNDAY
from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import timedelta

from agent.planner.atlas import Atlas
from agent.tools.dates import edit_dates
from agent.tools.legs import lay_out
from agent.tools.plan_places import city_named
from agent.tools.trip import DATES
from agent.tools.turn import Turn
from agent.tools.weekends import with_days
from agent.travel.guide import City
from agent.travel.plan import MAX_NIGHTS, Plan, Range, Trip
from agent.travel.search import Search
from agent.understanding.calls import Call

_IN_DAYS = re.compile(r"(?<![a-z])(?:days?|d|weeks?|wks?|weeklong|fortnight)\b(?! trip| return| after)")
_NOT_A_COUNT = re.compile(r"same|next|following|for the day")
_EACH = r"\W*(?:\w+ ){0,2}?(?:each|apiece|every|per (?:city|stop|place|town)|a (?:city|piece))\b"
_WINDOW = re.compile(r"\b(?:between|any|some ?(?:time|day)|or|within|window|flexib|whenever|during)")
LONGEST_WEEKEND = timedelta(days=3)


def is_in_days(call: Call) -> bool:
    return bool(_IN_DAYS.search(call.typed.lower())) and not _NOT_A_COUNT.search(call.typed.lower())


def _whole_length(call: Call) -> Call:
    """A trip of 5 days has 4 nights."""
    if not (call.mention and is_in_days(call)):
        return call
    span = replace(call.mention.span, value=tuple(max(0, days - 1) for days in call.value))
    return replace(call, mention=replace(call.mention, span=span))


def _is_for_each(turn: Turn, call: Call) -> bool:
    typed = re.escape(call.typed.lower())
    return bool(re.search(rf"{typed}{_EACH}|\beach (?:\w+ ){{0,3}}{typed}", turn.text.lower()))


def _with_nights(trip: Trip, city: City, nights: Range) -> Trip:
    nights = (max(1, nights[0]), max(1, nights[1]))
    return trip.but(destinations=tuple(e.but(nights=nights) if e.city == city else e for e in trip.destinations))


def longer(trip: Trip, nights: int) -> Trip:
    out, back = trip.search.legs
    by = timedelta(nights)
    out = out.but(stay=out.stay and (out.stay[0] + nights, out.stay[1] + nights))
    back = back.but(date=back.date and back.date + by, until=back.until and back.until + by)
    return trip.but(search=trip.search.but(legs=(out, back)))


def _in_cities(
    turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas, plan: Plan | None
) -> tuple[Trip, list[Call]]:
    """Applies the lengths that belong to one city or to each, and returns the other calls."""
    rest, stays = [], sum(call.verb == "Stay" for call in calls)
    for before, call in zip([None, *calls], calls, strict=False):
        names_city = before and (before.verb == "Visit" or (before.verb == "To" and stays > 1))
        city = city_named(before, trip, turn, atlas) if before and names_city else None
        city = city if any(each.city == city for each in trip.destinations) else None
        had = plan.nights_in(city) if plan and city and city in plan.cities else None
        # The last of several cities does not take the whole trip's length for itself.
        is_own = trip.city_count > 1 and (plan or stays > 1 or sum(each.verb == "Visit" for each in calls) == 1)
        if call.verb == "Stay" and _is_for_each(turn, call) and trip.city_count != 1:
            trip = trip.but(nights_each=(max(1, call.value[0]), max(1, call.value[1])))
        elif city and call.verb == "Stay" and is_own:
            trip = _with_nights(trip, city, call.value)
            trip = longer(trip, max(1, call.value[0]) - had) if had and "dates" not in trip.fixed else trip
        elif city and call.verb == "Shift":
            count, unit = call.word.split()
            by = int(count) * (7 if unit == "week" else 1)
            if not (now := had or (trip.nights_in(city) or (0, 0))[0]):
                trip = longer(trip, by)
            elif now + by < 1:
                turn.refuse(f'That leaves no night in {city.name}. Say "skip {city.name}" to leave it out.')
            else:
                trip = _with_nights(trip, city, (now + by, now + by))
                trip = trip if "dates" in trip.fixed else longer(trip, by)
        else:
            rest.append(call)
    return trip, rest


def as_first_and_last(search: Search, verbs: Set[str], is_timed: bool) -> Search:
    """ "Between the 9th and the 13th" and "next weekend" are the trip's own days, unless it is shorter than that."""
    out, back = search.legs
    if not (out.date and out.until and back.date in (None, out.until)):
        return search
    if back.date:
        return search.with_leg(0, until=None)
    length = out.until - out.date
    is_bounded = "Until" in verbs or (length <= LONGEST_WEEKEND and "Flex" not in verbs)
    if is_bounded and (out.stay[0] >= length.days if out.stay else not is_timed) and not out.weekdays:
        if "Until" not in verbs and out.stay:
            # A weekend away does not start on its Sunday.
            return search.with_leg(0, until=None) if out.stay == (2, 2) and out.until.weekday() == SUNDAY else search
        return search.but(legs=(out.but(until=None, stay=None), back.but(date=out.until)))
    return search


def _as_meant(turn: Turn, trip: Trip, calls: list[Call]) -> list[Call]:
    """The last of two days is the way home, unless the words or a length make it the end of a window."""
    verbs = [call.verb for call in calls]
    if verbs == ["On"] and trip.missing == ("return",) and turn.before.planning and not turn.refused:
        return [replace(calls[0], verb="Back")]
    days = [at for at, verb in enumerate(verbs) if verb in ("On", "Until")]
    if len(days) < 2 or "Back" in verbs or any(call.prefixes for call in calls):
        return calls
    is_window = {"Stay", "Days"} & set(verbs) or trip.search.legs[0].stay or trip.counts_nights
    verb = "Until" if is_window or _WINDOW.search(turn.text.lower()) else "Back"
    return [replace(c, verb=verb) if at == days[-1] else c for at, c in enumerate(calls) if at not in days[1:-1]]


def _counted_back(search: Search, before: Search) -> Search:
    """A last day and a length give the first day, though they came in two messages."""
    stay, last = search.legs[0].stay or before.legs[0].stay, search.legs[1].date or before.legs[1].date
    if search.legs[0].date or before.legs[0].date or not (stay and last):
        return search
    return search.with_leg(0, date=last - timedelta(stay[0]), stay=None).with_leg(1, date=last)


def edit_plan_dates(turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas, plan: Plan | None) -> Trip:
    start = trip
    trip, calls = _in_cities(turn, trip, calls, atlas, plan)
    calls = [
        _whole_length(call) if call.verb == "Stay" else call
        for call in calls
        if call.verb in (*DATES, "Keep") or (call.verb, call.kind) == ("Old", "date")
    ]
    calls = _as_meant(turn, trip, calls)
    verbs = {call.verb for call in calls}
    trip = trip.on_the_days_of(plan) if plan and "Shift" in verbs and not trip.search.legs[1].date else trip
    search, nights = trip.search, trip.nights
    if "On" in verbs and nights and not {"Back", "Stay"} & verbs:
        # A trip that starts on another day is as long as it was.
        search = search.with_leg(0, stay=nights)
    search = edit_dates(turn, *lay_out(turn, search, list(calls)))
    search = with_days(as_first_and_last(search, verbs, "return" not in trip.missing), calls)
    trip = trip.but(search=_counted_back(search, trip.search))
    if plan and trip.nights != nights and nights:
        # The cities' shares were of a trip of another length.
        trip = trip.but(destinations=tuple(each.but(nights=None) for each in trip.destinations), nights_each=None)
    if trip.nights and trip.nights[0] > MAX_NIGHTS:
        turn.refuse(f"I can plan up to {MAX_NIGHTS} nights, not {trip.nights[0]}.")
        return start
    return trip
