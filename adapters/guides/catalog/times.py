"""Reads dates, times of day and durations, and refuses those that could mean two things."""

import re
from calendar import day_abbr, month_name
from datetime import date, time, timedelta

from adapters.guides.catalog.sheets import Sheet

SPREADSHEET_EPOCH = date(1899, 12, 30)

_MONTHS = {name.lower()[:length]: number for number, name in enumerate(month_name) if name for length in (3, 4, 9)}
_MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?AM)Z?$", re.IGNORECASE)
_DATED = re.compile(r"(.{6,}?)[ T,]+(\d{1,2}:\d\d.*)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::\d\d)?)? ?(?:([ap])\.?m?\.?)? ?(?:\(?\+([12])\)?)?")
_LENGTH = re.compile(
    r"p?(?:(\d+) ?d(?:ays?)?)?[ ,t]*(?:(\d+(?:[.,]\d+)?) ?h(?:ours?|rs?)?)?[ ,]*(?:(\d+) ?(m(?:in(?:ute)?s?)?)?)?"
)


def _readings(text: str) -> tuple[date | None, date | None]:
    """The date with the day first and with the month first, where each exists. Most spellings leave no choice."""
    parts = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", _MIDNIGHT.sub("", text).lower()))
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    numbers = [part for part in parts if part.isdecimal()]
    if any(part.isalpha() and part not in _MONTHS and part[:3].title() not in day_abbr for part in parts):
        numbers = []
    match numbers, months:
        case [serial], [] if len(serial) == 5:
            return (SPREADSHEET_EPOCH + timedelta(int(serial)),) * 2
        case [packed], [] if len(packed) == 8:
            orders = [(packed[:4], packed[4:6], packed[6:])] * 2
        case [year, month, day], [] if len(year) == 4:
            orders = [(year, month, day)] * 2
        case [first, second, year], [] if len(year) in (2, 4):
            orders = [(year, second, first), (year, first, second)]
        case [first, last], [named]:
            orders = [(first, str(named), last) if len(first) == 4 else (last, str(named), first)] * 2
        case _:
            raise ValueError("is not a date; write it like 2027-03-16")
    day_first, month_first = (_date(*order) for order in orders)
    if not day_first and not month_first:
        raise ValueError("is not a day of the calendar")
    return day_first, month_first


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def dates(sheet: Sheet, column: str) -> list[date]:
    """A 31/03 anywhere in the column settles 04/03. The column may hold times of day after the dates."""
    readings = sheet.required(column, lambda text: _readings(dated[1] if (dated := _DATED.match(text)) else text))
    order = next((int(not day_first) for day_first, month_first in readings if not (day_first and month_first)), None)
    for index, (day_first, month_first) in enumerate(readings):
        if order is None and day_first != month_first:
            cause = f"could be {day_first} or {month_first}; write it in that form"
        elif order is not None and not readings[index][order]:
            cause = "has day and month the other way round from a row above"
        else:
            continue
        raise sheet.error(index, f'{sheet.title(column)} "{sheet.cells(column)[index].strip()}" {cause}')
    return sheet.filled(column, [pair[order or 0] for pair in readings])


def has_dates(sheet: Sheet, column: str) -> bool:
    return any(_DATED.match(cell) for cell in set(sheet.cells(column)))


def clock(text: str) -> tuple[time, int | None]:
    """A time of day, and the 1 of "06:10+1"."""
    if re.fullmatch(r"0[.,]\d{3,}", text):
        return time(*divmod(round(float(text.replace(",", ".")) * 1440) % 1440, 60)), None
    parts = _CLOCK.fullmatch((dated[2] if (dated := _DATED.match(text)) else text).lower())
    if parts and (parts[2] or parts[3]):
        hour, minute, half = int(parts[1]), int(parts[2] or 0), parts[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24 or (hour, minute) == (24, 0)):
            return time(hour % 12 + 12 * (half == "p") if half else hour % 24, minute), int(parts[4] or 0) or None
    raise ValueError("is not a time of day; write it like 14:05 or 2:05 pm")


def clocks(text: str) -> tuple[tuple[time, int | None], tuple[time, int | None]]:
    ends = re.split(r"\s*(?:[-\u2013\u2014]|to)\s*", text)
    if len(ends) != 2:
        raise ValueError("is not two times of day; write it like 8:55-12:40")
    return clock(ends[0]), clock(ends[1])


def durations(sheet: Sheet) -> list[int | None]:
    """In minutes. A bare number needs its unit in the header."""
    title = sheet.title("duration").lower()
    unit = 1 if "min" in title else 60 if re.search(r"hour|\bh(?:rs?)?\b", title) else None

    def read(text: str) -> int:
        if parts := re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::\d\d)?", text):
            return 60 * int(parts[1]) + int(parts[2])
        if re.fullmatch(r"\d{1,5}(?:[.,]\d+)?", text):
            if not unit:
                raise ValueError('has no unit; write it like 2h 30m, or name the column "minutes" or "hours"')
            return round(float(text.replace(",", ".")) * unit)
        parts = _LENGTH.fullmatch(text.lower()) if len(text) < 40 else None
        if not parts or not any(parts.groups()):
            raise ValueError("is not a duration; write it like 2h 30m")
        return round(1440 * int(parts[1] or 0) + 60 * float((parts[2] or "0").replace(",", ".")) + int(parts[3] or 0))

    return sheet.column("duration", read)
