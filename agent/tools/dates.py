"""When each leg flies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from agent.phrases import day
from agent.tools.legs import Aimed
from agent.tools.turn import Turn
from agent.travel.search import MAX_DAYS_AHEAD, Leg, Search
from agent.understanding.calendar import DAY, WEEK, Calendar, Days, NoSuchDateError, next_weekday, whole_month
from agent.understanding.calls import Call

AMERICAS = (timedelta(hours=-10), timedelta(hours=-3, minutes=-30))
"""The offsets from UTC at which 3/4 is the 4th of March."""
_WILL_DO = r"(?:works?|fine|ok(?:ay)?|possible|will do|would do)"
_AS_WELL = re.compile(rf"(?i)\b(?:{_WILL_DO},? (?:too|as well)|also (?:be )?{_WILL_DO})\W*$")
_BARE_DAY = re.compile(r"(?:the )?\d\d?(?:st|nd|rd|th)?")


def _days(leg: Leg) -> Days | None:
    return Days(leg.date, leg.until) if leg.date else None


def _dated(search: Search, index: int, days: Days | None) -> Search:
    until = days.until if days and days.until != days.first else None
    weekdays = search.legs[index].weekdays if until else ()
    if days and all(next_weekday(days.first, weekday) > days.last for weekday in weekdays):
        weekdays = ()
    return search.with_leg(index, date=days.first if days else None, until=until, weekdays=weekdays)


def calendar_for(turn: Turn, follows: date | None = None, replaces: Days | None = None) -> Calendar:
    offset = turn.now.utcoffset() or timedelta()
    return Calendar(
        (turn.sent or turn.now).date(), follows, replaces, day_first=not AMERICAS[0] <= offset <= AMERICAS[1]
    )


def _resolved(turn: Turn, call: Call, follows: date | None, replaces: Days | None) -> Days | None:
    try:
        days: Days = call.value(calendar_for(turn, follows, replaces))
    except NoSuchDateError:
        turn.refuse(f"There is no such date as {call.typed}.")
        return None
    turn.say(days.remark)
    return days


def _checked(turn: Turn, days: Days | None, follows: date | None) -> Days | None:
    """The part of these days that can be flown, or None after saying why there is none."""
    if not days:
        return None
    if days.last < turn.today:
        turn.refuse(f"{day(days.last, turn.today)} is in the past.")
    elif days.first > turn.today + MAX_DAYS_AHEAD * DAY:
        turn.refuse(f"{day(days.first, turn.today)} is too far ahead: airlines sell about a year out.")
    elif follows and days.last < follows:
        turn.refuse(f"{day(days.last)} is before you leave, on {day(follows)}.")
    else:
        return Days(max(days.first, turn.today, follows or turn.today), days.until)
    return None


def _leg_for(turn: Turn, search: Search, each: Aimed, old: Call | None) -> int:
    if each.legs or each.current:
        return each.leg
    for index, leg in enumerate(search.legs if old else ()):
        try:
            if old and leg.date and old.value(calendar_for(turn, None, _days(leg))).first == leg.date:
                return index
        except NoSuchDateError:
            continue
    outward = search.legs[: len(search.legs) - search.returns]
    was_asked = turn.before.search is not None and len(turn.before.search.legs) == len(search.legs)
    return next((index for index, leg in enumerate(outward) if not leg.date and was_asked), 0)


def _spanning(a: Days, b: Days) -> Days:
    return Days(min(a.first, b.first), max(a.last, b.last))


def _named_days(turn: Turn, search: Search, calls: Sequence[Call], index: int, fresh: bool) -> Days | None:
    """What one leg's `On`, `Back` and `Until` come to. `fresh` says that the leg before it has just moved."""
    follows = next((leg.date for leg in reversed(search.legs[:index]) if leg.date), None)
    current = None if fresh else _days(search.legs[index])
    days = None
    for call in calls:
        if call.verb == "Until":
            start = (days or current or Days(follows or turn.today)).first
            end = _resolved(turn, call, start, None)
            days = Days(min(start, end.first), max(start, end.last)) if end else days
        elif found := _resolved(turn, call, follows, current):
            days = _spanning(days, found) if days else found
        else:
            return None
    if days and current and _AS_WELL.search(turn.text):
        days = _spanning(days, current)
    return _checked(turn, days, follows)


def _shifted(turn: Turn, search: Search, each: Aimed) -> Search:
    count, unit = each.call.word.split()
    by = int(count) * (WEEK if unit == "week" else DAY)
    last = len(search.legs) - 1
    if each.legs == (last,) and search.returns and not search.legs[last].date:
        stay = tuple(max(0, nights + by.days) for nights in search.legs[last - 1].stay or (0, 0))
        return _after_stay(turn, search.with_leg(last - 1, stay=stay), last - 1)
    moved = search
    for index in each.legs or range(len(search.legs)):
        if days := _days(search.legs[index]):
            follows = moved.legs[index - 1].date if index else None
            if not (shifted := _checked(turn, Days(days.first + by, days.until and days.until + by), follows)):
                return search
            moved = _dated(moved, index, shifted)
    # With only some legs moved, the stays between them are no longer as long as was said.
    return moved.but(legs=tuple(leg.but(stay=None) for leg in moved.legs)) if each.legs else moved


def _after_stay(turn: Turn, search: Search, index: int) -> Search:
    """Dates the leg after `index` by the stay between them, once there is a day to count from."""
    here = search.legs[index]
    if not here.stay or index + 1 == len(search.legs):
        return search
    if not here.date or (here.until and search.returns and len(search.legs) == 2):
        return _dated(search, index + 1, None)
    days = _checked(turn, Days(here.date + here.stay[0] * DAY, (here.until or here.date) + here.stay[1] * DAY), None)
    return _dated(search, index + 1, days) if days else search.with_leg(index, stay=None)


def _with_shared_month(search: Search, outward: Sequence[Call]) -> Search:
    """In "leaving the 12th and returning the 19th of June", the 12th is June's too."""
    out, back = search.legs[0].date, search.legs[1].date
    if out and back and len(outward) == 1 and _BARE_DAY.fullmatch(outward[0].typed.lower()) and out.day < back.day:
        return _dated(search, 0, Days(back.replace(day=out.day)))
    return search


def _flexible(turn: Turn, search: Search, each: Aimed) -> Search:
    reach = min(int(each.call.word), 30) * DAY
    if not search.legs[0].date:
        turn.say('Give me a day with some room around it, such as "June 5, give or take 3 days".')
    for index in each.legs or range(len(search.legs)):
        if days := _days(search.legs[index]):
            middle = days.first + (days.last - days.first) // 2
            # A window that was named as one ("in May") is flexible already.
            if not days.until or days.last - days.first <= WEEK:
                search = _dated(search, index, Days(max(turn.today, middle - reach), middle + reach))
    return search


def _as_weekdays(turn: Turn, aimed: Sequence[Aimed]) -> list[Aimed]:
    """Straight after `Days`, an `Until` is the other weekday of "any Friday or Saturday", and no window's end."""
    read = list(aimed)
    for at, (before, each) in enumerate(pairwise(aimed), 1):
        if (before.call.verb, each.call.verb) == ("Days", "Until") and (mention := each.call.mention):
            days = _resolved(turn, each.call, None, None) if mention.typed.isalpha() else None
            if days and not days.until:
                span = replace(mention.span, kind="weekdays", value=(days.first.weekday(),))
                read[at] = replace(each, call=replace(each.call, verb="Days", mention=replace(mention, span=span)))
    return read


def _in_another_month(turn: Turn, search: Search, calls: Sequence[Call]) -> Search | None:
    """ "July, not June" and "April, same days" keep each day's number."""
    first, said = search.legs[0], [call for call in calls if call.verb in ("On", "Back", "Until")]
    keeps_days = any(
        call.word == "dates" if call.verb == "Keep" else (call.verb, call.kind) == ("Old", "date") for call in calls
    )
    if not (keeps_days and [call.verb for call in said] == ["On"] and first.date and not first.until):
        return None
    month = _resolved(turn, said[0], None, None)
    if not month or month != whole_month(month.first.year, month.first.month):
        return None
    if not _checked(turn, month, None):
        return search
    by = relativedelta(month.first, first.date.replace(day=1))
    for index, leg in enumerate(search.legs):
        search = _dated(search, index, Days(leg.date + by, leg.until and leg.until + by) if leg.date else None)
    return in_order(turn, search)


def edit_dates(turn: Turn, search: Search, aimed: Sequence[Aimed]) -> Search:
    if moved_whole := _in_another_month(turn, search, [each.call for each in aimed]):
        search, aimed = moved_whole, [each for each in aimed if each.call.verb != "On"]
    aimed = _as_weekdays(turn, aimed)
    old = next((each.call for each in aimed if each.call.verb == "Old" and each.call.kind == "date"), None)
    named: dict[int, list[Call]] = {}
    stays: dict[int, tuple[int, int]] = {}
    index, was_undated = None, not search.legs[0].date
    for each in aimed:
        if each.call.verb in ("On", "Back") or (each.call.verb == "Until" and (each.legs or index is None)):
            index = _leg_for(turn, search, each, old)
        if each.call.verb in ("On", "Back", "Until") and index is not None:
            named.setdefault(index, []).append(each.call)
        elif each.call.verb == "Stay":
            stays[each.current] = each.call.value
            search = search.with_leg(each.current, stay=each.call.value)

    moved = False
    for index in range(len(search.legs)):
        days = _named_days(turn, search, named[index], index, moved) if index in named else None
        if moved := days is not None:
            search = _dated(search, index, days)
            search = search.with_leg(index - 1, stay=None) if index else search
        if index + 1 not in named:
            search = _after_stay(turn, search, index)
    if 0 in stays and 1 in named and 0 not in named and (back := search.legs[1].date):
        search = _dated(search, 0, _checked(turn, Days(back - stays[0][0] * DAY), None) or _days(search.legs[0]))
    if was_undated and {0, 1} <= named.keys():
        search = _with_shared_month(search, named[0])

    weekdays: dict[int, tuple[int, ...]] = {}
    for each in aimed:
        if each.call.verb == "Shift" and each.leg not in named:
            search = _shifted(turn, search, each)
        elif each.call.verb == "Days":
            weekdays[each.leg] = (*weekdays.get(each.leg, ()), *each.call.value)
            search = search.with_leg(each.leg, weekdays=weekdays[each.leg])
        elif each.call.verb == "Flex":
            search = _after_stay(turn, _flexible(turn, search, each), 0)
    return in_order(turn, search)


def in_order(turn: Turn, search: Search) -> Search:
    """Clears the dates that time, or a change to an earlier leg, has overtaken, so that they are asked for again."""
    earliest = turn.today
    for index, leg in enumerate(search.legs):
        if (days := _days(leg)) and days.last < earliest:
            why = "has passed" if days.last < turn.today else f"is now before you leave, on {day(earliest)}"
            turn.say(f"{day(days.last)} {why}.")
            search = _dated(search, index, None)
        elif days:
            earliest = max(earliest, days.first)
    return search
