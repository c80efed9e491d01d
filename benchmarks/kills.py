"""Kills `farebird serve` again and again while people talk to it: `python -m benchmarks.kills --help`."""

import json
import time
from collections import Counter
from random import Random
from typing import Annotated

import typer

from benchmarks.served import served
from bot.serving.progress import SEARCHING
from storage.accounts import SqlAccounts
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer

CITIES = ("Denver", "Miami", "Seattle", "Atlanta", "Dallas", "Phoenix", "Orlando", "Detroit", "Austin", "Nashville")
CODES = ("DEN", "MIA", "SEA", "ATL", "DFW", "PHX", "MCO", "DTW", "AUS", "BNA")
LONGEST_LIFE_SECONDS = 3
FAULTS = ("unanswered", "turns_lost", "turns_repeated", "users_out_of_order")


def _summary(text: str) -> str:
    return next((line for line in text.splitlines() if line.startswith("BOS ")), "")


def drill(messages: int, users: int, kills: int, database: str | None = None, seed: int = 0) -> dict[str, int]:
    """Each of a user's messages names another city, so a reply shows which message it answers."""
    if not users <= messages <= users * len(CITIES):
        raise typer.BadParameter(f"each user sends from 1 to {len(CITIES)} messages")
    chance, counts = Random(seed), Counter(dict.fromkeys(FAULTS, 0))
    with TelegramServer() as telegram, SlackServer() as slack, served([telegram, slack], database) as bot:
        people = {f"user{number}": (telegram, slack)[number % 2] for number in range(users)}
        senders = [list(people)[number % users] for number in range(messages)]
        chance.shuffle(senders)
        asked: dict[str, list[str]] = {name: [] for name in people}
        for life in range(kills + 1):
            for name in senders[life :: kills + 1]:
                asked[name].append(city := CITIES[len(asked[name])])
                people[name].say(name, f"one way from Boston to {city} in 3 weeks")
            if life < kills:
                # Half the kills come while messages are still being received.
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS if life % 2 else 0.1))
                bot.kill()
                bot.start()
        bot.rest()
        for name, server in people.items():
            shown = [message.text for message in server.chats[name]]
            answers = [
                city for text in shown for city, code in zip(CITIES, CODES, strict=True) if code in _summary(text)
            ]
            in_order = list(dict.fromkeys(answers))
            turns = SqlAccounts(bot.engine).load(f"{server.name}:{server.id_of(name)}").conversation.turns
            counts["unanswered"] += len(asked[name]) - len(in_order)
            counts["turns_lost"] += max(0, len(asked[name]) - turns)
            counts["turns_repeated"] += max(0, turns - len(asked[name]))
            counts["users_out_of_order"] += in_order != sorted(in_order, key=CITIES.index)
            counts["replies_sent_twice"] += len(answers) - len(in_order)
            counts["placeholders_left"] += shown.count(SEARCHING)
    return {"messages": messages, "users": users, "kills": kills, **counts}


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
