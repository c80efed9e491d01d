"""Times a tick over many watches, ten to a query, while someone chats on the same database.

python -m benchmarks.watch_tick [--watches 10000] [--database URL]
"""

import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter

import typer
from sqlalchemy import Engine

from adapters.guides.demo import DemoGuide
from agent.account import Account, Conversation
from agent.address import Address
from agent.agent import Agent
from agent.exchange import Request
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters
from agent.travel.watch import Threshold, Watch
from agent.understanding.message import Message
from agent.understanding.prompt import Context
from agent.understanding.translator import Translation
from benchmarks.watch_market import Board, ScriptedMarket, Trip, search_for, trips
from bot.ticks import Ticker
from storage.accounts import SqlAccounts, write_account
from storage.database import open_database

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
SHARING, WATCHES_EACH = 10, 4
FLIGHTS = [f"{airline}{number}" for airline in ("AA", "AS", "B6", "DL", "UA") for number in range(1, 7)]
WISHES = (Filters(), Filters(not_airlines=("UA",)), Filters(max_stops=0), Filters(not_aircraft=("boeing",)))


class _SearchAgain:
    """Stands in for the model, whose time benchmarks/speed.py measures."""

    def translate(self, context: Context, message: Message) -> Translation:
        return Translation(" Find")


def _board(trip: Trip, now: datetime) -> Board:
    """After the first day, one trip in ten is cheaper."""
    sale = now >= NOON + timedelta(1) and trip[2].toordinal() % 10 == 0
    return {flight: 400 + 7 * at - 150 * sale for at, flight in enumerate(FLIGHTS)}


def _fill(engine: Engine, count: int) -> None:
    chance = random.Random(1)
    watched = trips(count // SHARING, NOON.date() + timedelta(5), 300, chance) * SHARING
    chance.shuffle(watched)
    thresholds = (Threshold(), Threshold(percent=15), Threshold(below=Money(Decimal(300), "USD")))
    with engine.begin() as connection:
        for at in range(0, len(watched), WATCHES_EACH):
            address = Address(platform="telegram", id=str(at))
            watches = tuple(
                Watch(id=n, search=search_for(trip), threshold=chance.choice(thresholds), address=address, zone="UTC")
                for n, trip in enumerate(watched[at : at + WATCHES_EACH], 1)
            )
            account = Account(profile=Profile(filters=chance.choice(WISHES)), watches=watches)
            write_account(connection, f"telegram:{at}", Account(), account)
        write_account(
            connection, "chatter", Account(), Account(conversation=Conversation(search=search_for(watched[0])))
        )


def _chat(agent: Agent, done: Event) -> list[float]:
    seconds: list[float] = []
    while not (seconds and done.wait(0.25)):
        started = perf_counter()
        if not agent.answer("chatter", Request(NOON, "search again")).reply.cards:
            raise RuntimeError("the chat got no flights")
        seconds.append(perf_counter() - started)
    return seconds


def _tick(engine: Engine, agent: Agent, now: datetime) -> int:
    source, done = ScriptedMarket(_board), Event()
    with ThreadPoolExecutor(1) as pool:
        chatting, started = pool.submit(_chat, agent, done), perf_counter()
        try:
            alerts = Ticker(engine, source).serve(lambda: now, Event())
        finally:
            done.set()
        took, turns = perf_counter() - started, chatting.result()
    print(
        f"{took:6.1f} s, {source.calls:,} provider calls, {alerts:,} alerts; "
        f"{len(turns)} chat turns meanwhile: median {1000 * median(turns):.0f} ms, slowest {1000 * max(turns):.0f} ms"
    )
    return source.calls


def main(watches: int = 10_000, database: str | None = None) -> None:
    """`database` must be an empty one. The provider answers at once, and making its 30 offers counts as our time."""
    with TemporaryDirectory() as folder:
        engine = open_database(database or f"sqlite:///{folder}/tick.db")
        _fill(engine, watches)
        agent = Agent(_SearchAgain(), ScriptedMarket(_board), DemoGuide(), SqlAccounts(engine))
        agent.answer("chatter", Request(NOON, "search again"))
        print(f"{watches:,} watches over {watches // SHARING:,} queries, ticked on two days")
        calls = {_tick(engine, agent, NOON + timedelta(day)) for day in range(2)}
        engine.dispose()
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    sys.exit(calls != {watches // SHARING})


if __name__ == "__main__":
    typer.run(main)
