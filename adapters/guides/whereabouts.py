"""Finds a city of a table in the gazetteer."""

from functools import cache, lru_cache

from agent.travel.guide import City
from agent.world.airports import Site, airports, cities, served_airports
from agent.world.places import gazetteer, name_key


@cache
def _states() -> dict[tuple[str, str], str]:
    return {(site.country_code, site.region_code): site.region for site in served_airports()}


def state_name(region: str, country: str = "") -> str:
    """Spells out "TX", "ON" or "NSW"."""
    if not 0 < len(region) <= 3:
        return region
    countries = gazetteer().area_codes.get(name_key(country), ()) if country else ("US", "CA", "AU")
    return next((name for code in countries if (name := _states().get((code, region.upper())))), region)


def _town(site: Site) -> Site:
    return cities().get(site.code) or cities().get(site.city_codes[0], site)


@lru_cache(4096)
def locate(city: City) -> Site | None:
    """The city of its first airport, or else the likeliest place of its name in its state and country."""
    if city.airports and (airport := airports().get(city.airports[0])):
        return _town(airport)
    known, key = gazetteer(), name_key(city.name)
    areas = [known.area_codes.get(name_key(area)) for area in (city.region, city.country) if area]
    for place in (*known.names.get(key, ()), *known.aliases.get(key, ())):
        if place.kind != "area" and all(place.areas & codes for codes in areas if codes):
            return _town(place.site) if place.kind == "city" else place.site
    return None


def position(city: City) -> tuple[float, float] | None:
    return city.position or ((site.latitude, site.longitude) if (site := locate(city)) else None)
