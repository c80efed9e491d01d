"""Invented stays, restaurants and sights for any city, the same each time."""

from collections.abc import Sequence
from itertools import product
from random import Random

from adapters.guides.costs import MEAL, ROOM, dollars, estimated_ticket, price_level
from adapters.guides.whereabouts import locate
from adapters.guides.worldwide import WorldwideGuide
from agent.travel.guide import City, Restaurant, Room, Rule, Sight, Stay, Visit
from agent.world.places import name_key

CREDIT = "Farebird's demo guide (invented places)"

_COLOURS = ("Amber", "Copper", "Crimson", "Golden", "Indigo", "Ivory", "Jade", "Saffron", "Silver", "Velvet")
_BIRDS = ("Avocet", "Curlew", "Dodo", "Finch", "Heron", "Ibis", "Kestrel", "Lark", "Plover", "Puffin", "Tern", "Wren")
# Each kind's room type, the beds in a unit, and its price as a share of an ordinary hotel room's.
_STAYS: dict[str, tuple[Room, int, float]] = {
    "Hotel": ("private", 2, 1),
    "Apartment": ("entire", 4, 1.1),
    "Inn": ("private", 2, 0.65),
    "Studio": ("entire", 2, 0.8),
    "Hostel": ("shared", 1, 0.25),
    "House": ("entire", 6, 1.7),
}
_FORBIDDEN: dict[Rule, float] = {"smoking": 0.75, "parties": 0.7, "pets": 0.5, "visitors": 0.2, "children": 0.1}
_KITCHENS = {
    "Italian": "Trattoria",
    "Mexican": "Cantina",
    "American": "Diner",
    "Chinese": "Dumpling House",
    "Indian": "Tandoor",
    "French": "Bistro",
    "Japanese": "Izakaya",
    "Mediterranean": "Mezze Bar",
    "Thai": "Noodle Bar",
    "Seafood": "Fish House",
    "Vegetarian": "Green Kitchen",
    "BBQ": "Smokehouse",
    "Greek": "Taverna",
    "Spanish": "Tapas Bar",
    "Cafe": "Cafe",
}
_SIGHTS = (
    *("Art Museum", "Park", "Market", "History Museum", "Botanical Garden", "Tower", "Gallery", "Nature Preserve"),
    *("Science Museum", "Zoo", "Monument", "Aquarium", "Theatre", "Viewpoint"),
)


def _cast(city: City, kinds: Sequence[str], rounds: int) -> list[tuple[str, str, Random]]:
    """Each kind `rounds` times, with a name and dice of its own."""
    site = locate(city)
    seed = f"{site.code if site else name_key(city.name)} {kinds[0]}"
    names = Random(seed).sample([" ".join(words) for words in product(_COLOURS, _BIRDS)], len(kinds) * rounds)
    return [(name, kind, Random(f"{seed} {name}")) for name, kind in zip(names, list(kinds) * rounds, strict=True)]


def _standard(dice: Random) -> tuple[float, float]:
    """A rating, and a share of the usual price that loosely follows it."""
    rating = round(dice.uniform(3.4, 4.9), 1)
    return rating, (rating / 4.1) ** 2.5 * dice.uniform(0.75, 1.25)


class DemoGuide(WorldwideGuide):
    is_demo = True
    cities_per_plan = 12

    def stays(self, visit: Visit) -> Sequence[Stay]:
        level, stays = price_level(visit.city), []
        for number, (name, kind, dice) in enumerate(_cast(visit.city, list(_STAYS), 3)):
            (room, sleeps, share), (rating, dearness) = _STAYS[kind], _standard(dice)
            # The first of each kind is easy-going, so that every city has somewhere for the dog.
            strict = number >= len(_STAYS)
            rules = frozenset(rule for rule, chance in _FORBIDDEN.items() if strict and dice.random() < chance)
            stays.append(
                Stay(
                    name=f"{name} {kind}",
                    price=dollars(level * ROOM * share * dearness),
                    rating=rating,
                    credit=CREDIT,
                    room=room,
                    sleeps=sleeps,
                    minimum_nights=dice.randint(2, 3) if strict and room == "entire" else 1,
                    forbids=rules if strict or room == "entire" else frozenset({"parties"}),
                )
            )
        return stays

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]:
        level, restaurants = price_level(visit.city), []
        for name, cuisine, dice in _cast(visit.city, list(_KITCHENS), 3):
            rating, dearness = _standard(dice)
            price = dollars(level * MEAL * dearness * (0.5 if cuisine == "Cafe" else 1))
            title = f"{name} {_KITCHENS[cuisine]}"
            restaurants.append(Restaurant(name=title, price=price, rating=rating, credit=CREDIT, cuisines=(cuisine,)))
        return restaurants

    def sights(self, visit: Visit) -> Sequence[Sight]:
        level, sights = price_level(visit.city), []
        for name, kind, dice in _cast(visit.city, _SIGHTS, 2):
            rating, dearness = _standard(dice)
            price = estimated_ticket((kind,), level * dearness)
            sights.append(Sight(name=f"{name} {kind}", price=price, rating=rating, credit=CREDIT, kinds=(kind,)))
        return sights
