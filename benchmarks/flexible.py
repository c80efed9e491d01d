"""Scores the dates that a flexible search checks first, on the demo fares: `python -m benchmarks.flexible`."""

import statistics
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from random import Random

import typer

from adapters.fares.demo import DemoFares
from agent.shopping.shop import shop
from agent.travel.profile import Profile
from agent.travel.search import Leg, Search
from agent.world.airports import served_airports

NOW = datetime.fromisoformat("2027-03-01T09:00:00-05:00")
DAYS = 30


def _months(count: int) -> Iterator[Search]:
    chance = Random(0)
    for _ in range(count):
        origin, destination = (site.code for site in chance.sample(served_airports()[:60], 2))
        first = date(2027, chance.randint(4, 11), 1)
        last = first + timedelta(DAYS - 1)
        yield Search(legs=(Leg(origins=(origin,), destinations=(destination,), date=first, until=last),))


def main(routes: int = 100, budget: int = 5) -> None:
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
    typer.run(main)
