"""Finds the offers for a complete search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from agent.account import Choice
from agent.phrases import day, listed
from agent.shopping.demands import Demand, Judged, demands_of, judge
from agent.shopping.market import Market
from agent.shopping.one_ways import one_ways
from agent.shopping.ranking import cheapest, ranked
from agent.shopping.repairs import nearest_misses, repair_for, repairs
from agent.shopping.round_trips import round_trips
from agent.shopping.schedules import Schedule, schedules, spread
from agent.travel.fares import FareQuery, FareSource, Terms
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters, Search
from agent.wishes.fare import StopSaves

MUCH_CHEAPER = Decimal("0.8")
MOST_SCHEDULES_COMBINED = 4
# Nothing is gained by telling the source these: it either cannot use them or has them in the query's terms.
_NOT_HINTS = (
    "max_price",
    "currency",
    "sort",
    "bags",
    "basic",
    "refundable",
    "redeye",
    "aircraft",
    "not_aircraft",
    "via",
    "not_via",
)


@dataclass(frozen=True, slots=True)
class Results:
    matches: list[Judged]
    """Best first."""
    repairs: list[Choice]
    clash: list[Demand]
    """The wishes that the repairs bend."""
    hidden: Choice | None
    """A much cheaper offer that only the profile rules out."""
    typical: tuple[Money, Money] | None
    unpriced: int
    notes: list[str]


class _Shopper:
    def __init__(self, search: Search, profile: Profile, market: Market) -> None:
        self.search, self.profile, self.market = search, profile, market
        self.demands = demands_of(search, profile)
        self.sort = search.filters.sort or profile.standing(search, 0).sort
        self.filters = [
            profile.standing(search, leg).but(**search.said(leg).given()) for leg in range(len(search.legs))
        ]
        self.schedules = schedules(search, market.now.date())
        self.checked: set[Schedule] = set()

    def _query(self, schedule: Schedule, legs: Sequence[int], hinted: bool, plain: bool) -> FareQuery:
        first, wishes = self.search.legs[legs[0]], [self.filters[leg] for leg in legs]
        terms = Terms(
            max(f.bags or 0 for f in wishes), any(f.basic is False for f in wishes), any(f.refundable for f in wishes)
        )
        return FareQuery(
            first.origins,
            first.destinations,
            schedule[legs[0]],
            schedule[legs[1]] if len(legs) > 1 else None,
            self.search.party,
            self.profile.cabin_for(self.search),
            self.profile.currency_for(self.search),
            Terms() if plain else terms,
            tuple(f.without(*_NOT_HINTS) for f in wishes) if hinted else (),
        )

    def _some_schedules(self, count: int) -> list[Schedule]:
        chosen = spread(sorted(self.checked) or self.schedules, count)
        self.checked.update(chosen)
        return chosen

    def _fetch(self, *, together: bool, hinted: bool = False, plain: bool = False) -> list[Judged]:
        budget, legs = self.market.source.calls_per_search, range(len(self.search.legs))
        if together:
            queries = [self._query(days, legs, hinted, plain) for days in self._some_schedules(budget * 2 // 5)]
            return round_trips(self.market, queries, self.demands, self.sort)
        count = budget if len(legs) == 1 else min(budget // len(legs), MOST_SCHEDULES_COMBINED)
        trips = ([self._query(days, [leg], hinted, plain) for leg in legs] for days in self._some_schedules(count))
        return [each for queries in trips for each in one_ways(self.market, queries, self.demands, self.sort)]

    def offers(self) -> list[Judged]:
        """Asks the source again, in other ways, only for as long as nothing meets every wish."""
        together = self.search.is_round_trip and not any(leg.filters.max_price for leg in self.search.legs)
        found = self._fetch(together=together)
        can_narrow = any(f.without(*_NOT_HINTS) != Filters() for f in self.filters)
        if _none_fit(found) and can_narrow and not self.market.complete:
            found += self._fetch(together=together, hinted=True)
        if _none_fit(found) and together:
            found += self._fetch(together=False)
        if _none_fit(found) and any(f.bags or f.basic is False or f.refundable for f in self.filters):
            # These cannot vouch for the terms that they were not priced with, and so only ever serve as repairs.
            terms = frozenset(d for d in self.demands if d.wish.keys[0] in ("bags", "basic", "refundable"))
            plain = self._fetch(together=together, plain=True)
            found += [replace(each, broken=each.broken | (each.unconfirmed & terms)) for each in plain]
        return found

    def unchecked(self) -> str | None:
        if len(self.checked) == len(self.schedules) or not self.checked:
            return None
        days = [" to ".join(day(each) for each in schedule) for schedule in sorted(self.checked)]
        which = listed(days) if len(days) <= 5 else f"{len(days)} sets of dates, spread evenly,"
        return f"I checked {which} out of {len(self.schedules)} possible. Name a day to check it."


def _none_fit(offers: Sequence[Judged]) -> bool:
    return all(each.broken for each in offers)


def _worth_a_stop(matches: list[Judged], demands: Sequence[Demand]) -> list[Judged]:
    for demand in demands:
        nonstops = [each for each in matches if not any(each.offer.journeys[leg].stops for leg in demand.legs)]
        if isinstance(demand.wish, StopSaves) and nonstops:
            measured = replace(demand, wish=replace(demand.wish, nonstop=cheapest(nonstops).offer.price))
            matches = [each for each in matches if not judge(each.offer, [measured]).broken]
    return matches


def _hidden(offers: Sequence[Judged], matches: Sequence[Judged], search: Search, profile: Profile) -> Choice | None:
    hidden = [each for each in offers if each.broken and all(demand.source == "profile" for demand in each.broken)]
    if (
        hidden
        and matches
        and cheapest(hidden).offer.price.amount <= MUCH_CHEAPER * cheapest(matches).offer.price.amount
    ):
        return repair_for(cheapest(hidden), search, profile)
    return None


def shop(search: Search, profile: Profile, source: FareSource, now: datetime) -> Results:
    """Raises FaresUnavailableError where the source failed before it had given a flight that fits."""
    market = Market(source, now)
    shopper = _Shopper(search, profile, market)
    offers = shopper.offers()
    matches = ranked(_worth_a_stop([each for each in offers if not each.broken], shopper.demands), shopper.sort)
    if market.failure and not matches:
        raise market.failure
    cut_short = f"I couldn't check everything: {market.failure}." if market.failure else None
    bent = set() if matches else {demand for group in nearest_misses(offers) for demand in group[0].broken}
    return Results(
        matches,
        [] if matches else repairs(offers, search, profile),
        [demand for demand in shopper.demands if demand in bent],
        _hidden(offers, matches, search, profile),
        market.typical,
        market.unpriced,
        [note for note in (*market.notes, cut_short or shopper.unchecked()) if note],
    )
