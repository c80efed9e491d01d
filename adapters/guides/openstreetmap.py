"""Sights, restaurants and stays from OpenStreetMap, through the Overpass API. It has no prices, so all are guesses."""

from collections import Counter
from typing import Any, get_args

from adapters.guides import text
from adapters.guides.costs import MEAL, ROOM, TICKET, dollars, estimated_ticket, price_level
from adapters.guides.nearby import NearbyGuide
from adapters.guides.worldwide import Listings
from adapters.http.errors import TimedOutError
from adapters.http.fetch import Request
from agent.travel.guide import City, Restaurant, Room, Rule, Sight, Stay

CREDIT = "© OpenStreetMap contributors (ODbL)"
SIGHTS_WITHIN, OTHERS_WITHIN = 8000, 3000
"""Metres from the centre."""

Tags = dict[str, str]

# Each kind's room type, the beds in a unit, and its price as a share of an ordinary hotel room's.
_STAYS: dict[str, tuple[Room, int, float]] = {
    "hotel": ("private", 2, 1),
    "motel": ("private", 2, 0.6),
    "guest_house": ("private", 2, 0.7),
    "hostel": ("shared", 1, 0.25),
    "apartment": ("entire", 4, 1.1),
}
_BY_STARS = {"1": 0.5, "2": 0.7, "4": 1.4, "5": 2.4}
_SELECTIONS = (
    ('[tourism~"^(attraction|museum|gallery|viewpoint|zoo|aquarium|theme_park)$"][wikidata]', SIGHTS_WITHIN, 300),
    ('[tourism~"^(attraction|museum|gallery|viewpoint)$"]', OTHERS_WITHIN, 60),
    ('[leisure~"^(park|garden|nature_reserve)$"][wikidata]', SIGHTS_WITHIN, 40),
    ("[amenity=restaurant][cuisine]", OTHERS_WITHIN, 400),
    (f'[tourism~"^({"|".join(_STAYS)})$"]', OTHERS_WITHIN, 200),
)


class OpenStreetMapGuide(NearbyGuide):
    label = "OpenStreetMap"

    def _request(self, north: float, east: float) -> Request:
        selections = "".join(
            f"nwr{tags}[name](around:{metres},{north:.5f},{east:.5f});out tags {most};"
            for tags, metres, most in _SELECTIONS
        )
        query = f"[out:json][timeout:25];{selections}"
        return Request(f"{self._base_url}/api/interpreter", headers=self._headers, form={"data": query})

    def _read(self, body: dict[str, Any], city: City) -> Listings:
        # A query that ran out of time or memory comes back as a success, with this remark and part of the answer.
        if "runtime error" in body.get("remark", ""):
            raise TimedOutError
        found, level = Listings(), price_level(city)
        # There are no ratings, but a well-known place gathers more tags, its names in other languages above all.
        for element in sorted(body["elements"], key=lambda element: -len(element.get("tags", ()))):
            tags: Tags = element.get("tags", {})
            common: dict[str, Any] = {
                "name": text.name(tags.get("name:en") or tags.get("name", "")),
                "link": text.link(tags.get("website", ""))
                or text.link(f"https://www.openstreetmap.org/{element['type']}/{element['id']}"),
                "estimated": True,
                "credit": CREDIT,
            }
            if tags.get("tourism") in _STAYS:
                found.stays.append(_stay(tags, level, common))
            elif tags.get("amenity") == "restaurant":
                cuisines = tuple(word.title() for word in _words(tags, "cuisine"))
                found.restaurants.append(Restaurant(**common, price=dollars(level * MEAL), cuisines=cuisines))
            else:
                kinds = _words(tags, "tourism", "museum", "historic", "leisure", "amenity", "man_made")
                fee = {"yes": dollars(level * TICKET), "no": dollars(0)}.get(tags.get("fee", ""))
                found.sights.append(Sight(**common, price=fee or estimated_ticket(kinds, level), kinds=kinds))
        return Listings(found.stays, _varied(found.restaurants), found.sights)


def _words(tags: Tags, *keys: str) -> tuple[str, ...]:
    values = (text.name(value.replace("_", " ")) for key in keys for value in tags.get(key, "").split(";"))
    return tuple(value for value in values if value not in ("", "yes", "no"))


def _stay(tags: Tags, level: float, common: dict[str, Any]) -> Stay:
    room, sleeps, share = _STAYS[tags["tourism"]]
    answers: dict[Rule, str | None] = {"pets": tags.get("dog") or tags.get("pets"), "smoking": tags.get("smoking")}
    said = {rule: answer for rule, answer in answers.items() if answer}
    return Stay(
        **common,
        price=dollars(level * ROOM * share * _BY_STARS.get(tags.get("stars", "")[:1], 1)),
        room=room,
        sleeps=sleeps,
        forbids=frozenset(rule for rule, answer in said.items() if answer in ("no", "outside")) if said else None,
        unstated=frozenset(get_args(Rule)).difference(said) if said else frozenset(),
    )


def _varied(restaurants: list[Restaurant]) -> list[Restaurant]:
    """The best of each cuisine before the second of any, so that cutting the list short loses few cuisines."""
    seen: Counter[tuple[str, ...]] = Counter()

    def place(restaurant: Restaurant) -> int:
        seen[restaurant.cuisines[:1]] += 1
        return seen[restaurant.cuisines[:1]]

    return sorted(restaurants, key=place)
