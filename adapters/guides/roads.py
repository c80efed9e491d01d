"""Estimates the drive between two cities, where a road can be expected to join them."""

from collections.abc import Sequence
from typing import Literal

from adapters.guides.costs import dollars, price_level
from adapters.guides.whereabouts import locate
from agent.travel.guide import City, Road
from agent.world.airports import Site

DAY = 1440
SEATS: dict[Literal["drive", "taxi"], int] = {"drive": 5, "taxi": 4}
KM_PER_HOUR = 90
WINDING = 1.25
"""A road's length for each kilometre in a straight line."""
LONGEST_DRIVE_KM = 1100
LONGEST_TAXI_KM = 300
CAR_HIRE, FUEL_PER_KM, TAXI_PER_KM = 55, 0.12, 1.6

# Countries of one group share roads and open borders. Those that are left out get no road, which is the safe mistake.
_NETWORKS = (
    "US CA MX",
    "PT ES FR BE NL LU DE CH AT IT DK PL CZ SK HU SI HR BA RS ME MK AL RO BG GR LT LV EE AD MC",
    "SE NO",
    "MY SG TH",
    "AE OM",
    "ZA NA BW",
    "AR UY CL",
    *"FI GB IE AU NZ JP KR TW CN IN VN LK TR MA TN EG JO IL SA KE BR CR IS PR DO JM".split(),  # noqa: SIM905
)
_NETWORK_OF = {country: network for network in _NETWORKS for country in network.split()}
# A country's parts that its main roads do not reach, as south, north, west, east. Each has roads of its own if named.
_APART: dict[str, Sequence[tuple[float, float, float, float, str]]] = {
    "US": [(18, 72, -180, -129, ""), (50, 56, 170, 180, ""), (41.1, 41.5, -71.7, -69.9, "")],
    "CA": [
        (48.3, 49.25, -126, -123.3, "Vancouver Island"),
        (46.5, 52, -59.5, -52, "Newfoundland"),
        (54, 84, -141, -52, ""),
    ],
    "MX": [(22.5, 28, -115, -109.3, "Baja California Sur"), (20.2, 20.6, -87.05, -86.7, "")],
    "ES": [(27, 30, -19, -13, ""), (38.5, 40.2, 1, 4.5, ""), (35, 35.95, -6, -2, "")],
    "PT": [(30, 40, -32, -15, "")],
    "FR": [(41.3, 43.1, 8.4, 9.7, "Corsica")],
    "IT": [(38.8, 41.3, 8, 9.9, "Sardinia"), (36.6, 38.3, 12.3, 15.6, "Sicily"), (35, 37, 11, 13, "")],
    "GR": [
        (34.8, 35.7, 23.4, 26.4, "Crete"),
        (35, 40.1, 24.2, 30, ""),
        (37.5, 39.9, 19, 20.74, ""),
        (37.6, 37.9, 20.7, 21, ""),
        (36, 36.5, 22.8, 23.2, ""),
        (39.1, 39.3, 23.3, 24, ""),
    ],
    "DK": [(54.9, 55.4, 14.6, 15.2, "")],
    "SE": [(56.9, 58, 18, 19.4, "")],
    "FI": [(59.8, 60.5, 19, 21, "")],
    "NO": [(74, 81, 10, 35, "")],
    "GB": [(54, 55.3, -8.2, -5.4, "IE"), (58.7, 61, -4, 0, ""), (55.5, 58.6, -8, -6.1, ""), (49.8, 50, -6.5, -6.2, "")],
    "AU": [(-44, -40.6, 144, 149, "Tasmania"), (-40.5, -39.4, 143, 149, ""), (-32, -31, 158, 160, "")],
    "NZ": [(-46.7, -40.4, 166, 174.3, "South Island"), (-45, -43, -177, -176, "")],
    "JP": [
        (41.6, 45.6, 139.3, 146, "Hokkaido"),
        (24, 30.9, 122, 132, ""),
        (32, 34.9, 139, 140.5, ""),
        (32, 35, 128, 129.5, ""),
    ],
    "KR": [(33, 33.7, 126, 127, "")],
    "TW": [(23, 27, 118, 119.99, "")],
    "CN": [(18, 20.2, 108.5, 111.2, "Hainan")],
    "IN": [(6, 14, 92, 94, ""), (8, 12.5, 71, 74, "")],
    "MY": [(0.8, 7.5, 109, 120, ""), (6.1, 6.5, 99.6, 99.95, "")],
    "TH": [(9.3, 9.9, 99.9, 100.2, "")],
    "VN": [(9.9, 10.5, 103.8, 104.2, ""), (8.5, 8.9, 106.4, 106.8, "")],
    "BR": [(-10, 6, -74, -49, ""), (-4, -3.7, -33, -32, "")],
    "CL": [(-56, -42, -76, -66, ""), (-28, -26, -110, -109, "")],
}


def _site(city: City) -> Site | None:
    """A town may be known only by its neighbour's airport, so its own position counts."""
    site = locate(city)
    return site._replace(latitude=city.position[0], longitude=city.position[1]) if site and city.position else site


def _network(site: Site) -> str | None:
    for south, north, west, east, name in _APART.get(site.country_code, ()):
        if south <= site.latitude <= north and west <= site.longitude <= east:
            return name or None
    return _NETWORK_OF.get(site.country_code)


def estimated_roads(origin: City, destination: City) -> list[Road]:
    """A hired car for up to a day's drive, and a taxi for a few hours."""
    start, end = _site(origin), _site(destination)
    if not start or not end or not _network(start) or _network(start) != _network(end):
        return []
    km = round(WINDING * start.km_to(end))
    if not 0 < km <= LONGEST_DRIVE_KM or _across(start, end) or _across(end, start):
        return []
    minutes = 5 * round((20 + 60 * km / KM_PER_HOUR) / 5)
    level = price_level(origin)
    roads = [Road("drive", dollars(level * CAR_HIRE + km * FUEL_PER_KM), SEATS["drive"], minutes, km, estimated=True)]
    if km <= LONGEST_TAXI_KM:
        roads.append(Road("taxi", dollars(level * TAXI_PER_KM * km), SEATS["taxi"], minutes, km, estimated=True))
    return roads


def _across(start: Site, end: Site) -> bool:
    """Whether the straight line from the Italian peninsula crosses the sea, as it does to Spain and the Balkans."""
    return start.country_code == "IT" and start.latitude < 43.7 and end.country_code != "IT" and end.latitude < 45
