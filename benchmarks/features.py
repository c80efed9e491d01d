"""Times every feature through every interface, on a small and a large input: `python -m benchmarks.features`.

A figure runs from sending the message to the reply being shown, with the real model, in a process of its own. No two
runs ask for the same fares.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

import typer

from agent.travel.search import Search
from agent.watching.history import trip_of
from benchmarks import inputs
from benchmarks.interfaces import INTERFACES, Interface
from bot.wiring import clock
from storage.accounts import read_account
from storage.prices import add_prices
from tests.fares.server import Server

NOTES = Path(__file__).parents[1] / "tests" / "voice" / "notes"
HOMES = ("Boston", "Seattle", "Atlanta", "Denver", "Miami", "Chicago", "Dallas")
AWAY = ("Phoenix", "Orlando", "Detroit", "Austin", "Nashville", "Tampa", "San Diego", "Las Vegas", "Minneapolis")
ABROAD = ("London", "Tokyo", "Paris", "Madrid", "Seoul")
TOURS = (
    "Rome, Milan and Naples",
    "Lisbon, Madrid and Barcelona",
    "Berlin, Prague and Vienna",
    "Tokyo, Osaka and Seoul",
)
LAUNCHES = {True: "launch and reply, no database", False: "launch and reply"}
INVENTED = "invented"
"""The last thing that a reply with demo fares says."""


@dataclass
class Session:
    """One launch of one interface."""

    interface: Interface
    google: Server
    seconds: dict[str, list[float]]
    numbers: Iterator[int]
    user: str = field(init=False)

    def next_trip(self) -> None:
        """A new user, as each may only send so many messages a minute."""
        self.number = number = next(self.numbers)
        self.user, self.day = f"user{number}", date.today() + timedelta(20 + number * 7 % 290)  # noqa: DTZ011
        self.home, self.away, self.abroad = (names[number % len(names)] for names in (HOMES, AWAY, ABROAD))

    def on(self, later: int = 0) -> str:
        return f"{self.day + timedelta(later):%B %-d}"

    def ask(self, message: str | Path, words: str = INVENTED) -> None:
        self.interface.send(self.user, message)
        self.interface.read(self.user, words)

    @contextmanager
    def timing(self, row: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.seconds[row].append(perf_counter() - started)

    def time(self, row: str, message: str | Path, words: str = INVENTED) -> None:
        with self.timing(row):
            self.ask(message, words)

    @property
    def one_way(self) -> str:
        return f"one way from {self.home} to {self.away} on {self.on()}"


def _search(s: Session, large: bool) -> None:
    family = f"New York to {s.abroad} on {s.on()}, back {s.on(9)}, 2 adults and 2 kids, no red-eyes, one bag each"
    s.time(*(("search, a family's round trip", family) if large else ("search, one way", s.one_way)))


def _calendar(s: Session, large: bool) -> None:
    days = f"in {s.day + timedelta(31):%B}" if large else f"any day between {s.on()} and {s.on(6)}"
    drawn = INVENTED if "pictures" in s.interface.lacks else "calendar.png"
    s.time(f"calendar, a {'month' if large else 'week'}", f"{s.home} to {s.away} one way {days}", drawn)


def _chart(s: Session, large: bool) -> None:
    s.ask(s.one_way)
    checks = 1000 if large else 20
    with s.interface.database() as engine, engine.begin() as connection:
        account = read_account(connection, s.interface.account_of(s.user))
        trip = trip_of(account.conversation.search or Search(), account.profile, demo=True)
        add_prices(connection, [(trip, price, clock() + timedelta(1)) for price in inputs.history(checks, clock())])
    s.time(f"chart, {checks:,} prices", "is this a good price?", "chart.png")


def _voice(s: Session, large: bool) -> None:
    seconds, name = (37, "wedding.ogg") if large else (3, "trip.ogg")
    s.time(f"voice note, {seconds} s", NOTES / name)


def _plan(s: Session, large: bool) -> None:
    days, places = (7, TOURS[s.number % len(TOURS)]) if large else (3, s.away)
    s.time(f"plan, {days} days", f"plan a {days} day trip from {s.home} to {places} starting {s.on()}, under $9000")


def _crowd(s: Session, large: bool) -> None:
    users, size = [], 50 if large else 5
    with s.timing(f"{size} users at once, the last"):
        for _ in range(size):
            s.next_trip()
            s.interface.send(s.user, s.one_way)
            users.append(s.user)
        for user in users:
            s.interface.read(user, INVENTED)


def _page(s: Session, large: bool) -> None:
    offers, megabytes = (2000, 8) if large else (100, 2)
    s.google.script(inputs.results_page(("BOS", "SEA"), s.day, offers, megabytes * 10**6))
    s.time(f"results page, {megabytes} MB", f"one way from Boston to Seattle on {s.on()}", "google")
    s.time(f"filter, {offers:,} offers", "at most one stop, no United, leaving after 9am", "09:00")


@dataclass(frozen=True)
class Feature:
    run: Callable[[Session, bool], None]
    needs: str = ""
    demo: bool = True


FEATURES = {
    "search": Feature(_search),
    "calendar": Feature(_calendar),
    "chart": Feature(_chart, "pictures"),
    "voice": Feature(_voice, "voice"),
    "plan": Feature(_plan),
    "crowd": Feature(_crowd, "users"),
    "page": Feature(_page, demo=False),
}


def _measure(kind: type[Interface], features: Sequence[Feature], runs: int) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = defaultdict(list)
    numbers = count()
    for demo in dict.fromkeys(feature.demo for feature in features):
        with ExitStack() as stack:
            folder, google = Path(stack.enter_context(TemporaryDirectory())), stack.enter_context(Server())
            services = dict.fromkeys(("google_url", "wikivoyage_url", "overpass_url"), google.url)
            interface = kind(stack, folder, demo, google_per_minute=60_000, **services)
            session = Session(interface, google, seconds, numbers)
            session.next_trip()
            with nullcontext() if demo else interface.database(), session.timing(LAUNCHES[demo]):
                interface.launch()
                session.ask("what can you do?", "flights")
            for feature in (each for each in features if each.demo == demo and each.needs not in kind.lacks):
                # A crowd is many runs in itself.
                for large in [False] * runs + [True] * (1 if feature.needs == "users" else runs):
                    session.next_trip()
                    feature.run(session, large)
    return seconds


def _cell(seconds: Sequence[float]) -> str:
    return f"{1000 * median(seconds):,.0f} ({1000 * max(seconds):,.0f})" if seconds else "n/a"


def main(
    runs: int = 3,
    interface: Annotated[list[str] | None, typer.Option(help=f"Only these of {', '.join(INTERFACES)}.")] = None,
    feature: Annotated[list[str] | None, typer.Option(help=f"Only these of {', '.join(FEATURES)}.")] = None,
) -> None:
    """Prints milliseconds: the median, and in brackets the slowest, which is usually a feature's first use."""
    features = [FEATURES[name] for name in feature or FEATURES]
    columns = {name: _measure(INTERFACES[name], features, runs) for name in interface or INTERFACES}
    rows = dict.fromkeys(row for seconds in sorted(columns.values(), key=len, reverse=True) for row in seconds)
    typer.echo(f"| {'':30} |" + "".join(f" {name:>15} |" for name in columns))
    typer.echo(f"| {'-' * 30} |" + f" {'-' * 14}: |" * len(columns))
    for row in rows:
        typer.echo(f"| {row:30} |" + "".join(f" {_cell(seconds[row]):>15} |" for seconds in columns.values()))


if __name__ == "__main__":
    typer.run(main)
