"""How many typed searches a second are answered, by the number of workers: `python -m benchmarks.capacity`."""

import json
import time
from typing import Annotated

import typer

from benchmarks.crowd import FAULTS, Crowd
from benchmarks.fleet import Fleet, fleet
from benchmarks.servers import LlamaServer, postgres, running
from bot.settings import Settings

USERS, WARM_UP = 50, 12


def _measure(setup: str, bots: Fleet, messages: int) -> None:
    """All are sent at once, on Slack, for days that differ, so that each has its own demo fares to make."""
    crowd = Crowd([bots.slack], USERS)
    crowd.search(*crowd.names[:WARM_UP], days=9)
    bots.rest()
    started = time.perf_counter()
    for number in range(messages):
        crowd.search(crowd.names[number % USERS], days=10 + number % 301)
        crowd.await_confirmed(but=10)
    bots.rest()
    rate, counts = messages / (time.perf_counter() - started), crowd.tally(bots.engine)
    typer.echo(json.dumps({"setup": setup, "workers": len(bots.workers), "turns_a_second": round(rate, 1)}))
    if any(counts[fault] for fault in FAULTS):
        raise SystemExit(f"Not all were answered once: {dict(counts)}")


def main(
    messages: int = 150,
    workers: Annotated[int, typer.Option(help="Try each number up to this.")] = 3,
    llama_server: Annotated[bool, typer.Option(help="Also try the most workers on one llama-server.")] = False,
) -> None:
    """Workers on PostgreSQL have a model and one thread each. The gateway, database and Slack share their cores."""
    with fleet() as bots:
        _measure("one process on SQLite", bots, messages)
    for count in range(1, workers + 1):
        with postgres() as server, fleet(["gateway", *["worker"] * count], server.url, threads=1) as bots:
            _measure("PostgreSQL", bots, messages)
    if llama_server:
        with (
            running(LlamaServer(Settings().threads)) as model,
            postgres() as server,
            fleet(["gateway", *["worker"] * workers], server.url, model_url=model.url) as bots,
        ):
            _measure("PostgreSQL and llama-server", bots, messages)


if __name__ == "__main__":
    typer.run(main)
