"""The passenger airlines that people name, with their alliances, hubs and fleets."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import cast

from agent.travel.search import Alliance


@dataclass(frozen=True, slots=True)
class Airline:
    code: str
    name: str
    aliases: tuple[str, ...]
    """What else people type for it, in lower-case ASCII."""
    alliance: Alliance | None
    country: str
    low_cost: bool
    hubs: tuple[str, ...]
    """Airport codes, the main one first."""
    fleet: tuple[str, ...]
    """Keys of `aircraft()`."""


@cache
def airlines() -> Mapping[str, Airline]:
    """By IATA code, biggest first."""
    table = (files("agent.world") / "tables" / "airlines.csv").read_text(encoding="utf-8")
    return {
        row["code"]: Airline(
            code=row["code"],
            name=row["name"],
            aliases=tuple(filter(None, row["aliases"].split("|"))),
            alliance=cast(Alliance, row["alliance"]) or None,
            country=row["country"],
            low_cost=row["low_cost"] == "1",
            hubs=tuple(row["hubs"].split()),
            fleet=tuple(row["fleet"].split()),
        )
        for row in csv.DictReader(table.splitlines())
    }
