"""Large inputs, made on the spot: a results page, and the history of a fare."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from random import Random

from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.watch import Price
from agent.world.airports import airports
from tests.fares.google_server import page_of_rows, row_of

_HUBS = ("ORD", "DFW", "ATL", "MSP", "DTW", "CLT")
_AIRLINES = ("AA", "AS", "B6", "DL", "UA", "WN")
# Google's own rows come to about 2.5 KB, mostly in small nested lists that Farebird has no use for.
_UNUSED = [[None, number, ["Wi-Fi for a fee", None, 1], [number, 30]] for number in range(40)]


def _offer(chance: Random, ends: tuple[str, str], day: date, number: int) -> Offer:
    stops = (ends[0], *chance.sample(_HUBS, chance.choice((0, 1, 1, 2))), ends[1])
    airline, segments = chance.choice(_AIRLINES), []
    clock = datetime.combine(day, time(chance.randrange(5, 23), chance.randrange(60)), airports()[ends[0]].zone)
    for origin, destination in pairwise(stops):
        lands = (clock + timedelta(minutes=chance.randrange(90, 240))).astimezone(airports()[destination].zone)
        segments.append(Segment(origin, destination, clock, lands, airline, str(number), "Airbus A321neo"))
        clock = lands + timedelta(minutes=chance.randrange(40, 200))
    return Offer(Money(Decimal(chance.randrange(150, 900)), "USD"), (Journey(tuple(segments)),), "google")


def results_page(ends: tuple[str, str], day: date, offers: int, size: int) -> str:
    """As Google Flights would serve it, with scripts to make up `size` bytes."""
    chance = Random(day.toordinal())
    page: str = page_of_rows([[*row_of(_offer(chance, ends, day, 1 + number)), _UNUSED] for number in range(offers)])
    script = "<script>function a(b){return b&&b.c('é')};</script>"
    return script * ((size - len(page)) // len(script.encode())) + page


def history(checks: int, now: datetime) -> list[Price]:
    """Four checks a day."""
    chance = Random(checks)
    times = (now - timedelta(hours=6 * ago) for ago in range(checks, 0, -1))
    return [Price(seen, Money(Decimal(chance.randrange(200, 400)), "USD")) for seen in times]
