"""Everything that a plan could be made of, each with its cost, its regret, and the wishes that it breaks or meets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from math import ceil
from statistics import median
from typing import Any

from agent.planner import needs
from agent.planner.frame import HOME, LEEWAY, LONG_TOUR, Frame, Move, Stop
from agent.planner.needs import Need, Needs
from agent.planner.supply import Listings, Supply
from agent.planner.taste import BREACH, DORMITORY, DOUBT, STAR, UNRATED, Taste, identity
from agent.shopping.demands import judge
from agent.travel.guide import City, Listing, Restaurant, Road, Sight, Stay
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.plan import CHECK_IN, DAYBREAK, DEAD_OF_NIGHT, HOURS, WAY_IN, Mode, Slot, Trip
from agent.wishes.fare import StopSaves

SETTING_OFF, LAST_ARRIVAL = 9 * 60, 23 * 60 + 59
"""A road journey starts at the first, or as much earlier as it takes to end by the second."""
UNTIMED_ROAD = 8 * 60
NOTHING: Needs = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    what: Any
    cost: int
    """In cents, for the party."""
    regret: float = 0
    breaks: Needs = NOTHING
    meets: Needs = NOTHING

    def weight(self, care: float) -> float:
        """`care` is how much regret counts beside money."""
        return self.cost + care * self.regret


@dataclass(frozen=True, slots=True)
class Way:
    """A flight or a road, timed as `Travel` is."""

    by: Offer | Road
    mode: Mode
    leaves: int
    arrives: int
    lag: int = 0

    @property
    def is_late(self) -> bool:
        """Whether it lands after midnight, in the first night of the stay."""
        return self.arrives - self.lag * 24 * 60 >= 24 * 60

    @property
    def is_early(self) -> bool:
        return self.leaves < HOURS["morning"][0]

    def before(self) -> list[Slot]:
        return [slot for slot, (_, end) in HOURS.items() if end <= self.leaves - CHECK_IN * (self.mode == "flight")]

    def after(self) -> list[Slot]:
        # By the local clocks a flight west may land before it left.
        free = max(self.arrives, self.leaves) - self.lag * 24 * 60 + WAY_IN * (self.mode == "flight")
        return [slot for slot, (start, _) in HOURS.items() if start >= free]


def cents(money: Money | None) -> int:
    return round(money.amount * 100) if money else 0


def amount(cost: int) -> Decimal:
    return Decimal(cost) / 100


def _clock(moment: datetime, day: date) -> int:
    return max(0, (moment.date() - day).days * 24 * 60 + moment.hour * 60 + moment.minute)


class Problem:
    """Options are worked out when first asked for, as most of a big frame is never reached."""

    def __init__(self, trip: Trip, frame: Frame, supply: Supply, taste: Taste) -> None:
        self.trip, self.frame, self.supply, self.taste, self.demands = trip, frame, supply, taste, supply.demands
        self.needs = needs.needs_of(trip, supply.demands)
        party = trip.search.party
        self.people, self._seats = party.adults + party.children, party.size
        self._named = {each.city for each in trip.destinations}
        self._inside = set(supply.atlas.within(trip.region)) if trip.region else set()
        self._night_ends = DEAD_OF_NIGHT if trip.counts_nights or trip.travel_only else DAYBREAK
        self._even = (trip.nights[0] if trip.nights else 0) / max(1, frame.count)
        self._ways_on, self._roads, self.stop = cache(self._ways), cache(self._by_road), cache(self._stop)
        self.stays, self.restaurants, self.sights = cache(self._stays), cache(self._restaurants), cache(self._sights)
        self._is_listed = cache(self._anyone_lists)

    def city(self, number: int) -> City:
        city = self.trip.origin if number == HOME else self.frame.cities[number]
        assert city  # noqa: S101 (only a complete trip is planned)
        return city

    def rank(self, need: Need) -> int:
        """The lower, the easier to give up."""
        return self.needs.index(need) if need in self.needs else -1

    def _listings(self, city: int) -> Listings:
        return Listings() if self.trip.travel_only else self.supply.listings(self.city(city))

    def _option(self, part: str, place: str, thing: Any, cost: int, own: float, breaks: Needs = NOTHING) -> Option:  # noqa: ANN401
        own += sum(DOUBT if need is needs.CONFIRMED else BREACH for need in breaks) * self.taste.hour
        name = identity(thing.by if isinstance(thing, Way) else thing)
        return Option(thing, cost, self.taste.regret(part, place, name, cost, own), breaks)

    def _way(self, origin: int, destination: int, way: Way, cost: int, hours: float, broken: Needs = NOTHING) -> Option:
        hours *= 20 if self.trip.search.filters.sort == "duration" else 1
        hours += 3 * (way.leaves < 6 * 60) + 6 * (way.arrives >= 24 * 60) + 6 * way.lag
        broken |= {needs.TRANSPORT} if way.mode in self.trip.avoided else NOTHING
        place = f"{self.city(origin).name} to {self.city(destination).name}"
        return self._option("transport", place, way, cost, hours * self.taste.hour, broken)

    def _by_road(self, origin: int, destination: int) -> list[Option]:
        options = []
        for road in self.supply.guide.roads(self.city(origin), self.city(destination)):
            if price := road.price.to(self.supply.currency):
                minutes = road.minutes or UNTIMED_ROAD
                leaves = max(0, min(SETTING_OFF, LAST_ARRIVAL - minutes))
                way = Way(road, road.mode, leaves, min(leaves + minutes, LAST_ARRIVAL))
                # Hours on the road wear more the longer the day.
                hours = minutes / 60 + max(0, minutes / 60 - 8) * 3
                cost = cents(price) * ceil(self._seats / road.seats)
                options.append(self._way(origin, destination, way, cost, hours))
        return options

    def flight_for(self, move: Move) -> tuple[City, City, date, int]:
        """As `Supply.flights` takes it."""
        leg = 0 if move.origin == HOME else 2 if move.destination == HOME else 1
        return self.city(move.origin), self.city(move.destination), date.fromordinal(move.day), leg

    def ways(self, move: Move) -> list[Option]:
        return self._ways_on(Move(0, move.origin, move.destination, move.day))

    def _ways(self, move: Move) -> list[Option]:
        origin, destination, day, leg = self.flight_for(move)
        offers, options = self.supply.flights(origin, destination, day, leg), self._roads(move.origin, move.destination)
        judged = [judge(offer, self.demands, leg) for offer in offers]
        direct = [each.offer.price for each in judged if not each.broken and not each.offer.stops]
        nonstop = min(direct, key=lambda price: price.amount, default=None)
        savings = {d: StopSaves(d.wish.money, nonstop) for d in self.demands if isinstance(d.wish, StopSaves)}
        for each in judged:
            offer, journey = each.offer, each.offer.journeys[0]
            if price := offer.price.to(self.supply.currency):
                dear = [d for d, wish in savings.items() if leg in d.legs and wish.test(offer, [0]) is False]
                broken = frozenset(Need("flight", demand) for demand in (*each.broken, *dear))
                leaves, arrives = _clock(journey.departs, day), _clock(journey.arrives, day)
                way = Way(offer, "flight", leaves, arrives, max(0, (arrives - self._night_ends - 1) // (24 * 60)))
                hours = 2 + journey.minutes / 60 + journey.stops + 10 * len(each.unconfirmed)
                # So that a repair bends a wish no further than it must.
                hours += sum(demand.wish.bend(offer, [0]).size for demand in each.broken) / 5
                options = [*options, self._way(move.origin, move.destination, way, cents(price), hours, broken)]
        if move.origin == HOME and (moving := self.taste.starting(day)):
            options = [replace(option, regret=option.regret + moving) for option in options]
        return options

    def _rated(self, listings: Sequence[Listing], costs: Sequence[int]) -> list[float]:
        """Regrets for stars short of five. The source's order breaks ties."""
        usual = max(median(costs), self.taste.hour / 2) if costs else 0
        regrets, seen = [], ""
        for place, listing in enumerate(listings):
            # Looking up a name that is part of an earlier one finds the wrong place first.
            mistakable = DOUBT * self.taste.hour * (listing.name in seen)
            short = 5 - (listing.rating or UNRATED) + place / len(listings) / 20
            short += DORMITORY * (isinstance(listing, Stay) and listing.room == "shared")
            regrets.append((short + short**2 / 2) * STAR * usual + mistakable)
            seen += f"\n{listing.name}"
        return regrets

    def _stays(self, city: int) -> list[Option]:
        """For one night."""
        stays, options = self._listings(city).stays, []
        costs = [cents(stay.price) * ceil(self.people / (stay.sleeps or 2)) for stay in stays]
        for stay, cost, own in zip(stays, costs, self._rated(stays, costs), strict=True):
            verdicts = needs.stay_verdicts(stay, self.trip).items()
            broken = frozenset(needs.CONFIRMED if met is None else need for need, met in verdicts if not met)
            options.append(self._option("hotel", self.city(city).name, stay, cost, own, broken))
        return options

    def _to_visit(
        self, part: str, city: int, listings: Sequence[Restaurant | Sight], wanted: list[Need]
    ) -> list[Option]:
        costs, options = [cents(listing.price) * self.people for listing in listings], []
        for listing, cost, own in zip(listings, costs, self._rated(listings, costs), strict=True):
            met = frozenset(need for need in wanted if needs.satisfies(listing, str(need.value)))
            exact = any(needs.stems(str(n.value)) == needs.stems(label) for n in met for label in needs.labels(listing))
            own += self.taste.hour * (0 if exact or not wanted else 1 if met else 0.1)
            options.append(replace(self._option(part, self.city(city).name, listing, cost, own), meets=met))
        return options

    def _restaurants(self, city: int) -> list[Option]:
        """A chain's branches count as one restaurant, so that no meal is a repeat: "Subway" after "Subway Express"."""
        distinct, seen = [], ""
        for restaurant in self._listings(city).restaurants:
            if restaurant.name not in seen or not re.search(rf"(?<!\w){re.escape(restaurant.name)}(?!\w)", seen):
                distinct.append(restaurant)
            seen += f"\n{restaurant.name}"
        return self._to_visit("food", city, distinct, [need for need in self.needs if need.kind == "cuisine"])

    def _sights(self, city: int) -> list[Option]:
        distinct = list({sight.name: sight for sight in reversed(self._listings(city).sights)}.values())[::-1]
        return self._to_visit("sights", city, distinct, [need for need in self.needs if need.kind == "sights"])

    def _anyone_lists(self, kind: str) -> bool:
        return any(getattr(self._listings(city), kind) for city in range(len(self.frame.cities)))

    def stays_for(self, stop: Stop) -> list[Option]:
        if self.trip.travel_only:
            return [Option(None, 0)]
        stays: list[Option] = self.stays(stop.city)
        return [
            Option(each.what, each.cost * stop.nights, each.regret * stop.nights, each.breaks)
            for each in stays
            if stop.nights >= (each.what.minimum_nights or 1)
        ]

    def to_fill(self, stop: Stop) -> tuple[int, int]:
        """How many meals and sights its full days take, as far as the city has them."""
        full = stop.nights - 1
        return min(3 * full, len(self.restaurants(stop.city))), min(full, len(self.sights(stop.city)))

    def allowance(self, city: int) -> int:
        """The party's flat cost of a day's meals."""
        return cents(self._listings(city).meals) * self.people

    def _stop(self, stop: Stop) -> Option | None:
        """Being there, apart from bed and board. None where a city that nobody named cannot fill the days."""
        city, full, (meals, sights) = self.city(stop.city), stop.nights - 1, self.to_fill(stop)
        lacks = {"restaurants": meals < 3 * full, "sights": sights < full}
        lacks["real_stays"] = not self._listings(stop.city).real_stays
        if city not in self._named and any(lacking and self._is_listed(kind) for kind, lacking in lacks.items()):
            return None
        is_uneven = self._even and abs(stop.nights - self._even) > LEEWAY and not self.trip.counts_nights
        if self.frame.count >= LONG_TOUR and is_uneven:
            self.supply.unasked = True
            return None
        least, most = self.trip.nights_in(city) or (stop.nights, stop.nights)
        strays = self.trip.region and city not in self._inside and city not in self._named
        broken = frozenset([*[needs.NIGHTS] * (not least <= stop.nights <= most), *[needs.REGION] * bool(strays)])
        regret = self.taste.stopping(city, stop.city, stop.nights, self._even or (least + most) / 2)
        days = stop.nights + (stop.number == self.frame.count - 1)
        met = frozenset([Need("destination", city)] if city in self._named else [])
        regret += len(broken) * BREACH * self.taste.hour
        return Option(stop, self.allowance(stop.city) * days, regret, broken, met)
