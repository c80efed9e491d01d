"""Turns a search into queries, and their answers into judged offers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from agent.shopping.demands import Judged, demands_of, judge
from agent.shopping.market import Market
from agent.shopping.one_ways import one_ways
from agent.shopping.routes import routes
from agent.shopping.schedules import schedules
from agent.travel.fares import FareQuery, Terms
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters, Search
from agent.travel.survey import Probe, Route

Trips = dict[Probe, list[Judged]]
"""An offer with too few journeys is an outbound whose returns are not known, at the least that they come to."""

MOST_FOR_RETURNS = 20
# Nothing is gained by telling the source these: it either cannot use them or has them in the query's terms.
_NOT_HINTS = (
    *("max_price", "stop_saves", "currency", "sort", "bags", "basic", "refundable", "redeye"),
    *("aircraft", "not_aircraft", "via", "not_via"),
)


@dataclass(frozen=True, slots=True)
class Way:
    """How the source is asked."""

    together: bool
    """For a round-trip fare, and not a ticket for each leg."""
    hinted: bool = False
    plain: bool = False
    """Without the terms that change the price."""


def probes_a_message(search: Search, budget: int) -> int:
    """A round trip keeps part of its budget for the returns."""
    return budget - min(MOST_FOR_RETURNS, budget * 2 // 5) if search.is_round_trip else budget


def digest(values: object) -> str:
    return blake2s(repr(values).encode(), digest_size=8).hexdigest()


class Shopper:
    def __init__(self, search: Search, profile: Profile, market: Market) -> None:
        self.search, self.profile, self.market = search, profile, market
        self.demands = demands_of(search, profile)
        self.filters = [profile.in_force(search, leg) for leg in range(len(search.legs))]
        self.sort = self.filters[0].sort
        self.hints = [each.without(*_NOT_HINTS) for each in self.filters]
        self.way = Way(search.is_round_trip and not any(leg.filters.max_price for leg in search.legs))
        self.room = probes_a_message(search, market.source.calls_per_search)
        self.schedules = schedules(search, market.now.date())
        limit = self.filters[0].max_price
        self.routes = routes(
            search, len(self.schedules), self.room, Money(limit, profile.currency_for(search)) if limit else None
        )

    @property
    def can_narrow(self) -> bool:
        return any(hints != Filters() for hints in self.hints) and not self.market.complete

    @property
    def size(self) -> int:
        return len(self.routes) * len(self.schedules)

    @property
    def basis(self) -> str:
        """The same for two searches that ask the source the same, whatever else they wish."""
        queries = self.queries(Probe(min(self.routes), self.schedules[-1]), self.way)
        legs = [leg.but(filters=Filters()) for leg in self.search.legs]
        return digest((queries, legs, sorted(self.routes)))

    def queries(self, probe: Probe, way: Way) -> list[FareQuery]:
        """One for each ticket."""
        search, legs = self.search, range(len(self.search.legs))
        ends = [probe.route, *(Route(leg.origins, leg.destinations) for leg in search.legs[1:])]
        if search.is_round_trip:
            ends[1] = Route(probe.route.destinations, probe.route.origins)
        return [
            FareQuery(
                *ends[ticket[0]],
                probe.days[ticket[0]],
                probe.days[1] if way.together else None,
                search.party,
                self.profile.cabin_for(search),
                self.profile.currency_for(search),
                Terms() if way.plain else terms_of([self.filters[leg] for leg in ticket]),
                tuple(self.hints[leg] for leg in ticket) if way.hinted else (),
            )
            for ticket in ([tuple(legs)] if way.together else [(leg,) for leg in legs])
        ]

    def judged(self, query: FareQuery) -> list[Judged]:
        return [judge(offer, self.demands) for offer in self.market.offers(query)]

    def glance(self, probes: Iterable[Probe], way: Way, doing: str = "") -> Trips:
        """The first answers for these, less any that the source failed on."""
        tickets = {probe: self.queries(probe, way) for probe in probes}
        self.market.ask((query for queries in tickets.values() for query in queries), doing)
        return {
            probe: one_ways(self.market, queries, self.demands, self.sort)
            for probe, queries in tickets.items()
            if all(query in self.market.answers for query in queries)
        }

    def is_whole(self, each: Judged) -> bool:
        return len(each.offer.journeys) == len(self.search.legs)


def terms_of(wishes: Sequence[Filters]) -> Terms:
    return Terms(
        max(f.bags or 0 for f in wishes), any(f.basic is False for f in wishes), any(f.refundable for f in wishes)
    )
