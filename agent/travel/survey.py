"""How far a flexible search has got. It is stored with the conversation, so a rename needs a migration."""

from datetime import date, datetime
from typing import NamedTuple

from agent.travel.money import Money
from agent.travel.search import Codes, Value

Schedule = tuple[date, ...]
"""A day for each leg."""


class Route(NamedTuple):
    origins: Codes
    destinations: Codes


class Probe(NamedTuple):
    """One of the plain searches that a flexible one stands for."""

    route: Route
    """Of the first leg, and so of a round trip's return."""
    days: Schedule


class Check(NamedTuple):
    probe: Probe
    at: datetime
    lowest: Money | None
    """None where nothing fitted."""


class Survey(Value):
    basis: str = ""
    """A digest of all that the source was told, as the checks hold for no other search."""
    wishes: str = ""
    """A digest of the wishes that the lowest fares met."""
    checks: tuple[Check, ...] = ()
