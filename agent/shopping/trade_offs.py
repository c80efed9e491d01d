"""A stop is taken only where it saves enough, which depends on what else is on sale."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from agent.shopping.demands import Demand, Judged, judge
from agent.shopping.routes import compares
from agent.shopping.shopper import Shopper, Trips
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.search import Codes
from agent.travel.survey import Probe
from agent.wishes.fare import StopSaves


def is_nonstop(offer: Offer, demand: Demand) -> bool:
    return not any(journey.stops for leg, journey in enumerate(offer.journeys) if leg in demand.legs)


def trade_offs(demands: Iterable[Demand]) -> list[Demand]:
    return [demand for demand in demands if isinstance(demand.wish, StopSaves)]


@dataclass
class Nonstops:
    """The lowest fare without a stop to each destination, on any of the days: what a stop has to beat."""

    compared: bool
    measured: dict[Codes, dict[Demand, Demand]] = field(default_factory=dict)

    @classmethod
    def among(cls, shopper: Shopper, trips: Trips) -> Self:
        nonstops = cls(compares(shopper.search))
        for demand in trade_offs(shopper.demands):
            fitting = [(p, e) for p in trips for e in trips[p] if not e.broken and is_nonstop(e.offer, demand)]
            # An outbound alone only sets the mark while no whole trip does.
            fitting.sort(key=lambda pair: (not shopper.is_whole(pair[1]), bool(pair[1].unconfirmed), pair[1].amount))
            for probe, each in fitting:
                marks = nonstops.measured.setdefault(nonstops._place(probe), {})
                if demand not in marks and isinstance(demand.wish, StopSaves):
                    marks[demand] = replace(demand, wish=replace(demand.wish, nonstop=each.offer.price))
        return nonstops

    def _place(self, probe: Probe) -> Codes:
        return probe.route.destinations if self.compared else ()

    def allow(self, probe: Probe, each: Judged) -> bool:
        marks = self.measured.get(self._place(probe))
        return not marks or not judge(each.offer, list(marks.values())).broken

    def saving(self, probe: Probe, offer: Offer) -> tuple[Demand, Money] | None:
        """What an offer's stop saves, if anything, and the wish that asks."""
        for demand, mark in self.measured.get(self._place(probe), {}).items():
            nonstop = (
                isinstance(mark.wish, StopSaves) and mark.wish.nonstop and mark.wish.nonstop.to(offer.price.currency)
            )
            if nonstop and nonstop.amount > offer.price.amount and not is_nonstop(offer, demand):
                return demand, Money(nonstop.amount - offer.price.amount, nonstop.currency)
        return None
