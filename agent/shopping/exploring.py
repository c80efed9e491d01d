"""Spends one message's budget on a flexible search, and takes up where earlier messages left off."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from agent.shopping.demands import Judged
from agent.shopping.promise import most_promising
from agent.shopping.ranking import cheapest
from agent.shopping.routes import what_varies
from agent.shopping.shopper import Shopper, Trips, digest
from agent.travel.fares import FRESH_FOR
from agent.travel.money import Money
from agent.travel.survey import Check, Probe, Survey

MOST_CHECKS = 200
"""For one search over all its messages: each of them goes over every fresh answer again."""
REMEMBERED_FOR = timedelta(hours=3)


def lowest_of(offers: Iterable[Judged]) -> Money | None:
    fitting = [each for each in offers if not each.broken]
    return cheapest(fitting).offer.price if fitting else None


def _cheapest_first(checks: Iterable[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: check.lowest.amount if check.lowest else float("inf"))


def _earlier(shopper: Shopper, survey: Survey) -> list[Check]:
    now, days = shopper.market.now, set(shopper.schedules)
    checks = survey.checks if survey.checks and survey.basis == shopper.basis else ()
    return [check for check in checks if check.probe.days in days and abs(now - check.at) < REMEMBERED_FOR]


def _spend(shopper: Shopper, trips: Trips, first: Sequence[Probe], known: Sequence[Check]) -> None:
    """In waves, so that each learns from the last. They follow from the budget alone, and never from timing."""
    market, adults_only = shopper.market, shopper.search.party.size == shopper.search.party.adults
    cost = 1 if shopper.way.together else len(shopper.search.legs)
    doing = what_varies(shopper.routes, shopper.schedules)
    checked = {check.probe: check.lowest for check in known} | {probe: lowest_of(trips[probe]) for probe in trips}
    most = min(shopper.size, len(checked) + shopper.room, MOST_CHECKS)
    # A party with children may take two calls for each query, which only the first wave can tell.
    all_at_once = (most - len(checked)) * cost <= shopper.room and most == shopper.size and adults_only
    market.allow(shopper.room)
    count, first = (
        max(1, shopper.room // cost if all_at_once else (shopper.room // cost + adults_only) // 2),
        list(first),
    )
    while count and (first or len(checked) < most):
        wave, first = first[:count], first[count:]
        checked |= dict.fromkeys(probe for probe in wave if probe not in checked)
        if more := min(count - len(wave), most - len(checked)):
            wave += most_promising(shopper.routes, shopper.schedules, checked, shopper.sort, more)
        before = market.calls_left
        trips |= shopper.glance(wave, shopper.way, doing)
        checked |= {probe: lowest_of(trips[probe]) for probe in wave if probe in trips}
        count = market.calls_left // max(cost, -((market.calls_left - before) // len(wave)))
        doing = f"more {doing.removeprefix('more ')}"


def explore(shopper: Shopper, survey: Survey, further: bool) -> tuple[Trips, list[Check]]:
    """The answers in hand, and the older checks that still count though their answers have expired.

    While earlier answers are fresh, the cache has them and nothing new is asked, unless `further` says so.
    """
    earlier = _earlier(shopper, survey)
    fresh = [check.probe for check in earlier if shopper.market.now - check.at < FRESH_FOR]
    stale = _cheapest_first(check for check in earlier if check.probe not in fresh)
    trips = shopper.glance(fresh, shopper.way)
    older = stale if stale and survey.wishes == digest(shopper.filters) else []
    if further and len(fresh) + len(older) < min(shopper.size, MOST_CHECKS):
        best = [check.probe for check in _cheapest_first(earlier)[:1] if check in older and shopper.room > 1]
        _spend(shopper, trips, best, older)
    elif not fresh or (stale and (further or not older)):
        _spend(shopper, trips, [check.probe for check in stale], ())
        older = []
    return trips, [check for check in older if check.probe not in trips]


def record(shopper: Shopper, trips: Trips, older: Sequence[Check]) -> Survey:
    now = shopper.market.now
    checks = (
        Check(probe, min((each.offer.seen or now for each in offers), default=now), lowest_of(offers))
        for probe, offers in trips.items()
    )
    return Survey(basis=shopper.basis, wishes=digest(shopper.filters), checks=(*checks, *older))
