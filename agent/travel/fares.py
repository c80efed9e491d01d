"""The port to a source of fares."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Protocol

from agent.travel.offers import Journey, Offer
from agent.travel.search import Cabin, Codes, Filters, Party

FRESH_FOR = timedelta(minutes=15)
"""How long an answer is reused, so that asking the same again costs no call."""


class FaresUnavailableError(Exception):
    """The source gave no answer, which is not the same as no flights. The message says why, for the user."""


class BudgetSpentError(FaresUnavailableError):
    """The source was not asked, as its budget or its pace has no room just now. That is no outage: ask again later."""


@dataclass(frozen=True, slots=True)
class Terms:
    """Wishes that change what a fare costs, so that the source has to be told."""

    bags: int = 0
    no_basic: bool = False
    refundable: bool = False


@dataclass(frozen=True, slots=True)
class FareQuery:
    origins: Codes
    destinations: Codes
    day: date
    return_day: date | None
    party: Party
    cabin: Cabin
    currency: str
    terms: Terms = Terms()
    hints: tuple[Filters, ...] = ()
    """Each direction's wishes, or nothing. A source may narrow its list by them; the caller still tests each offer."""
    outbound: Journey | None = None
    """Set on a round trip's second step, which lists the returns that go with this journey."""


@dataclass(frozen=True, slots=True)
class Fares:
    """A source's answer, in whatever currency it used.

    One way, each offer has one journey. On a round trip's first step each has only the outbound journey, at the lowest
    total that any return gives; on the second step each has both journeys, at their total.
    """

    offers: tuple[Offer, ...]
    complete: bool
    """Whether these are all the flights, so that asking again with hints would add nothing."""
    unpriced: int = 0
    """How many flights were left out for having no price."""
    typical: tuple[int, int] | None = None
    """The source's usual range for this query, in the offers' currency."""
    unchecked: tuple[str, ...] = ()
    """Pairs of airports, as `LGA-LCY`, left out by a source that needs a call for each."""
    cut_short: bool = False
    """Whether some of those were asked for and failed."""
    tokens: tuple[tuple[str, str], ...] = ()
    """An outbound's `flights`, and what its source must be told to list the returns."""


class FareSource(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_demo(self) -> bool: ...

    @property
    def calls_per_search(self) -> int:
        """How many queries one message may cost."""

    @property
    def calls_at_once(self) -> int:
        """How many threads can usefully ask at the same time."""

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        """Raises FaresUnavailableError where the source cannot answer."""

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        """Where to buy one ticket: one journey, or a round trip's two."""
