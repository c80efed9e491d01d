"""Asks the sources in their order until one answers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from adapters.fares.live import LiveSource
from adapters.http.errors import BusyError, ServiceError, SpentError
from agent.travel.fares import BudgetSpentError, FareQuery, Fares, FaresUnavailableError

_DAYS_IN_A_WINDOW = 31
_CHECKS_IN_A_BUDGET = 500
_LARGE_BUDGET = 5000


class Lineup:
    is_demo = False
    calls_at_once = 4

    def __init__(self, sources: Sequence[LiveSource], *, patient: bool = False) -> None:
        """A `patient` one gives up where a source is only busy, and saves the next one's budget for real failures."""
        self.name = "+".join(source.name for source in sources)
        self.calls_per_search, self.booking_link = sources[0].calls_per_search, sources[0].booking_link
        self._sources, self._patient = sources, patient
        if patient:
            limits = sources[0].limits
            # Checks that race for a slow source's turns, or a small budget's last calls, would all end half done.
            if limits.interval > 1 or (limits.budget is not None and limits.budget < _LARGE_BUDGET):
                self.calls_at_once = 1
            # With nobody waiting, a large budget can pay for every day of a window.
            affordable = min(_DAYS_IN_A_WINDOW, (limits.budget or 0) // _CHECKS_IN_A_BUDGET)
            self.calls_per_search = max(self.calls_per_search, affordable)

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        first = self._holder(replace(query, outbound=None), now) if query.outbound else None
        first = first or self._holder(query, now)
        failures: list[ServiceError] = []
        for source in sorted(self._sources, key=lambda source: source is not first):
            try:
                fares = source.fares(query, now)
            except ServiceError as failure:
                if self._patient and isinstance(failure, BusyError):
                    raise BudgetSpentError(str(failure)) from None
                failures.append(failure)
                continue
            # A source that does not sell the failed one's outbound cannot say that it has no returns.
            if fares.offers or not (failures and query.outbound):
                return fares
        raise _unavailable(failures)

    def _holder(self, query: FareQuery, now: datetime) -> LiveSource | None:
        """The source whose answer to this query is still fresh."""
        if len(self._sources) == 1:
            return self._sources[0]
        looks = (LiveSource.remembered, LiveSource.stored)
        return next((source for look in looks for source in self._sources if look(source, query, now)), None)


def _unavailable(failures: Sequence[ServiceError]) -> FaresUnavailableError:
    kind = BudgetSpentError if all(isinstance(each, SpentError) for each in failures) else FaresUnavailableError
    *earlier, last = map(str, failures)
    return kind(", and ".join([*(text.partition(";")[0] for text in earlier), last]))
