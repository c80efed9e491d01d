"""Finds the offers for a complete search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from agent.account import Choice
from agent.shopping.coverage import Coverage, coverage
from agent.shopping.demands import Demand, Judged
from agent.shopping.exploring import explore, record
from agent.shopping.market import Market
from agent.shopping.ranking import best_of_each, cheapest, ranked
from agent.shopping.repairs import nearest_misses, repair_for
from agent.shopping.round_trips import Returns
from agent.shopping.routes import compares
from agent.shopping.shopper import Shopper, Trips, Way
from agent.shopping.trade_offs import Nonstops
from agent.travel.fares import FareSource
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Codes, Search, Sort
from agent.travel.survey import Survey

MUCH_CHEAPER = Decimal("0.8")
MOST_REPAIRS = 3
MOST_RETRIED = 4


@dataclass(frozen=True, slots=True)
class Results:
    matches: list[Judged] = field(default_factory=list)
    """Best first."""
    fitting: list[Judged] = field(default_factory=list)
    """Those too that a list with one for each destination leaves out."""
    places: dict[str, Codes] = field(default_factory=dict)
    """Where destinations are compared, the one that each airport belongs to."""
    savings: dict[tuple[str, ...], tuple[Demand, Money]] = field(default_factory=dict)
    """By their flights, what the stops of offers save, enough or not, where a wish asks."""
    repairs: list[Choice] = field(default_factory=list)
    clash: list[Demand] = field(default_factory=list)
    """The wishes that the repairs bend."""
    hidden: Choice | None = None
    """A much cheaper offer that only the profile rules out."""
    typical: tuple[Money, Money] | None = None
    """For the cheapest match's route and days."""
    unpriced: int = 0
    notes: list[str] = field(default_factory=list)
    cut_short: bool = False
    """Whether the source failed part of the way through."""
    coverage: Coverage | None = None

    @property
    def unchecked(self) -> int:
        """How many of a flexible search's dates and places were not reached."""
        return self.coverage.unchecked if self.coverage else 0

    def leaders(self, sort: Sort | None) -> list[Judged]:
        """The best to each destination, where they are compared."""
        if not self.places:
            return []
        return best_of_each(self.fitting, lambda e: self.places[e.offer.journeys[0].destination], sort or "price")


def _with_returns(shopper: Shopper, trips: Trips, way: Way, lowest: bool) -> Trips:
    if way.together:
        returns = Returns(shopper, trips, way)
        returns.find_lowest() if lowest else returns.find_best()
    return trips


def _ask_again(shopper: Shopper, trips: Trips, lowest: bool) -> None:
    """In other ways, on the likeliest days, and only for as long as nothing meets every wish."""
    together, market = shopper.way.together, shopper.market
    terms = frozenset(d for d in shopper.demands if d.wish.keys[0] in ("bags", "basic", "refundable"))
    ways = [
        (Way(together, hinted=True), shopper.can_narrow),
        (Way(together=False), together),
        (Way(together, plain=True), bool(terms) and not lowest),
    ]
    for way in (way for way, helps in ways if helps):
        if any(shopper.is_whole(each) and not each.broken for offers in trips.values() for each in offers):
            return
        likeliest = sorted(trips, key=lambda probe: min((e.amount for e in trips[probe]), default=float("inf")))
        probes = likeliest[: max(1, min(MOST_RETRIED, market.calls_left // len(shopper.search.legs)))]
        for probe, offers in _with_returns(shopper, shopper.glance(probes, way), way, lowest).items():
            # Plain fares cannot vouch for the terms that they were not priced with, and so only serve as repairs.
            trips[probe] += [replace(e, broken=e.broken | (e.unconfirmed & terms)) if way.plain else e for e in offers]


def _hidden(shopper: Shopper, offers: Sequence[Judged], fitting: Sequence[Judged]) -> Choice | None:
    hidden = [each for each in offers if each.hidden_by_profile]
    if hidden and cheapest(hidden).amount <= MUCH_CHEAPER * cheapest(fitting).amount:
        return repair_for(cheapest(hidden), shopper.search, shopper.profile)
    return None


def _listed(shopper: Shopper, results: Results, offers: Sequence[Judged]) -> Results:
    if not results.fitting:
        misses = [group[0] for group in nearest_misses(offers)[:MOST_REPAIRS]]
        return replace(
            results,
            repairs=[repair_for(miss, shopper.search, shopper.profile) for miss in misses],
            clash=[demand for demand in shopper.demands if any(demand in miss.broken for miss in misses)],
        )
    others = [] if shopper.search.anywhere else ranked(results.fitting, shopper.sort)
    matches = {each.offer.flights: each for each in (*results.leaders(shopper.sort), *others)}
    return replace(results, matches=list(matches.values()), hidden=_hidden(shopper, offers, results.fitting))


def shop(
    search: Search,
    profile: Profile,
    source: FareSource,
    now: datetime,
    *,
    lowest: bool = False,
    survey: Survey | None = None,
    further: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Results:
    """Raises FaresUnavailableError where the source failed before it had given a flight that fits.

    With `lowest`, only the cheapest match is looked for, and no repairs. `survey` is an earlier answer's, and
    `further` asks for what that left unchecked.
    """
    market = Market(source, now, progress)
    shopper = Shopper(search, profile, market)
    if not shopper.size:
        return Results()
    trips, older = explore(shopper, survey or Survey(), further)
    # Counted as if nothing had been cached, so that going over a search again asks exactly the same.
    calls = len(trips) * (1 if shopper.way.together else len(search.legs))
    market.allow(source.calls_per_search - min(calls, shopper.room))
    _ask_again(shopper, _with_returns(shopper, trips, shopper.way, lowest), lowest)

    nonstops = Nonstops.among(shopper, trips)
    fits = {probe: [e for e in offers if not e.broken and nonstops.allow(probe, e)] for probe, offers in trips.items()}
    whole = [(probe, each) for probe, offers in trips.items() for each in offers if shopper.is_whole(each)]
    fitting = [each for offers in fits.values() for each in offers if shopper.is_whole(each)]
    if market.failure and not fitting:
        raise market.failure
    places = [route.destinations for route in shopper.routes] if compares(search) else []
    results = Results(
        fitting=fitting,
        places={code: codes for codes in places for code in codes},
        savings={e.offer.flights: s for p, e in whole if not e.broken and (s := nonstops.saving(p, e.offer))},
        typical=market.typical(cheapest(fitting).offer) if fitting else None,
        unpriced=market.unpriced,
        notes=market.notes,
        cut_short=bool(market.failure),
        coverage=coverage(shopper, fits, older, record(shopper, fits, older)),
    )
    if lowest:
        return replace(results, matches=ranked(fitting, "price"))
    return _listed(shopper, results, [each for _, each in whole])
