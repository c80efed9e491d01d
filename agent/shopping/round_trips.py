"""Round-trip fares, which take a second query for each outbound flight, so that only promising ones are followed up."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from decimal import Decimal

from agent.shopping.demands import Judged
from agent.shopping.ranking import PAGE, best_of_each, ranked
from agent.shopping.repairs import nearest_misses
from agent.shopping.routes import compares
from agent.shopping.shopper import Shopper, Trips, Way
from agent.shopping.trade_offs import Nonstops, is_nonstop, trade_offs

ENOUGH_OUTBOUNDS = 2 * PAGE


def _cost(each: Judged) -> tuple[bool, Decimal]:
    return bool(each.unconfirmed), each.amount


class Returns:
    """Puts whole trips in the place of outbounds, in `trips`."""

    def __init__(self, shopper: Shopper, trips: Trips, way: Way) -> None:
        self._shopper, self._market, self._trips, self._way = shopper, shopper.market, trips, way
        self._outbounds = [each for offers in trips.values() for each in offers]
        self._probes = {id(each): probe for probe, offers in trips.items() for each in offers}
        self._fitting = [each for each in self._outbounds if not each.broken]
        self._followed: set[int] = set()
        self._matches: list[Judged] = []
        self._matched = 0

    def _follow(self, outbounds: Sequence[Judged]) -> None:
        queries = [
            replace(self._shopper.queries(self._probes[id(each)], self._way)[0], outbound=each.offer.journeys[0])
            for each in outbounds
        ]
        self._market.ask(queries, "return flights")
        for outbound, query in zip(outbounds, queries, strict=True):
            self._followed.add(id(outbound))
            if query in self._market.answers:
                probe, whole = self._probes[id(outbound)], self._shopper.judged(query)
                self._trips[probe] = [*(each for each in self._trips[probe] if each is not outbound), *whole]
                self._matches += [each for each in whole if not each.broken]
                self._matched += any(not each.broken for each in whole)

    def _worth_following(self, outbounds: Sequence[Judged]) -> list[Judged]:
        nonstops = Nonstops.among(self._shopper, self._trips)
        return [e for e in outbounds if id(e) not in self._followed and nonstops.allow(self._probes[id(e)], e)]

    def _place(self, outbound: Judged) -> Hashable:
        return self._probes[id(outbound)].route.destinations if compares(self._shopper.search) else ()

    def _price_nonstops(self) -> None:
        """Whether a stop saves enough can only be told from the whole fare without one."""
        for demand in trade_offs(self._shopper.demands):
            nonstops = [each for each in self._worth_following(self._fitting) if is_nonstop(each.offer, demand)]
            self._follow(best_of_each(nonstops, self._place, "price")[: self._market.calls_left // 2])

    def _queue(self) -> list[Judged]:
        """The best to each place, or on each of the best days, come first, as a short budget may not reach the rest."""
        sort, place = self._shopper.sort, self._place
        key: Callable[[Judged], Hashable] = place if compares(self._shopper.search) else lambda e: self._probes[id(e)]
        fitting = self._worth_following(self._fitting)
        leaders = best_of_each(fitting, key, sort or "price")[: None if key is place else PAGE]
        return list({id(each): each for each in (*leaders, *ranked(fitting, sort))}.values())

    def _undercutting(self) -> list[Judged]:
        """Cheapest first. No return can undercut its outbound's total, so the others cannot give a new lowest."""
        nonstops = Nonstops.among(self._shopper, self._trips)
        whole = (e for p, offers in self._trips.items() for e in offers if self._is_match(e) and nonstops.allow(p, e))
        lowest = min(map(_cost, whole), default=None)
        return sorted((e for e in self._worth_following(self._fitting) if not lowest or _cost(e) < lowest), key=_cost)

    def _is_match(self, each: Judged) -> bool:
        return self._shopper.is_whole(each) and not each.broken

    def find_lowest(self) -> None:
        self._price_nonstops()
        self._settle_lowest(at_once=1)

    def _settle_lowest(self, at_once: int) -> None:
        while (room := max(self._market.calls_left, not self._followed)) and (outbounds := self._undercutting()):
            self._follow(outbounds[: min(room, at_once)])

    def find_best(self) -> None:
        self._price_nonstops()
        hidden = ranked((each for each in self._outbounds if each.hidden_by_profile), "price")[:1]
        enough = max(ENOUGH_OUTBOUNDS, len({probe.route.destinations for probe in self._trips}))
        queue = self._queue()
        while (queue := self._worth_following(queue)) and self._matched < enough:
            room = max(self._market.calls_left - len(hidden), not self._followed)
            if room <= 0:
                break
            self._follow(queue[: min(room, enough - self._matched)])
        if not self._matches:
            self._follow_misses()
            return
        if hidden and self._market.calls_left and hidden[0].amount < min(each.amount for each in self._matches):
            self._follow(hidden)
        self._settle_lowest(at_once=PAGE)

    def _follow_misses(self) -> None:
        misses = nearest_misses(self._outbounds, first_leg_only=True)[:PAGE]
        in_turn = [group[depth] for depth in range(PAGE) for group in misses if depth < len(group)]
        self._follow(in_turn[: max(self._market.calls_left, min(2, len(misses)))])
