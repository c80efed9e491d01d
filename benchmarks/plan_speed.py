"""Times a plan as its options grow: `python -m benchmarks.plan_speed --help`."""

import csv
import json
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated

import typer

from adapters.guides.catalog.sheets import sheets
from benchmarks.plan_chat import Sentence, chatting, request
from benchmarks.travelplanner import NOW

GROWN = ("stays", "restaurants", "sights", "flights")
CHEAPEST = Sentence(" As cheap as possible.", " Sort price")


def _grow(folder: Path, into: Path, times: int) -> None:
    """Each stay, restaurant, sight and flight gets rivals, with names, prices and ratings of their own."""
    random = Random(times)
    for number, sheet in enumerate(sheets(folder)):
        columns = {at: column for column, at in sheet.places.items()}

        def rival(cell: str, column: str | None, copy: int) -> str:
            if column in ("name", "number"):
                return f"{cell[:3]}{copy}{cell[3:]}"
            if cell and column == "price":
                return str(round(float(cell) * random.uniform(0.7, 1.5)))
            return str(round(random.uniform(2, 5), 1)) if column == "rating" else cell

        with (into / f"{sheet.table.name}-{number}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerows([sheet.header, *sheet.rows])
            for copy in range(1, times if sheet.table.name in GROWN else 1):
                table.writerows([rival(cell, columns.get(at), copy) for at, cell in enumerate(r)] for r in sheet.rows)


def main(
    data: Annotated[Path, typer.Argument(help="The folder with TravelPlanner's queries and database/.")],
    times: Annotated[list[int] | None, typer.Option(help="Multiples of the options. Default: 1 and 10.")] = None,
    labels: Annotated[bool, typer.Option(help="Time the planner alone, from the labels and with no model.")] = False,
    every: Annotated[int, typer.Option(min=1, help="Run only every nth query.")] = 1,
) -> None:
    """From message to plan on the training queries, for a well-rated plan and for the proven cheapest."""
    lines = (data / "train_queries.jsonl").read_text(encoding="utf-8").splitlines()
    sentences = [request(query) if labels else Sentence(query["query"]) for query in map(json.loads, lines[::every])]
    for multiple in times or (1, 10):
        with tempfile.TemporaryDirectory() as grown:
            _grow(data / "database", Path(grown), multiple)
            with chatting(Path(grown), NOW, scripted=labels) as say:
                for goal, more in (("well-rated", Sentence("")), ("cheapest", CHEAPEST)):
                    asked = (Sentence(each.text + more.text, each.calls + more.calls) for each in sentences)
                    replies = [say(f"{goal} {number}", sentence) for number, sentence in enumerate(asked)]
                    seconds, plans = [r["seconds"] for r in replies], sum(bool(r.get("plan")) for r in replies)
                    timing = f"median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
                    print(f"{multiple:3} x options, {goal:10}  {plans}/{len(replies)} plans, {timing}")


if __name__ == "__main__":
    typer.run(main)
