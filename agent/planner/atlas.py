"""Finds the cities and regions that a user names, in the guide's own list first and then in the gazetteer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from math import asin, cos, hypot, inf, radians, sin, sqrt

from agent.travel.guide import City, Guide
from agent.travel.plan import Region
from agent.world.airports import EARTH_RADIUS_KM, airports
from agent.world.destinations import city_name, in_one_area
from agent.world.places import Place, gazetteer, metros, name_key


def km_between(one: City, other: City) -> float:
    if not (one.position and other.position):
        return inf
    (a, x), (b, y) = map(radians, one.position), map(radians, other.position)
    return 2 * EARTH_RADIUS_KM * asin(min(1, hypot(sin((b - a) / 2), sqrt(cos(a) * cos(b)) * sin((y - x) / 2))))


def _traffic(city: City) -> float:
    return max((airports()[code].rank for code in city.airports if code in airports()), default=0)


def _city(place: Place) -> City:
    site = place.site
    # A city with one airport may share that airport's row, and its name.
    is_city_row = site.code not in airports() or airports()[site.code].name != site.name
    name = site.name if is_city_row else site.city if place.kind == "city" else city_name(place.codes)
    name = name.partition("/")[0].removesuffix(" Airport")
    return City(name, site.region, site.country, place.airports(), (site.latitude, site.longitude))


def _as_region(place: Place) -> Region | None:
    """The gazetteer has "New England" and "Europe" as lists of airports."""
    if place.kind == "area":
        return Region(name=place.label, areas=tuple(place.areas))
    return Region(name=place.label, areas=place.codes) if place.codes and not in_one_area(place.codes) else None


@cache
def _world() -> dict[City, frozenset[str]]:
    """The cities with flights, and the areas that each lies in."""
    return {_city(place): place.areas | {place.site.continent} for place in metros().values() if place.codes}


def _areas(name: str) -> frozenset[str]:
    return gazetteer().area_codes.get(name_key(name), frozenset()) if name else frozenset()


def _located(city: City) -> tuple[City, frozenset[str]]:
    """With what the gazetteer can add to a listed city."""
    own, known, key = _areas(city.region) or _areas(city.country), gazetteer(), name_key(city.name)
    namesakes = [p for p in (*known.names.get(key, ()), *known.aliases.get(key, ())) if p.kind != "area"]
    fits = (p for p in namesakes if p.areas & own or p.site.region == city.region or not (own or city.region))
    place = next(fits, None)
    if not place:
        return city, own | _areas(city.country)
    where = city.position or (place.site.latitude, place.site.longitude)
    located = replace(city, airports=city.airports or place.codes or place.airports(), position=where)
    return located, place.areas | {place.site.continent}


class Atlas:
    def __init__(self, listed: Sequence[City]) -> None:
        self._listed = dict(map(_located, listed))
        self._named: dict[str, list[City]] = defaultdict(list)
        for city in self._listed:
            self._named[name_key(city.name)].append(city)

    @property
    def _cities(self) -> dict[City, frozenset[str]]:
        return self._listed or _world()

    def _qualified(self, key: str) -> City | None:
        """ "Portland, Oregon" and "Portland OR"."""
        words = key.split()
        for cut in range(len(words), 0, -1):
            rest = " ".join(words[cut:]).removeprefix("in ")
            for city in self._named.get(" ".join(words[:cut]), ()):
                if rest in ("", "city", name_key(city.region)) or _areas(rest) & self._listed[city]:
                    return city
        return None

    def city(self, typed: str, places: Sequence[Place]) -> City | None:
        """`places` are what the gazetteer makes of the words, the likeliest first."""
        if city := self._qualified(name_key(typed)):
            return city
        place = places[0] if places else None
        if not place:
            return None
        if region := _as_region(place):
            # Singapore and Malta are as good as cities.
            return self.within(region)[0] if len(place.codes) == 1 and len(self.within(region)) == 1 else None
        for candidate in places:
            namesakes = self._named.get(name_key(_city(candidate).name), ())
            served = (city for city in self._listed if set(city.airports) & set(candidate.codes))
            # A namesake that the list places somewhere else is another city.
            here = (city for city in namesakes if not city.airports or set(city.airports) & set(candidate.codes))
            if city := next(here, None) or next(served, None):
                return city
        return _city(place)

    def has_namesakes(self, typed: str, city: City, places: Sequence[Place]) -> bool:
        """Whether the words could as well have meant a city somewhere else."""
        if listed := self._named.get(name_key(typed)):
            return len(listed) > 1
        elsewhere = (p for p in places if p.kind != "area" and p.site.region != city.region)
        return any(p.rank > _traffic(city) / 10 and set(p.codes).isdisjoint(city.airports) for p in elsewhere)

    def region(self, typed: str, places: Sequence[Place] = ()) -> Region | None:
        key = name_key(typed).removesuffix(" state")
        own = (name for city in self._listed for name in (city.region, city.country) if name_key(name) == key)
        if key and (name := next(own, None)):
            return Region(name=name)
        known = gazetteer().names
        meanings = (*places, *known.get(f"{key} state", ()), *known.get(key, ()))
        return next(filter(None, map(_as_region, meanings)), None)

    def within(self, region: Region) -> list[City]:
        """Busiest first."""
        if wanted := set(region.areas):
            inside = [city for city, areas in self._cities.items() if wanted & {*areas, *city.airports}]
        else:
            inside = [city for city in self._cities if region.name in (city.region, city.country)]
        return sorted(inside, key=_traffic, reverse=True)

    def near(self, cities: Sequence[City]) -> list[City]:
        """The other cities, nearest first. Of the whole world's, only those that many people fly to."""
        others = (city for city in self._cities if city not in cities and (self._listed or _traffic(city) > 0.02))
        return sorted(others, key=lambda other: min(km_between(city, other) for city in cities))


@lru_cache(maxsize=4)
def _atlas(listed: tuple[City, ...]) -> Atlas:
    return Atlas(listed)


def atlas_of(guide: Guide) -> Atlas:
    return _atlas(tuple(guide.cities()))
