"""The fare of particular flights now, for a fraction of what the whole search would cost."""

from dataclasses import replace
from datetime import datetime

from agent.shopping.demands import Judged, judge
from agent.shopping.market import Market
from agent.shopping.one_ways import joined
from agent.shopping.ranking import cheapest
from agent.shopping.routes import routes
from agent.shopping.schedules import schedules
from agent.shopping.shopper import Shopper, Way, probes_a_message
from agent.travel.fares import FareQuery, FareSource
from agent.travel.offers import Offer
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.survey import Probe, Route


def pinned(search: Search, offer: Offer, source: FareSource, now: datetime | None = None) -> Search:
    """The plain search that found this offer: its own days, and the airports that were asked about with its own."""
    out = offer.journeys[0]
    dates = len(schedules(search, (now or offer.seen or out.departs).date()))
    asked = routes(search, dates, probes_a_message(search, source.calls_per_search))
    holding = (route for route in asked if out.origin in route.origins and out.destination in route.destinations)
    origins, destinations = next(holding, Route((out.origin,), (out.destination,)))
    if search.is_round_trip:
        search = search.with_leg(1, origins=destinations, destinations=origins)
    search = search.with_leg(0, origins=origins, destinations=destinations).but(anywhere=False)
    for leg, journey in enumerate(offer.journeys):
        search = search.with_leg(leg, date=journey.departs.date(), until=None, weekdays=(), stay=None)
    return search


def _ticket(market: Market, query: FareQuery, flights: tuple[str, ...]) -> list[Offer]:
    offers = [offer for offer in market.offers(query) if offer.flights[0] == flights[0]]
    if offers and query.return_day:
        offers = market.offers(replace(query, outbound=offers[0].journeys[0]))
    return sorted((offer for offer in offers if offer.flights == flights), key=lambda offer: offer.price.amount)


def _offers(shopper: Shopper, flights: tuple[str, ...], way: Way) -> list[Offer]:
    leg = shopper.search.legs[0]
    queries = shopper.queries(Probe(Route(leg.origins, leg.destinations), shopper.schedules[0]), way)
    if len(queries) == 1:
        return _ticket(shopper.market, queries[0], flights)
    shopper.market.ask(queries)
    trips, *onward = (_ticket(shopper.market, query, (own,)) for query, own in zip(queries, flights, strict=True))
    for offers in onward:
        trips = [trip for first in trips for second in offers if (trip := joined(first, second))]
    return trips


def fare_of(
    flights: tuple[str, ...],
    search: Search,
    profile: Profile,
    source: FareSource,
    now: datetime,
    separately: bool = False,
) -> Judged | None:
    """None where they are no longer sold. `search` is pinned to them. Raises FaresUnavailableError."""
    shopper = Shopper(search, profile, Market(source, now))
    if not shopper.schedules:
        return None
    together = shopper.way.together and not separately
    offers = _offers(shopper, flights, Way(together))
    if not offers and shopper.can_narrow:
        offers = _offers(shopper, flights, Way(together, hinted=True))
    if not offers and shopper.market.failure:
        raise shopper.market.failure
    found = [judge(offer, shopper.demands) for offer in offers]
    return cheapest([each for each in found if not each.broken] or found) if found else None
