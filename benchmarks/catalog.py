"""Times the loading of a catalog, at several multiples of its size: `python -m benchmarks.catalog --help`."""

import csv
import gc
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from adapters.guides.catalog import CatalogGuide
from adapters.guides.catalog.sheets import sheets
from agent.world.places import gazetteer


def _grow(folder: Path, into: Path, times: int) -> int:
    """Writes the tables again with `times` as many cities, and counts their rows."""
    rows = 0
    for number, sheet in enumerate(sheets(folder)):
        cities = {sheet.places.get(column) for column in ("city", "from", "to")}
        with (into / f"{sheet.table.name}-{number}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(sheet.header)
            for copy in range(times):
                suffix = f" {copy}" if copy else ""
                table.writerows([cell + suffix * (at in cities) for at, cell in enumerate(row)] for row in sheet.rows)
        rows += times * len(sheet.rows)
    return rows


def main(folder: Path, times: Annotated[list[int] | None, typer.Option(help="Default: 1 and 10.")] = None) -> None:
    gazetteer()
    # As at the program's start.
    gc.disable()
    for multiple in times or (1, 10):
        with tempfile.TemporaryDirectory() as grown:
            rows = _grow(folder, Path(grown), multiple)
            started = time.perf_counter()
            CatalogGuide(Path(grown))
            seconds = time.perf_counter() - started
        typer.echo(f"{rows:>9,} rows  {seconds:6.2f} s  {1e6 * seconds / rows:5.1f} µs a row")


if __name__ == "__main__":
    typer.run(main)
