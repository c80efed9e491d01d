"""Sources that list whole trips for one pair of places, so that one call serves both steps of a round trip."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice, product, zip_longest
from math import prod

from adapters.fares.live import LiveSource
from adapters.http.errors import RejectedError
from agent.travel.fares import FareQuery, Fares, Terms
from agent.travel.offers import Offer
from agent.travel.search import Codes
from agent.world.airports import airports

MOST_PAIRS = 6
MOST_TRIPS = 3000


class WholeTripSource(LiveSource):
    def _ask(self, query: FareQuery, now: datetime) -> Fares:
        pairs = _by_promise(self._places(query.origins), self._places(query.destinations))
        with ThreadPoolExecutor(MOST_PAIRS) as pool:
            calls = {pair: pool.submit(self._trips, query, pair, now) for pair in pairs[:MOST_PAIRS]}
        # A pair with no flights may be answered with an error, which must not cost the others their fares.
        if any(not call.exception() and call.result().offers for call in calls.values()):
            calls = {pair: call for pair, call in calls.items() if not isinstance(call.exception(), RejectedError)}
        lists = [call.result() for call in calls.values()]
        trips = [trip for each in lists for trip in each.offers if _on_route(trip, query)]
        if query.outbound:
            trips = [trip for trip in trips if trip.journeys[0].flights == query.outbound.flights]
        else:
            trips = [replace(trip, journeys=trip.journeys[:1]) for trip in trips]
        # The same flights come once for each brand of fare, and an outbound once for each return.
        best: dict[tuple[str, ...], Offer] = {}
        for trip in sorted(trips, key=lambda trip: (_misses(trip, query.terms), _worth(trip))):
            best.setdefault(trip.flights, trip)
        unpriced = sum(each.unpriced for each in lists)
        unchecked = tuple("-".join(pair) for pair in pairs if pair not in calls)
        cut_short = len(calls) < len(pairs[:MOST_PAIRS])
        return Fares(tuple(best.values()), True, unpriced, unchecked=unchecked, cut_short=cut_short)

    def _trips(self, query: FareQuery, pair: tuple[str, str], now: datetime) -> Fares:
        plain = replace(query, origins=pair[:1], destinations=pair[1:], terms=Terms(), hints=(), outbound=None)

        def ask() -> Fares:
            fares = self._ask_trips(plain, now)
            return replace(fares, offers=tuple(replace(trip, seen=now) for trip in _thinned(fares.offers)))

        return self._cache.answer((self._entry(plain), "trips"), now, ask, self._line.background)

    def _places(self, codes: Codes) -> Codes:
        """What to name in the calls for these airports."""
        return codes

    @abstractmethod
    def _ask_trips(self, query: FareQuery, now: datetime) -> Fares:
        """Every offer with all its journeys, from one origin to one destination."""


def _by_promise(origins: Codes, destinations: Codes) -> list[tuple[str, str]]:
    """Each place's busiest pair, then the other pairs. A code that is no airport's is a whole city's."""
    pairs = [(a, b) for a, b in product(origins, destinations) if a != b]
    pairs.sort(key=lambda pair: -prod(site.rank if (site := airports().get(code)) else 1 for code in pair))
    best = {(end, pair[end]): pair for pair in reversed(pairs) for end in (0, 1)}.values()
    return sorted(pairs, key=lambda pair: pair not in best)


def _on_route(trip: Offer, query: FareQuery) -> bool:
    ends = ((query.origins, query.destinations), (query.destinations, query.origins))
    return all(j.origin in a and j.destination in b for j, (a, b) in zip(trip.journeys, ends, strict=False))


def _misses(trip: Offer, terms: Terms) -> int:
    return sum(
        (
            (trip.bags or 0) < terms.bags,
            terms.no_basic and trip.basic is not False,
            terms.refundable and not trip.refundable,
        )
    )


def _worth(trip: Offer) -> Decimal:
    return (trip.price.to("USD") or trip.price).amount


def _thinned(trips: Iterable[Offer]) -> Iterable[Offer]:
    """Every outbound's cheapest trip, then its second cheapest, and so on while there is room."""
    by_outbound = defaultdict(list)
    for trip in sorted(trips, key=_worth):
        by_outbound[trip.flights[0]].append(trip)
    return islice(filter(None, chain.from_iterable(zip_longest(*by_outbound.values()))), MOST_TRIPS)
