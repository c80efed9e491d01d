"""The names that a column may have, and which table a header is the top of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agent.phrases import listed
from agent.world.places import name_key

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNIT = re.compile(r"[(\[].*|[$€£¥₹]|(?<=.)[ _](?:in[ _])?(?:[A-Z]{3}|usd|eur|gbp|km|mi|miles|minutes|hours)$")


def _key(title: str) -> str:
    return name_key(title).replace(" ", "")


@lru_cache(256)
def _keys(title: str) -> tuple[str, str]:
    """With its unit or currency, and without."""
    return _key(title[:80]), _key(_UNIT.sub("", title[:80]))


@dataclass(frozen=True)
class Table:
    name: str
    file_words: str
    """A pattern for its usual file names, which only count where the columns leave a doubt."""
    needs: tuple[str, ...]
    """Each is a column, or several joined by `|` of which one will do."""
    titles: dict[str, str]
    """Each column's names, best first. A name with `!` is found in no other table of listings."""

    @cached_property
    def _columns(self) -> dict[str, tuple[str, int, bool]]:
        return {
            _key(title): (column, rank, "!" in title)
            for column, titles in self.titles.items()
            for rank, title in enumerate(titles.split(","))
        }

    def _known(self, header: Sequence[str]) -> list[tuple[int, str, int, bool]]:
        keys = (whole if whole in self._columns else bare for whole, bare in map(_keys, header))
        return [(at, *self._columns[key]) for at, key in enumerate(keys) if key in self._columns]

    def places(self, header: Sequence[str]) -> dict[str, list[int]]:
        """Where each column is: in several places only if its best name is there twice."""
        best: dict[str, tuple[int, list[int]]] = {}
        for at, column, rank, _ in sorted(self._known(header), key=lambda known: known[2]):
            if best.setdefault(column, (rank, []))[0] == rank:
                best[column][1].append(at)
        return {column: places for column, (_, places) in best.items()}

    def lacks(self, header: Sequence[str]) -> list[str]:
        present = self.places(header).keys()
        return [need for need in self.needs if not present & need.split("|")]

    def signs(self, header: Sequence[str]) -> int:
        return sum(telling for *_, telling in self._known(header))

    def names_file(self, name: str) -> bool:
        return bool(re.search(self.file_words, name, re.IGNORECASE))


_CITY = {
    "city": "city, city name, town, destination, location",
    "region": "state, province, region, state/province",
    "country": "country, country code",
}
_CURRENCY = {"currency": "currency, currency code"}
_ENDS = {
    "from": "from, origin, from city, origin city, origin city name, departure city, departure airport, from airport",
    "to": "to, destination, to city, destination city, dest city name, dest, arrival city, arrival airport, to airport",
    "duration": "duration, actual elapsed time, elapsed time, travel time, flight time, driving time, minutes, hours",
}
_LISTING = {
    **_CITY,
    **_CURRENCY,
    "rating": "rating, aggregate rating, review rate number, guest rating, review score, score, star rating, stars",
    "link": "link, website, url, web site, booking link",
}

STAYS = Table(
    "stays",
    "hotel|stay|accommodation|lodging|room|apartment",
    ("name", "city"),
    {
        **_LISTING,
        "name": "hotel name!, property name!, name, hotel!, property!, accommodation!, title",
        "price": "price per night!, nightly rate!, rate per night!, nightly price!, cost per night!, price/night!, "
        "rate/night!, per night!, corporate rate!, negotiated rate!, room rate!, price, rate!, cost",
        "room": "room type!, room!, type",
        "sleeps": "sleeps!, maximum occupancy!, max occupancy!, occupancy!, max guests!, guests!, accommodates!",
        "nights": "minimum nights!, min nights!, minimum stay!, min stay!",
        "rules": "house rules!, rules!, policies, restrictions",
        "pets": "pets allowed, pet friendly, pets",
        "smoking": "smoking allowed, smoking",
    },
)
RESTAURANTS = Table(
    "restaurants",
    "restaurant|dining|food|meal",
    ("name", "city"),
    {
        **_LISTING,
        "name": "restaurant name!, name, restaurant!, title",
        "price": "price per person, cost per person, average cost!, average price, avg cost!, meal price!, price, cost",
        "kinds": "cuisines!, cuisine!, cuisine type!, food!, category, type",
    },
)
SIGHTS = Table(
    "sights",
    "sight|attraction|activit|things",
    ("name", "city"),
    {
        **_LISTING,
        "name": "attraction name!, name, attraction!, sight!, activity!, title",
        "price": "ticket price!, ticket!, admission!, entry fee!, entrance fee!, price, cost, fee",
        "kinds": "category, categories, kind, kinds, type",
    },
)
FLIGHTS = Table(
    "flights",
    "flight|timetable|fare",
    ("from", "to", "departs|times", "arrives|times", "|".join(("price", *WEEKDAYS))),
    {
        **_ENDS,
        **_CURRENCY,
        **{day: f"{day}, {day[:2]}, {day[:3]}, {day[:4]}, {day[:5]}" for day in WEEKDAYS},
        "date": "date, flight date, departure date, travel date, day",
        "departs": "departs, departure time, dep time, depart time, departure, depart, dep",
        "arrives": "arrives, arrival time, arr time, arrive time, arrival, arrive, arr",
        "times": "times, time",
        "later": "days later, new day, next day, arrives next day",
        "price": "price, fare, ticket price, cost",
        "airline": "airline, airline name, carrier",
        "number": "flight number, flight no, flight, number",
        "stops": "stops, number of stops",
        "nonstop": "nonstop, direct",
    },
)
ROADS = Table(
    "roads",
    "road|distance|driv|taxi",
    ("from", "to", "distance|mode"),
    {
        **_ENDS,
        **_CURRENCY,
        "distance": "distance, km, miles, kilometres, kilometers",
        "mode": "mode, transport",
        "price": "price, cost, fare",
        "seats": "seats",
    },
)
COSTS = Table(
    "costs",
    "cost|allowance|diem",
    ("meals|night",),
    {
        **_CITY,
        **_CURRENCY,
        "meals": "meals per day, meals a day, daily meals, meal allowance, meals, per diem",
        "night": "lodging per night, lodging a night, lodging allowance, lodging",
    },
)
CITIES = Table(
    "cities",
    r"(?<![a-z])cit[iy]",
    ("city",),
    {
        **_CITY,
        "city": "city, city name, town, name",
        "airports": "airports, airport, iata",
        "latitude": "latitude, lat",
        "longitude": "longitude, lon, lng, long",
    },
)
LISTINGS = (STAYS, RESTAURANTS, SIGHTS)
TABLES = (FLIGHTS, ROADS, *LISTINGS, COSTS, CITIES)


def likeness(header: Sequence[str]) -> int:
    """How many of a row's cells name a column of one table."""
    return max(len(table.places(header)) for table in TABLES)


def identify(header: Sequence[str], file: str) -> Table | None:
    """None for a file about something else. Raises ValueError for one that is nearly a table, or could be two."""
    fitting = [table for table in TABLES if not table.lacks(header)]
    # A timetable that lacks a column may still have a distance, and any table with a city could be a list of cities.
    if ROADS in fitting and FLIGHTS.places(header).keys() & {"departs", "arrives", "number", "airline"}:
        fitting.remove(ROADS)
    if CITIES in fitting and len(CITIES.places(header)) < likeness(header):
        fitting.remove(CITIES)
    if fitting and fitting[0] in LISTINGS:
        return _listing(header, file, [table for table in fitting if table in LISTINGS])
    named = [table for table in TABLES if table.names_file(file)]
    if fitting and (fitting != [CITIES] or CITIES in named or not named):
        return fitting[0]
    nearest = max(named or TABLES, key=lambda table: len(table.places(header)))
    if not named and not nearest.places(header).keys() & {"name", "price", "departs", "kinds"}:
        return None
    missing = listed(f'"{need.partition("|")[0]}"' for need in nearest.lacks(header) or nearest.needs)
    raise ValueError(f"a table of {nearest.name} needs a column for {missing}")


def _listing(header: Sequence[str], file: str, fitting: list[Table]) -> Table:
    marks = {table.name: (table.signs(header), table.names_file(file)) for table in fitting}
    best = [table for table in fitting if marks[table.name] == max(marks.values())]
    if len(best) == 1:
        return best[0]
    columns = SIGHTS.places(header)
    if SIGHTS in best and ("kinds" in columns or "price" not in columns):
        return SIGHTS
    raise ValueError(
        "these could be stays, restaurants or sights; rename the price column to "
        '"price per night", "meal price" or "ticket price"'
    )
