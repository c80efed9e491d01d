"""What the planning benchmarks share: a chat over a catalog, and sentences written from structured queries."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from time import perf_counter
from typing import Any

from adapters.chat.protocol import as_json
from adapters.fares.demo import DemoFares
from adapters.guides.catalog import CatalogGuide
from agent.agent import Agent
from agent.exchange import Request
from agent.phrases import listed
from agent.understanding.message import Message
from agent.understanding.prompt import Context
from agent.understanding.translator import Translation
from grammars.clauses import parse
from storage.accounts import SqlAccounts
from storage.database import open_database
from training.labels import locate, render

Json = dict[str, Any]

ROOMS = {
    "entire room": ("We want an entire place to ourselves.", "Room entire"),
    "private room": ("We want private rooms.", "Room private"),
    "shared room": ("We want a shared room.", "Room shared"),
    "not shared room": ("Our rooms must not be shared.", "Room unshared"),
}
TRANSPORT = {
    "no flight": ("We won't fly.", "Avoid fly"),
    "no self-driving": ("We won't drive ourselves.", "Avoid drive"),
    "flight": ("We only want to travel by plane.", "Go fly"),
}


@dataclass(frozen=True)
class Sentence:
    text: str
    calls: str = ""
    """What a perfect model would make of it."""


Say = Callable[[str, Sentence], Json]
"""Takes a user and a message. The reply has `seconds` added."""


def spelled(day: str) -> str:
    return f"{date.fromisoformat(day):%B} {date.fromisoformat(day).day}"


def _wishes(wished: Json) -> Iterator[tuple[str, str]]:
    if rule := wished.get("house rule"):
        yield f"The stay must allow {rule}.", f"Rule {rule.split()[0]}"
    if room := wished.get("room type"):
        yield ROOMS[room]
    if cuisines := wished.get("cuisine"):
        yield f"We'd like {listed(cuisines)} food.", " ".join(f"Eat {name.lower()}" for name in cuisines)
    if transport := wished.get("transportation"):
        yield TRANSPORT[transport]
    if wished.get("flight rule"):
        yield "Nonstop flights only.", "Stops 0"
    if names := wished.get("airlines"):
        yield f"We only fly {listed(names, 'or')}.", " ".join(f"Only {name.lower()}" for name in names)
    if kinds := wished.get("attraction_category"):
        kinds = [kind.lower() for kind in kinds]
        yield f"We want to see {listed(f'one {kind}' for kind in kinds)}.", " ".join(f"See {kind}" for kind in kinds)


def joined(parts: Iterable[tuple[str, str]]) -> Sentence:
    """Each part is some words and their calls."""
    return Sentence(*(" ".join(filter(None, column)) for column in zip(*parts, strict=True)))


def request(query: Json) -> Sentence:
    """A structured query of either data set, in our own words."""
    count, where, people = query["visiting_city_number"], query["dest"], query["people_number"]
    if isinstance(where, list) and count > 1:
        goal = f"{listed(where)} in any order", " ".join(f"Visit {city.lower()}" for city in where) + " Order any"
    elif count > 1:
        goal = f"{count} cities in {where}", f"Cities {count} To {where.lower()}"
    else:
        goal = (city := where[0] if isinstance(where, list) else where), f"To {city.lower()}"
    first, last = spelled(query["date"][0]), spelled(query["date"][-1])
    parts = [
        (f"Plan a trip from {query['org']} to", f"Plan From {query['org'].lower()}"),
        goal,
        (f"for {people} {'adult' if people == 1 else 'adults'},", f"Adults {people}"),
        (f"from {first} to {last},", f"On {first.lower()} Back {last.lower()}"),
        (f"with a budget of ${query['budget']:,}.", f"Under ${query['budget']:,}"),
        *_wishes(query["local_constraint"]),
    ]
    return joined(parts)


class _Script:
    line = ""

    def translate(self, context: Context, message: Message) -> Translation:
        return Translation(self.line)


@contextmanager
def _program(catalog: Path, database: str, now: str) -> Iterator[Say]:
    program = str(Path(sys.executable).with_name("farebird"))
    command = [program, "chat", "--json", "--demo", "--catalog", str(catalog), "--database", database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def say(user: str, sentence: Sentence) -> Json:
            print(json.dumps({"user": user, "text": sentence.text, "now": now}), file=process.stdin, flush=True)
            if not (process.stdout and (line := process.stdout.readline())):
                raise RuntimeError("farebird ended")
            return dict(json.loads(line))

        yield say


@contextmanager
def _scripted(catalog: Path, database: str, now: str) -> Iterator[Say]:
    script = _Script()
    agent = Agent(script, DemoFares(), CatalogGuide(catalog), SqlAccounts(open_database(database)))

    def say(user: str, sentence: Sentence) -> Json:
        script.line = render(locate("any", sentence.text, parse(sentence.calls)))[1]
        return as_json(agent.answer(user, Request(datetime.fromisoformat(now), sentence.text)))

    yield say


@contextmanager
def chatting(catalog: Path, now: str, *, scripted: bool) -> Iterator[Say]:
    """Through `farebird chat --json`, or else with each sentence's own calls in place of the model."""
    with (
        tempfile.TemporaryDirectory() as folder,
        (_scripted if scripted else _program)(catalog, f"sqlite:///{folder}/db", now) as say,
    ):

        def timed(user: str, sentence: Sentence) -> Json:
            start = perf_counter()
            return say(user, sentence) | {"seconds": perf_counter() - start}

        say("warm-up", Sentence("hello", "Say hello"))
        yield timed
