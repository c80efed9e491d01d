"""Times flexible searches on the demo fares, and scores the choice of dates: `python -m benchmarks.flexible --help`."""

import statistics
import time
from datetime import date, datetime, timedelta
from random import Random

import typer

from adapters.fares.cached import CachedFares
from adapters.fares.demo import DemoFares
from agent.shopping.shop import shop
from agent.travel.profile import Profile
from agent.travel.search import Codes, Leg, Search
from agent.world.airports import served_airports

NOW = datetime.fromisoformat("2027-03-01T09:00:00-05:00")
DAYS = 30

app = typer.Typer(add_completion=False)


def _months(count: int, stay: tuple[int, int] | None = None, anywhere: bool = False) -> list[Search]:
    chance, searches = Random(0), []
    for _ in range(count):
        origin, destination = (site.code for site in chance.sample(served_airports()[:60], 2))
        to: Codes = () if anywhere else (destination,)
        first = date(2027, chance.randint(4, 11), 1)
        out = Leg(origins=(origin,), destinations=to, date=first, until=first + timedelta(DAYS - 1), stay=stay)
        back = [Leg(origins=to, destinations=(origin,))] if stay else []
        searches.append(Search(legs=(out, *back), returns=bool(stay), anywhere=anywhere))
    return searches


@app.command()
def speed(routes: int = 30) -> None:
    """A month's search on a route not seen before, and the same again from the cache, as a refinement is."""
    kinds = {"one way": _months(routes), "5-7 nights": _months(2 * routes, (5, 7))[routes:]}
    for name, searches in (kinds | {"anywhere": _months(routes, anywhere=True)}).items():
        source, seconds = CachedFares(DemoFares()), []
        for search in searches:
            for _ in range(2):
                start = time.perf_counter()
                shop(search, Profile(), source, NOW)
                seconds.append(1000 * (time.perf_counter() - start))
        first, again = (statistics.median(seconds[at::2]) for at in range(2))
        typer.echo(f"{name:12} median {first:6.0f} ms, again {again:6.0f} ms")


@app.command()
def dates(routes: int = 100, budget: int = 5) -> None:
    """How far the best of a few days is above the month's lowest fare: ours, and evenly spaced days."""
    short, ours, even = DemoFares(), [], []
    short.calls_per_search = budget
    for search in _months(routes):
        whole = shop(search, Profile(), DemoFares(), NOW, lowest=True)
        if whole.coverage and whole.matches:
            lowest, by_day = whole.matches[0].amount, whole.coverage.lowest_by(lambda low: low.days[0].day)
            spaced = [1 + (2 * at + 1) * DAYS // (2 * budget) for at in range(budget)]
            even.append(min(by_day[day].price.amount for day in spaced) / lowest - 1)
            ours.append(shop(search, Profile(), short, NOW, lowest=True).matches[0].amount / lowest - 1)
    for name, excess in (("likeliest first", ours), ("evenly spaced", even)):
        typer.echo(f"{name:16} mean {statistics.mean(excess):.1%} above the lowest ({len(excess)} routes)")


if __name__ == "__main__":
    app()
