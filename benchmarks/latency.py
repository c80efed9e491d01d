"""Times acknowledgements under load, and what adapter and queue add to a turn: `python -m benchmarks.latency`."""

import json
import time
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import typer

from agent.agent import Agent
from agent.exchange import Request
from benchmarks.crowd import CITIES
from benchmarks.fleet import Fleet, fleet
from bot.settings import Settings
from bot.sources import build_sources
from bot.wiring import build_agent, clock
from storage.accounts import SqlAccounts
from tests.platforms.driver import ChatServer

TAPS_EACH = 10
GAP_SECONDS = 0.05


def _milliseconds(seconds: Sequence[float]) -> dict[str, float]:
    return {f"p{rank}": round(1000 * float(np.percentile(seconds, rank)), 1) for rank in (50, 90, 99)}


def _added(bot: Fleet, server: ChatServer, agent: Agent, turns: int) -> list[float]:
    """From a tap to its five cards on the screen, less the same turn taken directly. The loopback server counts too."""
    seconds = []
    for number in range(turns):
        name = f"tapper{number // TAPS_EACH}"
        if not number % TAPS_EACH:
            server.say(name, "one way from Boston to Denver in 3 weeks")
            bot.rest()
        results, seen = server.chats[name][0], len(server.chats[name])
        account = SqlAccounts(bot.engine).load(f"{server.name}:{server.id_of(name)}")
        request = Request(clock(), calls=results.buttons["Cheapest"].partition(":")[2], scene=account.conversation)
        agent.respond(account, request)
        time.sleep(GAP_SECONDS)
        started = time.perf_counter()
        server.tap(name, results, "Cheapest")
        server.wait(name, "DEN", after=seen)
        whole = time.perf_counter() - started
        time.sleep(GAP_SECONDS)
        seconds.append(whole - sum(agent.respond(account, request).seconds.values()))
    return seconds


def main(
    turns: int = 200,
    messages: int = 500,
    rate: Annotated[float, typer.Option(help="Messages a second; more than the model can take.")] = 25,
    database: Annotated[str | None, typer.Option(help="An empty database, in place of a temporary SQLite.")] = None,
) -> None:
    """Prints milliseconds."""
    with fleet(database=database) as bot:
        settings, slack = Settings(model_url=None), bot.slack
        agent = build_agent(settings, bot.engine, build_sources(settings, bot.engine, demo=True), demo=True)
        figures: dict[str, object] = {
            f"added_on_{server.name}": _milliseconds(_added(bot, server, agent, turns)) for server in bot.servers
        }
        slack.acknowledgements.clear()
        started = time.perf_counter()
        for number in range(messages):
            city, days = CITIES[number % len(CITIES)], 10 + number // len(CITIES) % 200
            slack.say(f"user{number % 50}", f"one way from Boston to {city} in {days} days")
            time.sleep(1 / rate)
        bot.rest()
        figures["acknowledged_while_busy"] = _milliseconds(slack.acknowledgements)
        figures["turns_a_second"] = round(messages / (time.perf_counter() - started), 1)
    typer.echo(json.dumps(figures))


if __name__ == "__main__":
    typer.run(main)
