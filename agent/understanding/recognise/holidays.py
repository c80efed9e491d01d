"""Days that people name and do not number."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial

from dateutil.easter import easter

from agent.understanding.calendar import DAY, Days, NoSuchDateError, When, exact
from agent.understanding.spans import Match, Patterns

FIXED_HOLIDAYS = {
    "(?:christmas|xmas) eve": (12, 24),
    "(?:christmas|xmas)(?: day)?": (12, 25),
    "boxing day": (12, 26),
    "new year'?s? eve|nye|hogmanay": (12, 31),
    "new year'?s?(?: day)?": (1, 1),
    "valentine'?s?(?: day)?": (2, 14),
    r"(?:st\.?|saint) (?:patrick|paddy|patty)'?s?(?: day)?|paddy'?s day": (3, 17),
    "april fool'?s'?(?: day)?": (4, 1),
    "cinco de mayo": (5, 5),
    "juneteenth": (6, 19),
    "canada day": (7, 1),
    "independence day": (7, 4),
    "bastille day": (7, 14),
    "hallowe'?en": (10, 31),
    "veteran'?s'? day": (11, 11),
}
MOVING_HOLIDAYS = {
    "thanksgiving(?: day)?": ("US", "Thanksgiving", 0),
    "black friday": ("US", "Thanksgiving", 1),
    "memorial day": ("US", "Memorial", 0),
    "labou?r day": ("US", "Labor", 0),
    "mlk(?: day)?|martin luther king(?: jr)? day": ("US", "Martin Luther", 0),
    "president'?s'? day": ("US", "Washington", 0),
    "columbus day": ("US", "Columbus", 0),
    "diwali|deepavali": ("IN", "Diwali", 0),
    "holi": ("IN", "Holi", 0),
    "(?:chinese|lunar) new year": ("CN", "Chinese New Year (Spring", 0),
    "eid(?: al.fitr)?": ("AE", "Eid al-Fitr", 0),
    "eid al.adha": ("AE", "Eid al-Adha", 0),
}
FROM_EASTER = {"easter(?: sunday| day)?": 0, "good friday": -2, "easter monday": 1, "mardi gras": -47}

holidays = Patterns("date")


@cache
def _public(country: str, name: str, offset: int, year: int) -> date:
    # Imported here because it takes longer than a turn, and few messages name a holiday.
    from holidays import country_holidays

    if not (days := country_holidays(country, years=year, observed=False, language="en_US").get_named(name)):
        raise NoSuchDateError
    return min(days) + offset * DAY


def _from_easter(offset: int, year: int) -> date:
    return easter(year) + offset * DAY


def _read(in_year: Callable[[int], date], match: Match) -> When:
    if match["year"]:
        return lambda _: Days(in_year(int(match["year"])))
    return lambda calendar: calendar.yearly(lambda year: Days(in_year(year)))


for _names, _in_year in (
    *((names, partial(exact, month=month, day=day)) for names, (month, day) in FIXED_HOLIDAYS.items()),
    *((names, partial(_public, *known_as)) for names, known_as in MOVING_HOLIDAYS.items()),
    *((names, partial(_from_easter, offset)) for names, offset in FROM_EASTER.items()),
):
    holidays.reads(rf"(?:{_names})(?: (?P<year>20[1-4]\d))?", stand_ins="holiday")(partial(_read, _in_year))
