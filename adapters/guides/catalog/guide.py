"""Answers from a catalog's tables, and from another guide where it has none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, product
from pathlib import Path

from adapters.guides.catalog import columns
from adapters.guides.catalog.cities import ByCity, Names, cities_of, city, read_cities
from adapters.guides.catalog.errors import CatalogError
from adapters.guides.catalog.flights import Flight, read_flights
from adapters.guides.catalog.listings import read_costs, read_restaurants, read_sights, read_stays
from adapters.guides.catalog.roads import RoadRow, read_roads
from adapters.guides.catalog.sheets import Sheet, sheets
from adapters.guides.costs import estimated_allowance
from agent.travel.guide import Allowance, City, Guide, Restaurant, Road, Sight, Stay, Visit
from agent.travel.offers import Offer
from agent.travel.search import Party

CITIES_PER_PLAN = 1000
EVERYWHERE = City("")


def _ends(sheet: Sheet) -> Iterator[tuple[City, City]]:
    return zip(sheet.required("from", city), sheet.required("to", city), strict=True)


class CatalogGuide:
    """A catalog with a timetable is a world of its own, which may be of other years, so it never uses `fallback`."""

    def __init__(self, folder: Path, fallback: Guide | None = None) -> None:
        self._stays: ByCity[Stay] = ByCity()
        self._restaurants: ByCity[Restaurant] = ByCity()
        self._sights: ByCity[Sight] = ByCity()
        self._costs: ByCity[Allowance] = ByCity()
        self._roads: dict[tuple[City, City], list[RoadRow]] = defaultdict(list)
        self._flights: dict[tuple[City, City, date | None], list[Flight]] = defaultdict(list)
        self._cities: list[City] = []
        for sheet in sheets(folder):
            self._add(sheet)
        listed = chain(self._stays.groups, self._restaurants.groups, self._sights.groups)
        routes = [*self._roads, *((start, end) for start, end, _ in self._flights)]
        named = [*listed, *chain.from_iterable(routes)]
        if not (named or self._cities or self._costs.groups):
            raise CatalogError(f"{folder} has no CSV table of stays, restaurants, sights, flights, roads or costs.")
        self._cities = self._cities or Names(named).distinct()
        self._spellings = Names([*named, *self._costs.groups]).spellings
        self._two_way = not any((end, start) in self._roads for start, end in self._roads)
        self.has_flights = bool(self._flights)
        self._fallback = None if self.has_flights else fallback
        self.is_demo = bool(self._fallback and self._fallback.is_demo)
        self.cities_per_plan = self._fallback.cities_per_plan if self._fallback else CITIES_PER_PLAN

    def _add(self, sheet: Sheet) -> None:
        match sheet.table:
            case columns.STAYS:
                self._stays.add(sheet.filled("city", cities_of(sheet)), read_stays(sheet))
            case columns.RESTAURANTS:
                self._restaurants.add(sheet.filled("city", cities_of(sheet)), read_restaurants(sheet))
            case columns.SIGHTS:
                self._sights.add(sheet.filled("city", cities_of(sheet)), read_sights(sheet))
            case columns.COSTS:
                self._costs.add((place or EVERYWHERE for place in cities_of(sheet)), read_costs(sheet))
            case columns.CITIES:
                self._cities += read_cities(sheet)
            case columns.ROADS:
                for ends, road in zip(_ends(sheet), read_roads(sheet), strict=True):
                    self._roads[ends].append(road)
            case columns.FLIGHTS:
                for ends, flight in zip(_ends(sheet), read_flights(sheet), strict=True):
                    self._flights[(*ends, flight.day)].append(flight)

    def cities(self) -> Sequence[City]:
        return self._cities

    def stays(self, visit: Visit) -> Sequence[Stay]:
        if self._fallback and not self._stays.groups:
            return self._fallback.stays(visit)
        return self._stays.of(self._spellings(visit.city))

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]:
        if self._fallback and not self._restaurants.groups:
            return self._fallback.restaurants(visit)
        return self._restaurants.of(self._spellings(visit.city))

    def sights(self, visit: Visit) -> Sequence[Sight]:
        if self._fallback and not self._sights.groups:
            return self._fallback.sights(visit)
        return self._sights.of(self._spellings(visit.city))

    def allowance(self, city: City) -> Allowance:
        rows = [*self._costs.of(self._spellings(city)), *self._costs.of([EVERYWHERE])]
        meals = next((row.meals for row in rows if row.meals), None)
        night = next((row.night for row in rows if row.night), None)
        if meals and night:
            return Allowance(meals, night, estimated=False)
        guess = estimated_allowance(city)
        return Allowance(meals or guess.meals, night or guess.night)

    def roads(self, origin: City, destination: City) -> Sequence[Road]:
        if self._fallback and not self._roads:
            return self._fallback.roads(origin, destination)
        pairs = list(product(self._spellings(origin), self._spellings(destination)))
        pairs += [(end, start) for start, end in pairs if self._two_way]
        roads = [road for pair in pairs for row in self._roads.get(pair, ()) for road in row.roads()]
        by_mode: dict[str, Road] = {}
        for road in sorted(roads, key=lambda road: road.estimated):
            by_mode.setdefault(road.mode, road)
        return list(by_mode.values())

    def flights(self, origin: City, destination: City, day: date, party: Party) -> Sequence[Offer]:
        return [
            offer
            for start, end, when in product(self._spellings(origin), self._spellings(destination), (day, None))
            for flight in self._flights.get((start, end, when), ())
            if (
                offer := flight.offer(
                    start if start.airports else origin, end if end.airports else destination, day, party
                )
            )
        ]
