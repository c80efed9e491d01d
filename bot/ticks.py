"""One tick: checks the watches that are due, and records each price together with its alert."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from threading import Event
from uuid import uuid4

from sqlalchemy import Engine

from agent.travel.fares import FareSource
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.watching.alerts import Alert, alert_for
from agent.watching.check import Finding, check
from agent.watching.outcome import Due, Outcome, settle
from agent.watching.relay import SharedCalls
from agent.watching.rules import Verdict
from agent.watching.timing import route_of
from storage.database import reading
from storage.outbox import enqueue
from storage.prices import prune_prices, read_prices
from storage.watch_checks import Scope, claim, due_routes, record

TICK_SECONDS = 60
ROUTES_AT_ONCE = 16
WATCHES_AT_ONCE = 200
"""Few enough that a chat does not notice a batch's transactions."""
BATCH_TIME = timedelta(minutes=2)
"""After this a batch commits what it has and puts back the rest, so that a slow source leaves no alert to go stale."""

Clock = Callable[[], datetime]

log = logging.getLogger(__name__)


def _settle_route(
    source: FareSource, clock: Clock, began: datetime, stopping: Event, until: datetime, dues: Sequence[Due]
) -> list[Outcome]:
    @cache
    def find(search: Search, flights: tuple[str, ...], profile: Profile) -> Finding:
        return check(search, flights, profile, source, clock())

    def look(due: Due) -> Finding:
        try:
            return find(due.watch.search, due.watch.threshold.flights, due.profile.but(home=(), zone=None))
        except Exception:
            log.exception("A watch's check failed")
            return Finding("", failure="something went wrong on our side")

    def outcome(due: Due) -> Outcome:
        now = clock()
        put_back = stopping.is_set() or now > until
        return Outcome(due, Verdict(due.standing), now, began) if put_back else settle(due, look, now)

    return list(map(outcome, dues))


class Ticker:
    def __init__(self, engine: Engine, source: FareSource) -> None:
        self._engine, self._source = engine, source

    def serve(self, clock: Clock, stopping: Event) -> int:
        """For the watches that were made in a chat. Returns the number of messages put in the outbox."""
        return sum(1 for _ in self.run(clock, "chats", stopping))

    def run(self, clock: Clock, scope: Scope, stopping: Event | None = None) -> Iterator[Alert]:
        """Yields alerts once they are committed. One with an address is in the outbox; the rest are the caller's."""
        began, stopping = clock(), stopping or Event()
        with reading(self._engine) as connection:
            routes = due_routes(connection, scope, began)
        if not routes:
            return
        settle_route = partial(_settle_route, SharedCalls(self._source, clock), clock, began, stopping)
        with ThreadPoolExecutor(self._source.calls_at_once, "watches") as pool:
            for at in range(0, len(routes), ROUTES_AT_ONCE):
                some = routes[at : at + ROUTES_AT_ONCE]
                while not stopping.is_set():
                    lease = uuid4().hex
                    with self._engine.begin() as connection:
                        claimed = claim(connection, scope, some, began, lease, clock(), WATCHES_AT_ONCE)
                    if claimed is None:
                        break
                    by_route: dict[str, list[Due]] = {route: [] for route in some}
                    for due in claimed:
                        by_route.setdefault(route_of(due.watch.search), []).append(due)
                    settled = pool.map(partial(settle_route, clock() + BATCH_TIME), by_route.values())
                    yield from self._commit(some, lease, [outcome for route in settled for outcome in route])
        with self._engine.begin() as connection:
            # A tick at a date that has yet to come must not cost other watches their history.
            prune_prices(connection, min(began, datetime.now(UTC)))

    def _commit(self, routes: Sequence[str], lease: str, outcomes: Sequence[Outcome]) -> list[Alert]:
        with reading(self._engine) as connection:
            history = cache(partial(read_prices, connection))
            worded = {
                id(each): alert_for(each, kind, history(each.verdict.standing.trip), self._source)
                for each in outcomes
                if (kind := each.verdict.kind)
            }
        with self._engine.begin() as connection:
            alerts = [worded[id(each)] for each in record(connection, routes, lease, outcomes) if each.verdict.kind]
            for alert in alerts:
                if alert.watch.address:
                    enqueue(connection, alert.user, alert.watch.address, alert.reply)
        return alerts
