"""Round-trip fares, which take a second query for each outbound flight, so that only promising ones are followed up."""

from collections.abc import Sequence
from dataclasses import replace

from agent.shopping.demands import Demand, Judged, judge
from agent.shopping.market import Market
from agent.shopping.ranking import PAGE, cheapest, ranked
from agent.shopping.repairs import nearest_misses
from agent.travel.fares import FareQuery
from agent.travel.search import Sort

ENOUGH_OUTBOUNDS = 2 * PAGE


def round_trips(
    market: Market, queries: Sequence[FareQuery], demands: Sequence[Demand], sort: Sort | None
) -> list[Judged]:
    outbounds = {}
    for query in queries:
        for offer in market.offers(query):
            each = judge(offer, demands)
            outbounds[id(each)] = (each, query)
    found: list[Judged] = []

    def follow(outbound: Judged) -> bool:
        """Whether it has a return that breaks no wish."""
        if id(outbound) not in outbounds:
            return False
        query = replace(outbounds.pop(id(outbound))[1], outbound=outbound.offer.journeys[0])
        whole = [judge(offer, demands) for offer in market.offers(query)]
        found.extend(whole)
        return any(not each.broken for each in whole)

    everything = [each for each, _ in outbounds.values()]
    fitting = ranked((each for each in everything if not each.broken), sort)
    if fitting and not sort:
        # The cheapest comes first whatever its rank, as a short budget may not reach the end of the page.
        lowest_first = cheapest(fitting)
        fitting.sort(key=lambda each: each is not lowest_first)
    matched = 0
    for tried, outbound in enumerate(fitting):
        if matched >= ENOUGH_OUTBOUNDS or (tried and market.calls_left <= 1):
            break
        matched += follow(outbound)

    if matched:
        # One that only the profile rules out, in case it is much cheaper.
        hidden = [e for e in everything if e.broken and all(demand.source == "profile" for demand in e.broken)]
        lowest = min(each.offer.price.amount for each in found if not each.broken)
        for outbound in ranked(hidden, "price")[: min(1, market.calls_left)]:
            if outbound.offer.price.amount < lowest:
                follow(outbound)
        return found
    misses = nearest_misses(everything, first_leg_only=True)
    for depth in range(PAGE):
        for kind, group in enumerate(misses[:PAGE]):
            if depth < len(group) and (market.calls_left > 0 or (depth == 0 and kind < 2)):
                follow(group[depth])
    return found
