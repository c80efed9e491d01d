"""Reads a timetable, and turns its rows into offers."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from adapters.guides.catalog import times, words
from adapters.guides.catalog.columns import WEEKDAYS
from adapters.guides.catalog.numbers import Numbers
from adapters.guides.catalog.sheets import Sheet
from adapters.guides.whereabouts import locate
from agent.travel.guide import City
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.search import Party
from agent.world.airlines import airlines
from agent.world.places import name_key

SOURCE = "catalog"
MOST_STOPS = 5
ZONE_SLACK = timedelta(minutes=90)


class Flight(NamedTuple):
    day: date | None
    """None for one that flies every week."""
    fares: Sequence[Money | None]
    """For one seat, from Monday to Sunday; None where it does not fly."""
    departs: time
    arrives: time
    days_later: int | None
    minutes: int | None
    stops: int | None
    airline: str | None
    number: str | None

    def offer(self, origin: City, destination: City, day: date, party: Party) -> Offer | None:
        if not (fare := self.fares[day.weekday()]):
            return None
        departs, arrives = self._times(day, _zone(origin), _zone(destination))
        airline, name, number = _carrier(self.airline or "", self.number or "")
        # The table does not say where or when it stops, so the hops share the time evenly.
        hops = 1 + (self.stops or 0)
        ends = [_code(origin), *[""] * (hops - 1), _code(destination)]
        moments = [*(departs + (arrives - departs) * hop / hops for hop in range(hops)), arrives]
        segments = tuple(
            Segment(*hop, *hours, airline, number, airline_name=name)
            for hop, hours in zip(pairwise(ends), pairwise(moments), strict=True)
        )
        return Offer(Money(fare.amount * (party.adults + party.children), fare.currency), (Journey(segments),), SOURCE)

    def _times(self, day: date, here: tzinfo | None, there: tzinfo | None) -> tuple[datetime, datetime]:
        """The table's clocks are local. Its duration says how far apart they are, more surely than a city's name."""
        leaves = datetime.combine(day, self.departs, here or UTC)
        home = leaves.utcoffset() or timedelta()
        away = (leaves.astimezone(there).utcoffset() or timedelta()) if here and there else home
        later = (-1, 0, 1, 2) if self.days_later is None else (1, 2) if self.days_later == 1 else (self.days_later,)
        clocks = [datetime.combine(day + timedelta(days), self.arrives, UTC) for days in later]
        if self.minutes:
            offsets = [clock - leaves - timedelta(minutes=self.minutes) for clock in clocks]
            offset = min(offsets, key=lambda o: (abs(o - away) > ZONE_SLACK, abs(o - home)))
            if abs(offset) < timedelta(days=1):
                lands = clocks[offsets.index(offset)].replace(tzinfo=timezone(offset))
                return leaves.replace(tzinfo=timezone(home)), lands
        landings = [clock.replace(tzinfo=timezone(away)) for clock in clocks]
        lands = next((landing for landing in landings if landing > leaves), landings[-1] + timedelta(days=1))
        return leaves.replace(tzinfo=timezone(home)), lands


def _zone(city: City) -> tzinfo | None:
    return site.zone if (site := locate(city)) else None


def _code(city: City) -> str:
    return city.airports[0] if len(city.airports) == 1 else city.name


@cache
def _codes() -> dict[str, str]:
    return {name_key(name): line.code for line in airlines().values() for name in (line.code, line.name, *line.aliases)}


def _carrier(airline: str, number: str) -> tuple[str, str | None, str]:
    """The airline's code or else its name, its name, and the rest of the flight's number."""
    code = _codes().get(name_key(airline))
    parts = re.fullmatch(r"(\w\w) ?(\d{1,4}[A-Z]?)", number.upper())
    if parts and parts[1] in airlines() and (parts[1] == code or not airline):
        code, number = parts[1], parts[2]
    return (code, airlines()[code].name, number) if code else (airline, airline or None, number)


def _days_later(text: str) -> int:
    return int(parts[1]) if (parts := re.fullmatch(r"\+?([0-2])(?:[.,]0)?", text)) else int(words.yes(text))


def _stops(text: str) -> int:
    if name_key(text).replace(" ", "") in ("nonstop", "direct", "none"):
        return 0
    if not (parts := re.fullmatch(rf"([0-{MOST_STOPS}])(?:[.,]0+)?(?: stops?)?", text.lower())):
        raise ValueError(f"is not a number of stops from 0 to {MOST_STOPS}")
    return int(parts[1])


def _fares(sheet: Sheet) -> list[Sequence[Money | None]]:
    numbers = Numbers(sheet)
    if "price" in sheet.places:
        prices = sheet.filled("price", [price if price and price.amount else None for price in numbers.prices("price")])
        if not sheet.places.keys() & WEEKDAYS:
            return [(price,) * 7 for price in prices]
        weeks = zip(*(sheet.column(day, words.yes) for day in WEEKDAYS), strict=True)
        return [[price if flies else None for flies in week] for price, week in zip(prices, weeks, strict=True)]
    return [[p if p and p.amount else None for p in week] for week in zip(*map(numbers.prices, WEEKDAYS), strict=True)]


def read_flights(sheet: Sheet) -> list[Flight]:
    if sheet.places.keys() >= {"departs", "arrives"}:
        hours = list(zip(sheet.required("departs", times.clock), sheet.required("arrives", times.clock), strict=True))
    else:
        hours = sheet.required("times", times.clocks)
    dated = "date" if "date" in sheet.places else "departs" if times.has_dates(sheet, "departs") else None
    days: Sequence[date | None] = times.dates(sheet, dated) if dated else [None] * len(hours)
    later = sheet.column("later", _days_later)
    stops = sheet.column("stops", _stops) if "stops" in sheet.places else sheet.column("nonstop", _stops_unless)
    rest = zip(times.durations(sheet), stops, sheet.column("airline", str), sheet.column("number", str), strict=True)
    return [
        Flight(day, fares, departs, arrives, plus or days_later, *others)
        for day, fares, ((departs, _), (arrives, plus)), days_later, others in zip(
            days, _fares(sheet), hours, later, rest, strict=True
        )
    ]


def _stops_unless(nonstop: str) -> int:
    return 0 if words.yes(nonstop) else 1
