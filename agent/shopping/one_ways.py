"""Trips put together from a one-way ticket for each leg."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from agent.shopping.demands import Demand, Judged, judge
from agent.shopping.market import Market
from agent.shopping.ranking import PAGE, ranked
from agent.travel.fares import FareQuery
from agent.travel.money import Money
from agent.travel.offers import Offer, minutes_between
from agent.travel.search import Sort

TURNAROUND_MINUTES = 60
KINDS_OF_MISS = 8


def _promising(offers: Sequence[Judged], sort: Sort | None) -> list[Judged]:
    """The few worth combining: the best that fit, the day's first and last, and the cheapest of each kind of miss."""
    groups = defaultdict(list)
    for each in offers:
        groups[each.broken].append(each)
    kept = []
    for broken in sorted(groups, key=len)[: KINDS_OF_MISS + 1]:
        orders: dict[Sort | None, int] = (
            {"price": 2} if broken else {"price": PAGE, "arrival": 2, "latest": 2, sort: 2 * PAGE}
        )
        kept += [each for order, count in orders.items() for each in ranked(groups[broken], order)[:count]]
    return list({id(each): each for each in kept}.values())


def joined(first: Offer, second: Offer) -> Offer | None:
    price = second.price.to(first.price.currency)
    if not price or minutes_between(first.journeys[-1].arrives, second.journeys[0].departs) < TURNAROUND_MINUTES:
        return None
    bags, basic, refundable = zip(*((o.bags, o.basic, o.refundable) for o in (first, second)), strict=True)
    return replace(
        first,
        price=Money(first.price.amount + price.amount, price.currency),
        journeys=first.journeys + second.journeys,
        leg_prices=(*(first.leg_prices or (first.price,)), price),
        seen=min(filter(None, (first.seen, second.seen)), default=None),
        source=first.source if second.source in first.source.split(" + ") else f"{first.source} + {second.source}",
        invented=first.invented or second.invented,
        bags=None if None in bags else min(bags),
        basic=True if True in basic else None if None in basic else False,
        refundable=False if False in refundable else None if None in refundable else True,
    )


def one_ways(
    market: Market, queries: Sequence[FareQuery], demands: Sequence[Demand], sort: Sort | None
) -> list[Judged]:
    trips = [judge(offer, demands) for offer in market.offers(queries[0])]
    for leg, query in enumerate(queries[1:], 1):
        if not trips:
            break
        onward = _promising([judge(offer, demands, leg) for offer in market.offers(query)], sort)
        pairs = (joined(trip.offer, each.offer) for trip in _promising(trips, sort) for each in onward)
        trips = [judge(offer, demands) for offer in pairs if offer]
    return trips
