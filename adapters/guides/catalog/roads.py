"""Reads a table of roads."""

from decimal import Decimal
from typing import Literal, NamedTuple

from adapters.guides.catalog import words
from adapters.guides.catalog.numbers import DEFAULT_CURRENCY, Numbers
from adapters.guides.catalog.sheets import Sheet
from adapters.guides.catalog.times import durations
from adapters.guides.roads import DAY, KM_PER_HOUR, SEATS
from agent.travel.guide import Road
from agent.travel.money import Money

PER_KM = {"drive": 0.05, "taxi": 1.0}
"""Dollars, for a row with no price: fuel for one's own car, and a taxi's fare."""


class RoadRow(NamedTuple):
    mode: Literal["drive", "taxi"] | None
    price: Money | None
    seats: int | None
    minutes: int | None
    km: float | None

    def roads(self) -> list[Road]:
        """A row with no mode can be driven, at its price, or ridden by taxi."""
        if (self.minutes or 60 * (self.km or 0) / KM_PER_HOUR) >= DAY:
            return []
        found = []
        for mode in (self.mode,) if self.mode else SEATS:
            price = self.price if mode == (self.mode or "drive") else None
            guess = Money(Decimal(int(self.km * PER_KM[mode])), DEFAULT_CURRENCY) if self.km else None
            if cost := price or guess:
                found.append(Road(mode, cost, self.seats or SEATS[mode], self.minutes, self.km, estimated=not price))
        return found


def read_roads(sheet: Sheet) -> list[RoadRow]:
    numbers = Numbers(sheet)
    terms = sheet.column("mode", words.mode), numbers.prices("price"), numbers.counts("seats", least=1)
    return list(map(RoadRow, *terms, durations(sheet), numbers.kilometres()))
