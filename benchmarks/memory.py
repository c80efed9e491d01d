"""The memory of one `farebird serve` and its model over many turns, on Linux: `python -m benchmarks.memory`."""

import json
import re
from pathlib import Path
from random import Random

import typer

from benchmarks.crowd import Crowd
from benchmarks.fleet import fleet

TURNS_EACH, TYPED_EVERY = 40, 20
AT_ONCE = 50
SAMPLES = 10
FLAT = 1.05
COMMANDS = ("/prefs", "/watches", "/help")


def _megabytes(process: int) -> float:
    """With its children."""
    folder = Path(f"/proc/{process}")
    children = " ".join(listed.read_text() for listed in folder.glob("task/*/children")).split()
    own = int(re.findall(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[0]) / 1024
    return own + sum(_megabytes(int(child)) for child in children)


def main(turns: int = 20_000, seed: int = 0) -> None:
    """New users keep coming. One turn in 20 is a typed search; the rest are taps that search again, and commands.

    Fails if the second half adds over 5%.
    """
    chance, taken = Random(seed), 0
    sizes: list[int] = []
    with fleet() as bots:
        # Telegram takes only 30 messages a second.
        crowd = Crowd([bots.telegram, *[bots.slack] * 4], -(-turns // TURNS_EACH))
        for first in range(0, len(crowd.names), AT_ONCE):
            for turn in range(TURNS_EACH):
                for name in crowd.names[first : first + AT_ONCE]:
                    server, taken = crowd.servers[name], taken + 1
                    if not turn % TYPED_EVERY:
                        crowd.search(name, days=chance.randrange(10, 200))
                    elif turn % 2:
                        server.say(name, chance.choice(COMMANDS))
                    else:
                        server.tap(name, next(each for each in server.chats[name] if each.buttons), "Cheapest")
                bots.rest()
                if taken >= (len(sizes) + 1) * turns / SAMPLES:
                    sizes.append(round(_megabytes(bots.workers[0].process.pid)))
        answered = int(bots.workers[0].metric("farebird_turns_total", outcome="answered"))
    typer.echo(json.dumps({"turns": answered, "megabytes_at_each_tenth": sizes}))
    raise typer.Exit(answered != taken or sizes[-1] > FLAT * sizes[SAMPLES // 2 - 1])


if __name__ == "__main__":
    typer.run(main)
