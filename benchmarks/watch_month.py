"""A simulated month of watches, with restarts, kills and provider outages, against an independent reference model.

python -m benchmarks.watch_month [--watches 1000] [--days 30] [--seed 1] [--database URL]
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import accumulate
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import typer
from sqlalchemy import func, select

from agent.account import Account
from agent.address import Address
from agent.travel.fares import FaresUnavailableError
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters
from agent.travel.watch import Start, Threshold, Watch
from agent.watching.history import trip_of
from agent.world.airports import airports
from benchmarks.watch_market import Board, ScriptedMarket, Trip, search_for, trips
from benchmarks.watch_reference import Action, Case, Said, expected
from bot.ticks import Ticker
from storage.accounts import SqlAccounts
from storage.database import open_database
from storage.tables.queues import OutboxRow
from storage.watch_checks import LEASE

# The month in which clocks change, in America and in Europe.
START = datetime(2027, 3, 1, tzinfo=UTC)
ZONES = ("America/New_York", "America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "Australia/Sydney")


class Killed(BaseException):
    """Passes every handler, and so leaves the database as a killed process would."""


def _dollars(amount: int | None) -> Money | None:
    return Money(Decimal(amount), "USD") if amount else None


class Month:
    def __init__(self, watches: int, days: int, seed: int) -> None:
        chance = self.chance = random.Random(seed)
        self.hours = 24 * days
        watched = trips(max(1, watches // 4), START.date() + timedelta(3), 2 * days, chance)
        self.fares = {trip: {flight: self._walk() for flight in ("DL1", "UA2")} for trip in watched}
        self.outages = {trip: self._spells(2, 40) for trip in watched}
        self.blackout, down = self._spells(2, 30), self._spells(days // 6 + 1, 20)
        self.cases = [self._case(f"user{number}", chance.choice(watched)) for number in range(watches)]
        running = [hour for hour in range(self.hours) if hour not in down]
        self.kills = set(chance.sample(running, days))
        # What a killed tick had claimed is free again once its lease has run out.
        self.ticks = {hour: START + timedelta(hours=hour) + LEASE for hour in running}
        self.calls_to_live: int | None = None

    def _walk(self) -> list[int]:
        steps = (self.chance.gauss(0, 14) * (self.chance.random() < 0.2) for _ in range(self.hours))
        return [max(40, round(fare)) for fare in accumulate(steps, initial=self.chance.uniform(200, 500))]

    def _spells(self, count: int, longest: int) -> set[int]:
        starts = self.chance.sample(range(self.hours), count)
        return {start + hour for start in starts for hour in range(self.chance.randint(1, longest))}

    def _case(self, user: str, trip: Trip) -> Case:
        chance = self.chance
        made = chance.choice([hour for hour in range(72) if self._answers(trip, hour)] or [0])
        zones = airports()[trip[0]].zone, ZoneInfo(chance.choice(ZONES))
        case = Case(user, trip, *zones, made, no_united=chance.random() < 0.3)
        first, second = sorted(chance.sample(range(made + 1, self.hours), 2))
        fare = self.fares[trip]["DL1"][made]
        plans: list[dict[int, Action]] = [{first: "pause", second: "resume"}, {first: fare}, {second: "stop"}, {}, {}]
        case = replace(case, actions=chance.choice(plans))
        below, percent = round(fare * chance.uniform(0.7, 1.1)), chance.choice((5, 10, 20))
        return chance.choice((case, replace(case, below=below), replace(case, percent=percent)))

    def _answers(self, trip: Trip, hour: int) -> bool:
        return hour not in self.blackout and hour not in self.outages[trip]

    def lowest(self, case: Case, hour: int) -> int | None:
        fares = [
            walk[hour] for flight, walk in self.fares[case.trip].items() if not (case.no_united and "UA" in flight)
        ]
        return min(fares) if self._answers(case.trip, hour) or hour == case.made else None

    def _board(self, trip: Trip, now: datetime) -> Board:
        hour = (now - START) // timedelta(hours=1)
        if self.calls_to_live is not None:
            self.calls_to_live -= 1
            # It is killed before it records a failure, too: the model could not know the minute of that.
            if self.calls_to_live < 0 or not self._answers(trip, hour):
                raise Killed
        if not self._answers(trip, hour):
            raise FaresUnavailableError("the provider is down")
        return {flight: walk[hour] for flight, walk in self.fares[trip].items()}

    def _acted(self, case: Case, hour: int, account: Account) -> Account:
        if hour == case.made:
            profile = Profile(filters=Filters(not_airlines=("UA",) if case.no_united else None))
            search, seen = search_for(case.trip), START + timedelta(hours=hour)
            watch = Watch(
                id=1,
                search=search,
                threshold=Threshold(below=_dollars(case.below), percent=case.percent),
                address=Address(platform="telegram", id=case.user),
                zone=case.user_zone.key,
                start=Start(trip=trip_of(search, profile, False), seen=seen, fare=_dollars(self.lowest(case, hour))),
            )
            return Account(profile=profile, watches=(watch,))
        if isinstance(action := case.actions[hour], int):
            changes: dict[str, object] = {"threshold": Threshold(below=_dollars(action)), "start": None}
        else:
            changes = {"paused": action == "pause"}
        return account.but(watches=tuple(watch.but(**changes) for watch in account.watches if action != "stop"))

    def _tick(self, ticker: Ticker, hour: int, now: datetime) -> Iterator[Said]:
        for alert in ticker.run(lambda: now, "all"):
            yield hour, alert.user, alert.kind, int(alert.price.amount) if alert.price else None

    def live(self, database: str) -> list[Said]:
        """What the product says."""
        engine, said, acting = open_database(database), list[Said](), defaultdict(list)
        for case in self.cases:
            for hour in (case.made, *case.actions):
                acting[hour].append(case)
        for hour in range(self.hours):
            accounts = SqlAccounts(engine)
            for case in acting[hour]:
                account = accounts.load(case.user)
                accounts.save(case.user, account, self._acted(case, hour, account))
            if hour in self.kills:
                self.calls_to_live = self.chance.randrange(1 + len(self.fares) // 8)
                try:
                    said.extend(self._tick(Ticker(engine, ScriptedMarket(self._board)), hour, self.ticks[hour] - LEASE))
                except Killed:
                    engine.dispose()
                    engine = open_database(database)
                self.calls_to_live = None
            if hour in self.ticks:
                said.extend(self._tick(Ticker(engine, ScriptedMarket(self._board)), hour, self.ticks[hour]))
        with engine.connect() as connection:
            self.in_outbox = connection.scalar(select(func.count()).select_from(OutboxRow))
        engine.dispose()
        return sorted(said, key=lambda each: each[:2])

    def promised(self) -> list[Said]:
        said = (each for case in self.cases for each in expected(case, START, self.ticks, self.hours, self.lowest))
        return sorted(said, key=lambda each: each[:2])


def main(watches: int = 1000, days: int = 30, seed: int = 1, database: str | None = None) -> None:
    """`database` must be an empty one."""
    month = Month(watches, days, seed)
    with TemporaryDirectory() as folder:
        said = Counter(month.live(database or f"sqlite:///{folder}/month.db"))
    promised = Counter(month.promised())
    kinds = Counter(kind for _, _, kind, _ in said.elements())
    print(f"{watches:,} watches, {days} days, {len(month.kills)} kills, {month.hours - len(month.ticks)} hours down")
    print(f"{said.total():,} messages: {dict(kinds)}; the reference model gives {promised.total():,}")
    for label, wrong in (("missing", promised - said), ("unexpected", said - promised)):
        print(f"{label}: {wrong.total()}", *list(wrong)[:5])
    # A drop is two parts: its words and its chart.
    print(f"outbox: {month.in_outbox:,} parts, of {(parts := said.total() + kinds['drop']):,} expected")
    sys.exit(said != promised or month.in_outbox != parts)


if __name__ == "__main__":
    typer.run(main)
