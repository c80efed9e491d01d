"""Files, and the figures behind pictures. `adapters.pictures` draws those."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True, slots=True)
class File:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class PriceChart:
    title: str
    currency: str
    prices: tuple[tuple[datetime, Decimal], ...]
    """Oldest first, in the user's zone."""
    threshold: Decimal | None = None
    typical: tuple[Decimal, Decimal] | None = None
    kind: Literal["chart"] = "chart"


@dataclass(frozen=True, slots=True)
class FareCalendar:
    title: str
    currency: str
    fares: tuple[tuple[date, Decimal | None], ...]
    """The lowest for each day of departure that was checked; None where nothing fits."""
    unchecked: tuple[date, ...] = ()
    kind: Literal["calendar"] = "calendar"


Picture = PriceChart | FareCalendar
