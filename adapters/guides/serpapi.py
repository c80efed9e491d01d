"""Google's hotels and places through SerpApi, on the same pace and budget as its fares."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any, get_args

from adapters.guides import text
from adapters.guides.costs import MEAL, dollars, estimated_ticket, price_level
from adapters.guides.prices import quoted
from adapters.guides.whereabouts import position
from adapters.guides.worldwide import ANSWERS_KEPT, PLACES_FRESH_FOR, L, WorldwideGuide, distinct, fetched
from adapters.http.cache import Cache
from adapters.http.errors import MALFORMED
from adapters.http.serpapi import Body, SerpApi
from agent.travel.guide import City, Restaurant, Room, Rule, Sight, Stay, Visit
from agent.travel.money import Money

RATES_FRESH_FOR = timedelta(hours=1)
MOST_NIGHTS = 7
MOST_CUISINES = 2
"""Each costs a search in each city."""

_BY_SIGNS = (0.55, 1, 2, 3.5)
_ALLOWED: dict[Rule, str] = {"pets": "pet-friendly", "children": "kid-friendly"}


def _label(city: City) -> str:
    return ", ".join(filter(None, (city.name, city.region, city.country)))


def _rating(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 < value <= 5 else None


def _each(body: Body, key: str, read: Callable[[Body], L | None]) -> list[L]:
    """One row that cannot be read is left out; a reply of nothing but such rows is an error."""
    rows = body.get(key, ()) if body.keys() & {"error", "search_metadata"} else body[key]
    found, failures = [], []
    for row in rows:
        try:
            found.append(read(row))
        except MALFORMED as failure:
            failures.append(failure)
    if failures and not found:
        raise failures[0]
    return distinct([listing for listing in found if listing])


def _stay(row: Body, currency: str, guests: int, estimated: bool) -> Stay | None:
    name, rate = text.name(row["name"]), Decimal(str(row.get("rate_per_night", {}).get("extracted_lowest", 0)))
    if not 0 < rate < 10**10:
        return None
    about = " ".join(row.get("essential_info", ())).lower()
    room: Room = "entire" if "entire" in about else "shared" if "shared room" in about else "private"
    has, lacks = (" ".join(row.get(key, ())).lower() for key in ("amenities", "excluded_amenities"))
    forbids: set[Rule] = {"smoking"} if "smoke-free" in has else set()
    forbids.update(rule for rule, word in _ALLOWED.items() if word in lacks or f"no {rule}" in lacks)
    said = forbids | {rule for rule, word in _ALLOWED.items() if word in has}
    return Stay(
        name=name,
        price=Money(rate, currency),
        estimated=estimated,
        rating=_rating(row.get("overall_rating")),
        link=text.link(row.get("link", "")),
        credit="Google Hotels",
        room=room,
        sleeps=max(guests, int(beds[1])) if (beds := re.search(r"sleeps (\d+)", about)) else guests,
        forbids=frozenset(forbids) if said else None,
        unstated=frozenset(get_args(Rule)) - said if said else frozenset(),
    )


def _place(row: Body) -> dict[str, Any]:
    return {
        "name": text.name(row["title"]),
        "estimated": True,
        "rating": _rating(row.get("rating")),
        "link": text.link(row.get("website", "")),
        "credit": "Google Maps",
    }


def _types(row: Body) -> tuple[str, ...]:
    return tuple(filter(None, map(text.name, row.get("types") or [row.get("type", "")])))


def _restaurant(row: Body, city: City) -> Restaurant:
    """Its price is a range such as "$10-20", or one to four currency signs."""
    price, usual = row.get("price", ""), price_level(city) * MEAL
    share = _BY_SIGNS[len(price) - 1] if re.fullmatch(r"([^\w\s])\1{0,3}", price) else 1
    cuisines = tuple(kind.removesuffix(" restaurant") for kind in _types(row) if kind != "Restaurant")
    return Restaurant(
        **_place(row), price=quoted(price, city, dollars(usual)) or dollars(usual * share), cuisines=cuisines
    )


def _sight(row: Body, city: City) -> Sight:
    return Sight(**_place(row), price=estimated_ticket(_types(row), price_level(city)), kinds=_types(row))


class SerpApiGuide(WorldwideGuide):
    def __init__(self, api: SerpApi) -> None:
        self._api = api
        self._stays: Cache[list[Stay]] = Cache(RATES_FRESH_FOR, ANSWERS_KEPT)
        self._restaurants: Cache[list[Restaurant]] = Cache(PLACES_FRESH_FOR, ANSWERS_KEPT)
        self._sights: Cache[list[Sight]] = Cache(PLACES_FRESH_FOR, ANSWERS_KEPT)

    def _search(
        self, cache: Cache[list[L]], visit: Visit, query: dict[str, str | int], read: Callable[[Body], list[L]]
    ) -> list[L]:
        key = (*query.items(), visit.last if "check_in_date" in query else None)
        return fetched(cache, key, visit.now, lambda: self._api.search({**query, "hl": "en"}, read, visit.now))

    def stays(self, visit: Visit) -> Sequence[Stay]:
        """Rates are for a room for one or two, and estimates where the visit may fall beyond the week asked about."""
        nights, guests = (visit.last - visit.first).days, min(2, visit.party.adults + visit.party.children)
        query: dict[str, str | int] = {
            "engine": "google_hotels",
            "q": _label(visit.city),
            "check_in_date": visit.first.isoformat(),
            "check_out_date": (visit.first + timedelta(min(max(nights, 1), MOST_NIGHTS))).isoformat(),
            "adults": guests,
            "currency": visit.currency,
        }
        if visit.room == "entire":
            query["vacation_rentals"] = "true"

        def read(body: Body) -> list[Stay]:
            currency = body.get("search_parameters", {}).get("currency", visit.currency)
            return _each(body, "properties", lambda row: _stay(row, currency, guests, nights > MOST_NIGHTS))

        return self._search(self._stays, visit, query, read)

    def _places(self, cache: Cache[list[L]], visit: Visit, what: str, read: Callable[[Body, City], L]) -> list[L]:
        query: dict[str, str | int] = {
            "engine": "google_maps",
            "type": "search",
            "q": f"{what} in {_label(visit.city)}",
        }
        if centre := position(visit.city):
            query["ll"] = f"@{centre[0]:.5f},{centre[1]:.5f},13z"
        return self._search(
            cache, visit, query, lambda body: _each(body, "local_results", lambda row: read(row, visit.city))
        )

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]:
        found = self._places(self._restaurants, visit, "restaurants", _restaurant)
        served = " ".join(cuisine for restaurant in found for cuisine in restaurant.cuisines).lower()
        for cuisine in [wished for wished in visit.cuisines if wished.lower() not in served][:MOST_CUISINES]:
            found = distinct([*found, *self._places(self._restaurants, visit, f"{cuisine} restaurants", _restaurant)])
        return found

    def sights(self, visit: Visit) -> Sequence[Sight]:
        return self._places(self._sights, visit, "tourist attractions", _sight)
