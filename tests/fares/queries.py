"""Short ways to write a fare query, and a clock that only moves when told to."""

from dataclasses import replace
from datetime import UTC, date, datetime

from agent.travel.fares import FareQuery
from agent.travel.search import Party

NOW = datetime(2027, 1, 4, 13, tzinfo=UTC)
DAY = date(2027, 3, 10)
RETURN_DAY = date(2027, 3, 17)


def query(origins: str = "JFK", destinations: str = "SFO", **changes) -> FareQuery:
    plain = FareQuery(tuple(origins.split()), tuple(destinations.split()), DAY, None, Party(), "economy", "USD")
    return replace(plain, **changes)


class Clock:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.sleeps: list[float] = []

    def __call__(self) -> float:
        return self.seconds

    def sleep(self, seconds: float) -> None:
        self.sleeps.append(seconds)
        self.seconds += seconds
