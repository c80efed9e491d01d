"""Kills `farebird serve` again and again while people talk to it: `python -m benchmarks.kills --help`."""

import json
import time
from random import Random
from typing import Annotated

import typer

from benchmarks.crowd import FAULTS, Crowd
from benchmarks.fleet import fleet
from bot.serving.gateway import BURST
from tests.platforms.slack_server import SlackServer

LONGEST_LIFE_SECONDS = 3


def drill(messages: int, users: int, kills: int, database: str | None = None, seed: int = 0) -> dict[str, int]:
    if not users <= messages <= users * BURST:
        raise typer.BadParameter(f"each user sends from 1 to {BURST} messages")
    chance = Random(seed)
    with fleet(database=database, slack=SlackServer()) as bot:
        crowd = Crowd(bot.servers, users)
        senders = [crowd.names[number % users] for number in range(messages)]
        chance.shuffle(senders)
        for life in range(kills + 1):
            crowd.search(*senders[life :: kills + 1])
            if life < kills:
                # Half the kills come while messages are still being received.
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS if life % 2 else 0.1))
                bot.kill()
                bot.start()
        bot.rest()
        return {"users": users, "kills": kills, **crowd.tally(bot.engine)}


def main(
    messages: int = 500,
    users: int = 50,
    kills: int = 20,
    database: Annotated[str | None, typer.Option(help="An empty database, in place of a temporary SQLite.")] = None,
    seed: int = 0,
) -> None:
    """Fails if a message is lost, applied twice or answered out of order."""
    counts = drill(messages, users, kills, database, seed)
    typer.echo(json.dumps(counts))
    raise typer.Exit(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    typer.run(main)
