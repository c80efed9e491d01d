"""Short ways to write a fare query and an offer, and a clock that only moves when told to."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from agent.travel.fares import FareQuery
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.search import Party
from agent.world.airports import airports

NOW = datetime(2027, 1, 4, 13, tzinfo=UTC)
DAY = date(2027, 3, 10)
RETURN_DAY = date(2027, 3, 17)


def query(origins: str = "JFK", destinations: str = "SFO", **changes) -> FareQuery:
    plain = FareQuery(tuple(origins.split()), tuple(destinations.split()), DAY, None, Party(), "economy", "USD")
    return replace(plain, **changes)


def offer(price=200, currency="USD", origin="JFK", destination="SFO", departs=NOW, minutes=360, bags=None) -> Offer:
    start = departs.astimezone(airports()[origin].zone)
    end = (departs + timedelta(minutes=minutes)).astimezone(airports()[destination].zone)
    journey = Journey((Segment(origin, destination, start, end, "DL", "405", "Boeing 767", "Delta"),))
    return Offer(Money(Decimal(price), currency), (journey,), "google", bags=bags, seen=NOW)


class Clock:
    def __init__(self) -> None:
        self.seconds = NOW.timestamp()
        self.sleeps: list[float] = []

    def __call__(self) -> float:
        return self.seconds

    def sleep(self, seconds: float) -> None:
        self.sleeps.append(seconds)
        self.seconds += seconds
