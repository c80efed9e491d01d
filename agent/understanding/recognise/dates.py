"""Days and periods. A span's value is a `When`, resolved once its leg is known."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from dateutil.relativedelta import relativedelta

from agent.understanding.calendar import (
    DAY,
    SATURDAY,
    WEEK,
    Calendar,
    Days,
    When,
    exact,
    next_weekday,
    week_of,
    weekend_of,
    whole_month,
)
from agent.understanding.recognise.holidays import holidays
from agent.understanding.recognise.numbers import COUNT, NOT_COUNTING, ORDINAL, THROUGH, number
from agent.understanding.spans import Match, Patterns, Span

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

_SHORT_MONTHS = "|".join(["sept", *(name[:3] for name in MONTHS)])
_MONTH_NAMES = "|".join([*MONTHS, _SHORT_MONTHS])
MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{_SHORT_MONTHS})(?:\.(?= ?\d))?)"
WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|tues|weds|thurs?|{'|'.join(name[:3] for name in WEEKDAYS)})"
NUMBER = rf"(?P<day>{ORDINAL}|\d\d?|one(?![ -](?:way|stop))|two)"
LEAD = rf"(?:(?:this |next |coming )?{WEEKDAY}\.?,? )?"
YEAR = rf"(?:,? ?(?:of )?(?P<year>20[1-4]\d|'\d\d|next year|this year){NOT_COUNTING})?"
ANY_MONTH = rf"(?:(?:next |this |(?:the )?month of )?{MONTH}{YEAR}|(?P<which>this|next|the|(?<=of )) ?month)"
UNIT = r"(?P<unit>day|week|fortnight|month)s?"
NOT_AN_ITEM = r"(?!(?:(?<=first)|(?<=second)|(?<=third)) (?:class|flight|option|leg|time|thing|stop|result|available))"
NOT_AN_EVENT = r"(?! (?:(?:wedding )?anniversary|birthday|grade|floor|reunion|century|time)\b)"

NO_DAY_FOLLOWS = rf"(?! \d\d?(?:st|nd|rd|th)?(?![\w.,]\d|[\w)]){NOT_COUNTING}(?! ?(?:of )?(?:{_MONTH_NAMES})\b))"
"""Holds after the month of "2 May", and not after that of "for 2 May 5"."""

dates = Patterns("date")


def _month(match: Match) -> int:
    return [name[:3] for name in MONTHS].index(match["month"][:3]) + 1


def weekday_number(name: str) -> int:
    return [each[:3] for each in WEEKDAYS].index(name[:3])


def _year(match: Match, calendar: Calendar) -> int | None:
    said = match["year"]
    if said and said.endswith("year"):
        return calendar.today.year + said.startswith("next")
    return 2000 + int(said[-2:]) if said else None


_LATER_YEAR = re.compile(
    rf"[^.?!$]{{0,45}}?(?:\b{MONTH}\b[^.?!$]{{0,6}}|\d(?:st|nd|rd|th)?),? (?P<year>20[1-4]\d)\b{NOT_COUNTING}"
)


def _shared_year(match: Match) -> int | None:
    """In "December 28 to January 3, 2028", the year is said once for both."""
    later = _LATER_YEAR.match(match.string, match.end())
    return later and int(later["year"]) - bool(later["month"] and _month(later) < _month(match))


def _in_month(match: Match, part: Callable[[Days], Days]) -> When:
    """Some days of the month that `ANY_MONTH` matched. With no year, they are the next to come."""

    def when(calendar: Calendar) -> Days:
        if not match["month"]:
            base = calendar.follows if calendar.follows and match["which"] in ("the", "") else calendar.today
            day = base + relativedelta(months=match["which"] == "next")
            return part(whole_month(day.year, day.month))
        year, month = _year(match, calendar), _month(match)
        if not year and month == calendar.today.month and f"next {match['month']}" in match[0]:
            year = calendar.today.year + 1
        return part(whole_month(year, month)) if year else calendar.yearly(lambda year: part(whole_month(year, month)))

    return when


def _length(count: str | None, unit: str) -> relativedelta:
    times = number(count or "1")
    return relativedelta(months=times) if unit == "month" else relativedelta(days=times * _DAYS[unit])


_DAYS = {"day": 1, "night": 1, "week": 7, "fortnight": 14}


@dates.reads(r"(20\d\d)[-/.](\d\d?)[-/.](\d\d?)", stand_ins="day")
def _iso(match: Match) -> When:
    return lambda _: Days(exact(*map(int, match.groups())))


@dates.reads(rf"{LEAD}(?P<a>\d\d?)(?P<by>/)(?P<b>\d\d?)(?:/(?P<year>(?:20)?\d\d))?", stand_ins="day")
@dates.reads(rf"{LEAD}(?P<a>\d\d?)(?P<by>[-.])(?P<b>\d\d?)(?P=by)(?P<year>(?:20)?\d\d)", stand_ins="day")
@dates.reads(rf"{LEAD}(?P<a>\d\d?)(?P<by>\.)(?P<b>0?\d|1[0-2])(?P<year>){NOT_COUNTING}")
def _numeric(match: Match) -> When:
    a, b = int(match["a"]), int(match["b"])

    def when(calendar: Calendar) -> Days:
        day_first = a > 12 or (b <= 12 and (calendar.day_first or match["by"] == "."))
        month, day = (b, a) if day_first else (a, b)
        days = calendar.day_of(month, day, _year(match, calendar))
        if a != b and max(a, b) <= 12:
            return replace(days, remark=f"I read {a}{match['by']}{b} as {day} {days.first:%B}.")
        return days

    return when


@dates.reads(rf"{LEAD}(?:the |(?:the )?day )?{NUMBER}(?:\.? of |\.? |-)?{MONTH}{NO_DAY_FOLLOWS}{YEAR}", stand_ins="day")
@dates.reads(
    rf"{LEAD}{MONTH}(?:(?:,(?!.{{5,11}} weekend))? the |[ -])?{NUMBER}{NOT_COUNTING}{NOT_AN_ITEM}{YEAR}",
    stand_ins="day",
)
def _day_and_month(match: Match) -> When:
    def when(calendar: Calendar) -> Days:
        days = calendar.day_of(_month(match), number(match["day"]), _year(match, calendar) or _shared_year(match))
        if match["weekday"] and weekday_number(match["weekday"]) != days.first.weekday():
            return replace(days, remark=f"{days.first.day} {days.first:%B} is a {days.first:%A}; I went by the date.")
        return days

    return when


_RANGE_GOES_ON = rf"(?={THROUGH}(?:the )?(?P<end>{ORDINAL}|\d\d?)(?: of)? ?{MONTH}\b{YEAR})"


@dates.reads(rf"{LEAD}(?:the )?(?P<day>\d\d?(?:st|nd|rd|th)){_RANGE_GOES_ON}", stand_ins="day")
@dates.reads(rf"{LEAD}(?:the )?{NUMBER}{_RANGE_GOES_ON}")
def _range_start(match: Match) -> When | None:
    """The 13 of "13-20 March"."""
    if re.search(rf"\b{MONTH} (?:the )?$", match.string[: match.start()]):
        return None
    day = number(match["day"])
    years, month = divmod(_month(match) - 1 - (day > number(match["end"])), 12)
    return lambda calendar: calendar.day_of(month + 1, day, (year := _year(match, calendar)) and year + years)


@dates.reads(rf"(?:the )?(?P<day>{ORDINAL}|\d\d?),? (?P<year>20[1-4]\d){NOT_COUNTING}", stand_ins="day")
def _range_end(match: Match) -> When | None:
    """The "20, 2027" of "March 13-20, 2027"."""
    start = re.search(rf"\b{MONTH} (?:the )?\d\w*(?:, \d\w*)*,?{THROUGH}$", match.string[: match.start()])
    return start and (lambda calendar: calendar.day_of(_month(start), number(match["day"]), int(match["year"])))


@dates.reads(rf"{LEAD}(?:the )?(?:day )?{NUMBER} (?:of )?(?P<which>this|next) month", stand_ins="day")
@dates.reads(rf"(?P<which>this|next) month,? (?:on )?{LEAD}(?:the )?(?P<day>{ORDINAL})", stand_ins="day")
def _day_of_this_month(match: Match) -> When:
    def when(calendar: Calendar) -> Days:
        month = calendar.today + relativedelta(months=match["which"] == "next")
        return Days(exact(month.year, month.month, number(match["day"])))

    return when


_SLIP = re.compile(
    rf"\b{MONTH}(?: (?:the )?\d\d?(?:st|nd|rd|th)?)?{YEAR}"
    r"(?:\W+(?:no|wait|sorry|oops|i meant?|make (?:it|that)|actually))+\W+$"
)
"""Before the corrected day of "November 11, I mean the 12th"."""


@dates.reads(
    rf"(?:this |next )?{WEEKDAY},? (?:the |(?!1st (?:flight|thing))(?=\d\d?[a-z]))"
    rf"(?P<day>{ORDINAL}|\d\d?){NOT_AN_ITEM}",
    stand_ins="day",
)
@dates.reads(rf"(?P<weekday>)(?:the )?(?P<day>\d\d(?:st|nd|rd|th)|[6-9]th){NOT_AN_EVENT}", stand_ins="day")
@dates.reads(rf"(?P<weekday>)(?:the |day )?(?P<day>{ORDINAL}|\d\d?{NOT_COUNTING})")
@dates.reads(rf"{WEEKDAY} (?P<day>1[3-9]|[23]\d){NOT_COUNTING}", stand_ins="day")
def _bare_day(match: Match) -> When | None:
    day, weekday = number(match["day"]), weekday_number(match["weekday"]) if match["weekday"] else None
    if day > 31 and match["day"].isdigit():
        return None
    slip = _SLIP.search(match.string, 0, match.start())

    def when(calendar: Calendar) -> Days:
        if slip and not calendar.follows:
            return calendar.day_of(_month(slip), day, _year(slip, calendar))
        return Days(calendar.bare_day(day, weekday))

    return when


@dates.reads(rf"(?P<weekday>)(?<=\d-)(?P<day>\d\d?){NOT_COUNTING}(?![-/]| ?{MONTH}\b)", stand_ins="day")
def _bare_range_end(match: Match) -> When | None:
    """The 20 of "March 13-20"."""
    return _bare_day(match) if re.search(rf"\b{MONTH} ?\d\d?-$", match.string[: match.start()]) else None


@dates.reads(r"(?:later )?today|right now", stand_ins="day")
@dates.reads(r"tonight|this (?:morning|afternoon|evening)|now|asap|as soon as possible")
def _today(_: Match) -> When:
    return lambda calendar: Days(calendar.today)


@dates.reads(r"(?P<after>(?:the )?day after (?:of )?)?tomorrow", stand_ins="day")
def _tomorrow(match: Match) -> When:
    return lambda calendar: Days(calendar.today + DAY * (2 if match["after"] else 1))


@dates.reads(rf"yesterday|last (?:week|month|{WEEKDAY})|{COUNT} {UNIT} ago", stand_ins="day")
def _past(_: Match) -> When:
    return lambda calendar: Days(calendar.today - DAY)


@dates.reads(rf"in (?P<count>{COUNT}) {UNIT}(?:'?s?'? time| from (?:now|today))?", stand_ins="day")
@dates.reads(rf"(?P<count>{COUNT}) {UNIT} (?:from now|(?:from )?today)", stand_ins="day")
def _ahead(match: Match) -> When:
    from_today = re.search("now|today", match[0])
    length = _length(match["count"], match["unit"])
    return lambda calendar: Days((calendar.today if from_today else calendar.follows or calendar.today) + length)


@dates.reads(r"(?:the )?(?:(?P<same>same|that)|next|following) (?:day|night|evening|morning)|the day after")
def _next_day(match: Match) -> When:
    def when(calendar: Calendar) -> Days:
        base = calendar.follows or (calendar.replaces.first if calendar.replaces else calendar.today)
        return Days(base if match["same"] else base + DAY)

    return when


@dates.reads(rf"(?P<which>this coming|this|coming|next|the following|following|that) {WEEKDAY}", stand_ins="day")
@dates.reads(
    rf"(?:the )?{WEEKDAY},? (?:of (?:the )?)?(?P<which>(?:this|next) week|after next|week|fortnight|after(?=$|[,.?!]))",
    stand_ins="day",
)
@dates.reads(rf"(?P<which>(?:this|next) week),? (?:on )?{WEEKDAY}", stand_ins="day")
@dates.reads(rf"(?P<which>)(?!(?:sat|sun|wed)\b){WEEKDAY}", stand_ins="day")
@dates.reads(rf"(?P<which>){WEEKDAY}s?")
def _weekday(match: Match) -> When:
    weekday, which = weekday_number(match["weekday"]), match["which"]

    def when(calendar: Calendar) -> Days:
        day = next_weekday(calendar.today, weekday)
        if which.startswith("n"):
            day = calendar.monday + WEEK + weekday * DAY
        elif which == "after next":
            day = calendar.monday + 2 * WEEK + weekday * DAY
        elif which in ("week", "fortnight"):
            day += _DAYS[which] * DAY
        elif which.endswith(("following", "after")) and calendar.replaces:
            day = next_weekday(calendar.replaces.first + DAY, weekday)
        elif not which.startswith(("this", "coming")):
            day = calendar.weekday(weekday)
        return Days(calendar.weekday(weekday) if calendar.follows and day <= calendar.follows else day)

    return when


@dates.reads(r"(?:(?P<early>early|start of|beginning of)|(?P<late>later?|end of)|(?P<mid>mid(?:dle of)?))?"
             r"(?:(?<=\w)[ -])?(?P<which>this coming|this|next|the coming) (?P<unit>weekend|week)",
             stand_ins="period")  # fmt: skip
@dates.reads(
    r"(?P<early>)(?P<late>end of )?(?P<mid>)(?:the |(?<=of )|(?=\w+ after next))"
    r"(?P<unit>weekend|week)(?P<which> after next|)"
)
def _week(match: Match) -> When:
    def when(calendar: Calendar) -> Days:
        ahead = 2 if "after" in match["which"] else match["which"].startswith("n")
        monday = week_of(calendar.follows).first if calendar.follows and not match["which"] else calendar.monday
        monday += ahead * WEEK
        first, last = (0, 2) if match["early"] else (3, 6) if match["late"] else (1, 3) if match["mid"] else (0, 6)
        if match["unit"].endswith("nd"):
            first, last = SATURDAY, 6
        return Days(monday + first * DAY, monday + last * DAY)

    return when


@dates.reads(rf"(?:the )?(?:next|coming) (?P<count>{COUNT}|few) {UNIT}", stand_ins="period")
def _coming(match: Match) -> When:
    count = "3" if match["count"] == "few" else match["count"]
    return lambda calendar: Days(calendar.today, calendar.today + _length(count, match["unit"]))


@dates.reads(rf"(?!(?:may|march|april|mar|jan)\b|the ){ANY_MONTH}", stand_ins="period")
@dates.reads(rf"(?<=\b(?:in|of) ){ANY_MONTH}", stand_ins="period")
@dates.reads(ANY_MONTH)
def _month_long(match: Match) -> When:
    return _in_month(match, lambda month: month)


@dates.reads(
    rf"(?:the )?(?P<part>early|beginnings?|begin|start|mid|middle|later?|end|(?:first|second|1st|2nd) half)"
    rf"(?: of| in)?[ -]{ANY_MONTH}",
    stand_ins="period",
)
def _part_of_month(match: Match) -> When:
    part = match["part"]
    first, last = (11, 20) if part[0] == "m" else (21, 31) if part.startswith(("late", "end")) else (1, 10)
    if part.endswith("half"):
        first, last = (1, 15) if part[0] in "f1" else (16, 31)

    return _in_month(match, lambda month: Days(month.first.replace(day=first), month.first + relativedelta(day=last)))


@dates.reads(
    rf"(?:the )?(?P<nth>{ORDINAL}|last) (?:(?P<unit>weekend|week|day)|{WEEKDAY}) (?:of |in )?{ANY_MONTH}",
    stand_ins="period",
)
def _nth_of_month(match: Match) -> When:
    def part(month: Days) -> Days:
        if match["unit"] == "day":
            last = match["nth"] == "last"
            return Days(month.last if last else exact(month.first.year, month.first.month, number(match["nth"])))
        start = month.last - 6 * DAY if match["nth"] == "last" else month.first + (number(match["nth"]) - 1) * WEEK
        if match["weekday"]:
            return Days(next_weekday(start, weekday_number(match["weekday"])))
        return Days(start, start + 6 * DAY) if match["unit"] == "week" else weekend_of(next_weekday(start, SATURDAY))

    return _in_month(match, part)


@dates.reads(rf"(?:this |next |the )?(?P<season>{'|'.join(SEASONS)})")
def _season(match: Match) -> When:
    def in_year(year: int) -> Days:
        first = exact(year, SEASONS[match["season"]], 1)
        return Days(first, first + relativedelta(months=3, days=-1))

    return lambda calendar: calendar.yearly(in_year)


_OFFSET = re.compile(
    rf"\b(?:the )?(?:(?P<count>{COUNT}) )?(?:(?P<unit>day|night|weekend|week|fortnight)s?|{WEEKDAY}) "
    r"(?P<way>before|after|from|on|of) (?:the )?$"
)


def _offset(match: Match, anchor: When) -> When | None:
    """A date given by another: "the Friday after Thanksgiving", "a week on Monday", "the weekend of May 8"."""
    count, unit, way = match["count"], match["unit"], match["way"]
    sign = -1 if way == "before" else 1
    if way in ("from", "on") and (
        not count or unit not in ("week", "fortnight", "day") or re.search(r"\bfor $", match.string[: match.start()])
    ):
        return None
    if way == "of" and (count or unit not in ("week", "weekend")):
        return None

    def when(calendar: Calendar) -> Days:
        day = anchor(calendar).first
        if match["weekday"]:
            return Days(next_weekday(day - WEEK if sign < 0 else day + DAY, weekday_number(match["weekday"])))
        if unit == "weekend":
            return weekend_of(day if way == "of" else next_weekday(day - WEEK if sign < 0 else day + DAY, SATURDAY))
        if unit == "week" and not count:
            return week_of(day if way == "of" else day + sign * WEEK)
        return Days(day + _length(count, unit) * sign)

    return when


def _around(anchor: When, unit: str) -> When:
    return lambda calendar: (weekend_of if unit == "weekend" else week_of)(anchor(calendar).first)


def find_dates(text: str) -> Iterator[Span]:
    for span in (*dates.find(text), *holidays.find(text)):
        yield span
        if span.sure and (match := _OFFSET.search(text, 0, span.start)) and (when := _offset(match, span.value)):
            # "3 days from Friday" may as well be a stay and its start, so both readings stay open.
            doubtful = match["way"] in ("from", "on") and (match["unit"] == "day" or text[span.start].isdigit())
            yield Span("date", match.start(), span.end, when, not doubtful, "day")
        is_named = span.stand_ins == "holiday" or re.search(r"july 4|4th of july", text[span.start : span.end])
        if is_named and (match := re.match(r" (weekend|week)\b", text[span.end :])):
            yield Span("date", span.start, span.end + match.end(), _around(span.value, match[1]), True, "holiday")
