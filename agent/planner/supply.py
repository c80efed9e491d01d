"""One message's questions to the guide and the fare source, each asked once and within their limits."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from statistics import median
from typing import TypeVar

from agent.planner.atlas import atlas_of, km_between
from agent.planner.needs import flight_search
from agent.shopping.demands import demands_of, judge
from agent.shopping.market import Market
from agent.shopping.shopper import terms_of
from agent.travel.fares import FareQuery, FareSource
from agent.travel.guide import Allowance, City, Guide, GuideUnavailableError, Listing, Restaurant, Sight, Stay, Visit
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.plan import Trip
from agent.travel.profile import Profile

SHORTEST_FLIGHT_KM = 100
GUIDE_CALLS_AT_ONCE = 4
UNLISTED_STAY = "A place of your choice"
T = TypeVar("T", bound=Listing)


@dataclass(frozen=True, slots=True)
class Listings:
    """What a city has, priced in the plan's currency."""

    stays: Sequence[Stay] = ()
    restaurants: Sequence[Restaurant] = ()
    sights: Sequence[Sight] = ()
    meals: Money | None = None
    """One person's for a day, where there are no restaurants."""

    @property
    def real_stays(self) -> bool:
        return bool(self.stays) and self.stays[0].name != UNLISTED_STAY


class Supply:
    def __init__(self, trip: Trip, profile: Profile, source: FareSource, guide: Guide, now: datetime) -> None:
        self.profile, self.guide, self.now, self.atlas = profile, guide, now, atlas_of(guide)
        self.currency, self.market = profile.currency_for(trip.search), Market(source, now)
        self._trip, self._search = trip, flight_search(trip)
        self._wishes = [profile.in_force(self._search, leg) for leg in range(len(self._search.legs))]
        self.demands = demands_of(self._search, profile)
        self._listings: dict[City, Listings] = {}
        self._failure: str | None = None
        self.grounded = "flight" in trip.avoided and not guide.has_flights
        """Whether fares go unasked, as only a repair could use them."""
        self.unasked = False
        """Whether a limit kept some flight, city or share of the nights from being tried."""

    @property
    def trouble(self) -> str | None:
        """Why a source gave no answer."""
        return str(self.market.failure) if self.market.failure else self._failure

    @property
    def cities_left(self) -> int:
        return self.guide.cities_per_plan - len(self._listings)

    def _ask(self, question: Callable[[Visit], Sequence[T]], visit: Visit) -> Sequence[T]:
        try:
            return question(visit)
        except GuideUnavailableError as failure:
            self._failure = self._failure or str(failure)
            return ()

    def _priced(self, listings: Sequence[T], usual: Money | None = None, *, guess: bool = True) -> list[T]:
        """One without a price gets the usual one, or else the middle of the others', marked as an estimate."""
        prices = [listing.price and listing.price.to(self.currency) for listing in listings]
        if guess and not usual and (known := [price.amount for price in prices if price]):
            usual = Money(round(median(known), 2), self.currency)
        return [
            listing
            if price is listing.price and (price or not usual)
            else replace(listing, price=price or usual, estimated=listing.estimated or (not price and bool(usual)))
            for listing, price in zip(listings, prices, strict=True)
        ]

    def _look_up(self, city: City) -> Listings:
        trip, guide = self._trip, self.guide
        first = max(trip.search.legs[0].date or date.min, self.now.date())
        nights = trip.nights_in(city) or trip.nights or (3, 3)
        last, room = first + timedelta(max(1, nights[0])), None if trip.room == "unshared" else trip.room
        visit = Visit(city, first, last, trip.search.party, self.currency, self.now, room, trip.cuisines)
        flat: Allowance = guide.allowance(city)
        night, meals = (money and money.to(self.currency) for money in (flat.night, flat.meals))
        stays = self._ask(guide.stays, visit)
        if not guide.cities() and not guide.is_demo and (trip.city_count > 1 or trip.search.legs[0].until):
            # Rooms are quoted once for each city, for days that may not be the plan's.
            stays = [replace(stay, estimated=True) for stay in stays]
        if night and not stays:
            stays = [Stay(name=UNLISTED_STAY, price=night, sleeps=1, estimated=flat.estimated)]
        restaurants = self._ask(guide.restaurants, visit)
        for_two = None if any(stay.price for stay in stays) else night and replace(night, amount=night.amount * 2)
        return Listings(
            self._priced(stays, for_two),
            self._priced(restaurants, meals and Money(round(meals.amount / Decimal(3), 2), self.currency)),
            self._priced(self._ask(guide.sights, visit), guess=False),
            None if restaurants else meals,
        )

    def fetch(self, cities: Sequence[City]) -> None:
        """Looks up several cities side by side."""
        with ThreadPoolExecutor(GUIDE_CALLS_AT_ONCE) as pool:
            self._listings.update(zip(cities, pool.map(self._look_up, cities), strict=True))

    def listings(self, city: City) -> Listings:
        if city not in self._listings:
            self._listings[city] = self._look_up(city)
        return self._listings[city]

    def _query(self, origin: City, destination: City, day: date, leg: int) -> FareQuery | None:
        apart = origin.airports and destination.airports and set(origin.airports).isdisjoint(destination.airports)
        if not apart or km_between(origin, destination) < SHORTEST_FLIGHT_KM:
            return None
        party, cabin, terms = self._search.party, self.profile.cabin_for(self._search), terms_of([self._wishes[leg]])
        return FareQuery(origin.airports, destination.airports, day, None, party, cabin, self.currency, terms)

    def ask_ahead(self, flights: Iterable[tuple[City, City, date, int]]) -> None:
        """Asks side by side for the first of these that are new, as many as the source takes at once."""
        market, queries = self.market, (self._query(*each) for each in flights)
        new = [query for query in queries if query and query not in market.answers]
        market.ask(new[: min(market.source.calls_at_once, market.calls_left)])

    def flights(self, origin: City, destination: City, day: date, leg: int) -> Sequence[Offer]:
        """`leg` is one of `flight_search`'s."""
        if self.grounded:
            return ()
        if self.guide.has_flights:
            offers = self.guide.flights(origin, destination, day, self._search.party)
            return [offer for offer in offers if day > self.now.date() or offer.journeys[0].departs > self.now]
        if not (query := self._query(origin, destination, day, leg)):
            return ()
        offers, wishes = self._offers(query), self._wishes[leg]
        is_partial = query in self.market.answers and not self.market.answers[query].complete
        if is_partial and self.demands and all(judge(offer, self.demands, leg).broken for offer in offers):
            return [*offers, *self._offers(replace(query, hints=(wishes.without("max_price", "sort"),)))]
        return offers

    def _offers(self, query: FareQuery) -> list[Offer]:
        if query in self.market.answers or self.market.calls_left:
            return self.market.offers(query)
        self.unasked = True
        return []
