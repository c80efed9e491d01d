"""Sights, restaurants and stays from the listings in Wikivoyage's articles on a city and its districts."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from adapters.guides import text
from adapters.guides.costs import MEAL, ROOM, TICKET, dollars, estimated_ticket, price_level
from adapters.guides.nearby import NearbyGuide
from adapters.guides.prices import quoted
from adapters.guides.worldwide import Listings
from adapters.http.errors import NoAnswerError, RefusedError
from adapters.http.fetch import Request
from agent.travel.guide import City, Restaurant, Room, Sight, Stay

CREDIT = "Wikivoyage (CC BY-SA 4.0)"
WITHIN = 10_000
"""Metres from the centre, which is the most that the search allows by default."""
MOST_ARTICLES = 6

_TIERS = {"budget": 0.55, "splurge": 2.0}
_CUISINES = re.compile(
    r"\b(American|BBQ|Brazilian|Chinese|Ethiopian|French|German|Greek|Indian|Indonesian|Italian|Japanese|Korean|"
    r"Lebanese|Mediterranean|Mexican|Moroccan|Peruvian|Pizza|Portuguese|Seafood|Spanish|Steak|Sushi|Tapas|Thai|"
    r"Turkish|Vegan|Vegetarian|Vietnamese)\b",
    re.IGNORECASE,
)
_KINDS = re.compile(
    r"\b(aquarium|beach|bridge|castle|cathedral|church|gallery|garden|market|monument|mosque|museum|palace|park|"
    r"square|temple|tower|viewpoint|zoo)(?:e?s)?\b",
    re.IGNORECASE,
)


class _Entry(NamedTuple):
    kind: str
    heading: str
    fields: dict[str, str]
    article: str


def _entries(title: str, wikitext: str) -> Iterator[_Entry]:
    from mwparserfromhell import parse
    from mwparserfromhell.nodes import Heading, Template

    def plain(value: object) -> str:
        priced = re.sub(r"\{\{([A-Z]{3})\|([^{}|]*)\}\}", r"\1 \2", str(value))
        return str(parse(priced).strip_code() if re.search(r"[\[{<'&]", priced) else priced).strip()

    heading = ""
    for node in parse(wikitext, skip_style_tags=True).nodes:
        if isinstance(node, Heading):
            heading = str(node.title).strip().lower()
        elif isinstance(node, Template) and (kind := str(node.name).strip().lower()) in (
            "see",
            "eat",
            "sleep",
            "listing",
        ):
            fields = {str(field.name).strip(): plain(field.value) for field in node.params}
            yield _Entry(fields.get("type", "") if kind == "listing" else kind, heading, fields, title)


def _found(pattern: re.Pattern[str], *texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.title() for word in pattern.findall(" ".join(texts))))


class WikivoyageGuide(NearbyGuide):
    """Its prices are free text of any age, so those too are marked as estimates."""

    label = "Wikivoyage"

    def _request(self, north: float, east: float) -> Request:
        around = {"ggscoord": f"{north:.5f}|{east:.5f}", "ggsradius": str(WITHIN), "ggslimit": str(MOST_ARTICLES)}
        wanted = {"prop": "revisions", "rvprop": "content", "rvslots": "main", "format": "json", "formatversion": "2"}
        parameters = {"action": "query", "generator": "geosearch", **around, **wanted}
        return Request(f"{self._base_url}/w/api.php", parameters, self._headers)

    def _read(self, body: dict[str, Any], city: City) -> Listings:
        if "error" in body:
            raise RefusedError if body["error"]["code"] == "ratelimited" else NoAnswerError
        if not body.keys() & {"query", "batchcomplete"}:
            raise ValueError("not an answer to a query")
        entries = [
            entry
            for page in sorted(body.get("query", {}).get("pages", ()), key=lambda page: page.get("index", 0))
            for revision in page.get("revisions", ())
            for entry in _entries(page["title"], revision["slots"]["main"]["content"])
        ]
        found = Listings()
        # There are no ratings, but the places worth an article or a picture of their own are the better known.
        for entry in sorted(entries, key=lambda e: -sum(bool(e.fields.get(key)) for key in ("wikidata", "image"))):
            self._add(found, entry, city)
        return found

    def _add(self, found: Listings, entry: _Entry, city: City) -> None:
        name, price = text.name(entry.fields.get("name", "")), entry.fields.get("price", "")
        article = f"{self._base_url}/wiki/{quote(entry.article.replace(' ', '_'))}"
        link = text.link(entry.fields.get("url", "")) or article
        common: dict[str, Any] = {"name": name, "link": link, "estimated": True, "credit": CREDIT}
        level, tier = price_level(city), _TIERS.get(entry.heading, 1)
        if entry.kind == "see":
            kinds = _found(_KINDS, name, entry.fields.get("alt", "")) or _found(_KINDS, entry.heading)
            fee = dollars(0) if price.lower().startswith("free") else quoted(price, city, dollars(level * TICKET))
            found.sights.append(Sight(**common, price=fee or estimated_ticket(kinds, level), kinds=kinds))
        elif entry.kind == "eat":
            usual = dollars(level * tier * MEAL)
            cuisines = _found(_CUISINES, name, entry.heading, entry.fields.get("content", "")[:200])
            found.restaurants.append(Restaurant(**common, price=quoted(price, city, usual) or usual, cuisines=cuisines))
        elif entry.kind == "sleep" and "camp" not in f"{name} {entry.heading}".lower():
            dormitory = re.search(r"hostel|backpack|dorm", f"{name} {price}", re.IGNORECASE)
            room: Room = "shared" if dormitory else "entire" if "apartment" in name.lower() else "private"
            usual = dollars(level * ROOM * (0.25 if dormitory else tier))
            rate = quoted(price, city, usual) or usual
            found.stays.append(Stay(**common, price=rate, room=room, sleeps=1 if dormitory else 2))
