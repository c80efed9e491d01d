"""Turns what was said about a date into days, by the rules of the protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
SATURDAY = 5
LONGEST_WRAP = timedelta(days=240)
"""A return that seems to precede the departure is next year's if that is this close, and otherwise a slip."""


class NoSuchDateError(ValueError):
    """The words name a day that no calendar has."""


@dataclass(frozen=True, slots=True)
class Days:
    """One day, or a window of them."""

    first: date
    until: date | None = None
    remark: str | None = None
    """How an ambiguous spelling was read."""

    @property
    def last(self) -> date:
        return self.until or self.first


@dataclass(frozen=True, slots=True)
class Calendar:
    """Where a date is said from."""

    today: date
    follows: date | None = None
    """The day that it must come after: the departure, for a return."""
    replaces: Days | None = None
    day_first: bool = False
    """Whether 3/4 is the 3rd of April."""

    @property
    def monday(self) -> date:
        return self.today - self.today.weekday() * DAY

    def weekday(self, weekday: int) -> date:
        if self.follows:
            return next_weekday(self.follows + DAY, weekday)
        if self.replaces and self.replaces.until:
            return next_weekday(self.replaces.first, weekday)
        if self.replaces and self.replaces.first >= self.today + WEEK:
            return next_weekday(self.replaces.first - 3 * DAY, weekday)
        return next_weekday(self.today, weekday)

    def yearly(self, in_year: Callable[[int], Days]) -> Days:
        """The next to come of something that each year has, or each leap year."""
        coming = []
        for year in range(self.today.year - 1, self.today.year + 5):
            try:
                coming.append(in_year(year))
            except NoSuchDateError:
                continue
        coming = [days for days in coming if days.last >= self.today]
        if not coming:
            raise NoSuchDateError
        if self.follows and coming[0].last < self.follows:
            return next((d for d in coming if self.follows <= d.last <= self.follows + LONGEST_WRAP), coming[0])
        return coming[0]

    def day_of(self, month: int, day: int, year: int | None = None) -> Days:
        if year:
            return Days(exact(year, month, day))
        return self.yearly(lambda year: Days(exact(year, month, day)))

    def bare_day(self, day: int, weekday: int | None = None) -> date:
        """A day without its month: in that of the date that it replaces or follows, else the next to come."""
        earliest = max(self.today, self.follows or self.today)
        if not self.replaces and self.follows and self.follows.day == day:
            earliest += DAY
        start = (self.replaces.first if self.replaces else earliest).replace(day=1)
        months = (start + relativedelta(months=ahead) for ahead in range(4))
        days = [d for month in months if (d := month + (day - 1) * DAY).day == day and d >= earliest]
        if not days:
            raise NoSuchDateError
        return next((d for d in days if d.weekday() == weekday), days[0])


When = Callable[[Calendar], Days]


def exact(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError as error:
        raise NoSuchDateError from error


def whole_month(year: int, month: int) -> Days:
    first = exact(year, month, 1)
    return Days(first, first + relativedelta(day=31))


def next_weekday(start: date, weekday: int) -> date:
    """The first such weekday from `start` on."""
    return start + (weekday - start.weekday()) % 7 * DAY


def week_of(day: date) -> Days:
    monday = day - day.weekday() * DAY
    return Days(monday, monday + 6 * DAY)


def weekend_of(day: date) -> Days:
    """The Saturday and Sunday that go with a day; a Monday's are those just before it."""
    saturday = next_weekday(day - 2 * DAY, SATURDAY)
    return Days(saturday, saturday + DAY)
