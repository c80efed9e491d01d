"""Times a turn with few users in the database and with many: `python -m benchmarks.population`."""

import json
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from random import Random
from statistics import median

import typer
from sqlalchemy import insert, select

from benchmarks.fleet import Fleet, fleet
from benchmarks.servers import postgres
from storage.tables import Table

FEW = 100
BATCH = 1000
NO_SLOWER = 1.15


def _populate(bots: Fleet, users: int) -> None:
    """Each is a copy of one who has searched and made a watch, with a receipt and a scene."""
    slack = bots.slack
    slack.say("first", "one way from Boston to Denver in 60 days")
    bots.rest()
    slack.tap("first", slack.wait("first", "DEN"), "Watch")
    bots.rest()
    with bots.engine.begin() as connection:
        user, watch = (connection.execute(select(Table.metadata.tables[name])).one() for name in ("users", "watches"))
        now = datetime.now(UTC)
        for at in range(0, users - 1, BATCH):
            ids = [f"slack:{slack.id_of(f'user{number}')}" for number in range(at, min(at + BATCH, users - 1))]
            for name, rows in {
                "users": [{**user._asdict(), "id": each} for each in ids],
                "watches": [{**watch._asdict(), "user_id": each, "chat": each} for each in ids],
                "scenes": [{"id": each, "user_id": each, "body": {}, "created": now} for each in ids],
                "receipts": [{"digest": each, "created": now} for each in ids],
            }.items():
                connection.execute(insert(Table.metadata.tables[name]), rows)


def _turn(bots: Fleet, name: str) -> float:
    seen, started = len(bots.slack.chats[name]), time.perf_counter()
    bots.slack.say(name, "/watches")
    bots.slack.wait(name, "Your watches", after=seen)
    seconds = time.perf_counter() - started
    time.sleep(0.02)
    return seconds


def main(users: int = 100_000, turns: int = 300, postgresql: bool = False, seed: int = 0) -> None:
    """From a random user's command to its reply. It needs no model, whose time would hide the database's.

    The two bots take turns, so that both meet the same noise. Fails if the median with many is over 15% slower.
    """
    chance = Random(seed)
    with ExitStack() as stack:
        sized = {}
        for size in (FEW, users):
            sized[size] = stack.enter_context(
                fleet(database=stack.enter_context(postgres()).url if postgresql else None)
            )
            _populate(sized[size], size)
        rounds = [[_turn(sized[size], f"user{chance.randrange(size - 1)}") for size in sized] for _ in range(turns)]
    medians = [round(1000 * median(seconds), 1) for seconds in zip(*rounds, strict=True)]
    typer.echo(json.dumps({"median_milliseconds_by_users": dict(zip(sized, medians, strict=True))}))
    raise typer.Exit(medians[-1] > NO_SLOWER * medians[0])


if __name__ == "__main__":
    typer.run(main)
