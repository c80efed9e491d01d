"""Looks up the lowest fare that a watch could alert on."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from agent.phrases import listed
from agent.shopping.demands import Judged
from agent.shopping.shop import Results, shop
from agent.travel.fares import BudgetSpentError, FareQuery, Fares, FareSource, FaresUnavailableError
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.watching.history import trip_of, wishes_of
from agent.watching.relay import Relay
from agent.watching.timing import origin_zone

SAMPLED = "This search is too wide to check in full, so other dates or places may be cheaper still."


@dataclass(frozen=True, slots=True)
class Finding:
    trip: str
    wishes: tuple[str, ...] = ()
    best: Judged | None = None
    """None with no failure means that there are flights, and none fits."""
    failure: str | None = None
    """Why the lowest fare is not known. Any `best` is then a real fare, but there may be a lower one."""
    outage: bool = False
    """Whether the failure is the source's, so that asking again soon may help."""
    spent: bool = False
    """Whether the failure is for lack of budget."""
    answered: bool = False
    """Whether the source answered any of its queries."""
    typical: tuple[Money, Money] | None = None
    notes: list[str] = field(default_factory=list)


class _Sieve(Relay):
    """Lets through only what can be bought and is being watched, and notes how the source did."""

    def __init__(self, source: FareSource, flights: tuple[str, ...]) -> None:
        super().__init__(source)
        self._flights = set(flights)
        self.failure: str | None = None
        self.spent = self.answered = self.any_offer = self.any_invented = False

    def _passes(self, offer: Offer) -> bool:
        if offer.invented and not self.is_demo:
            self.any_invented = True
            return False
        return not self._flights or self._flights.issuperset(offer.flights)

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        try:
            fares = self.source.fares(query, now)
        except FaresUnavailableError as failure:
            # The rest says when to try again, which a watch sees to itself.
            self.failure, self.spent = str(failure).partition(";")[0], isinstance(failure, BudgetSpentError)
            raise
        self.answered = True
        if fares.cut_short:
            self.failure = "the source gives no answer for some of its airports"
        offers = tuple(filter(self._passes, fares.offers))
        self.any_offer |= bool(offers)
        return replace(fares, offers=offers)


def _failure(sieve: _Sieve, matches: list[Judged], flights: tuple[str, ...]) -> str | None:
    """Why a source that answered gave no fare to go by."""
    if matches:
        # This may be read in a group, where the profile is not shown.
        wishes = {"your profile" if d.source == "profile" else f'"{d.wish.words()}"' for d in matches[0].unconfirmed}
        return f"the source can't confirm that any fare keeps to {listed(sorted(wishes))}"
    if sieve.any_offer:
        return None
    if sieve.any_invented:
        return "the source only gives test fares"
    return f"the source lists no fare for {'that flight' if flights else 'it'}"


def check(search: Search, flights: tuple[str, ...], profile: Profile, source: FareSource, now: datetime) -> Finding:
    sieve, results = _Sieve(source, flights), Results()
    with suppress(FaresUnavailableError):  # The sieve has noted it.
        results = shop(search, profile, sieve, now.astimezone(origin_zone(search)), lowest=True)
    trip, wishes = trip_of(search, profile, source.is_demo, flights), wishes_of(search, profile)
    finding = Finding(trip, wishes, failure=sieve.failure, spent=sieve.spent, answered=sieve.answered)
    if confirmed := [each for each in results.matches if not each.unconfirmed]:
        # An amount that could not be converted cannot be ranked against those that could.
        best = next((e for e in confirmed if e.offer.price.currency == profile.currency_for(search)), confirmed[0])
        notes = [*results.notes, *[SAMPLED] * bool(results.unchecked and not results.cut_short)]
        return replace(finding, best=best, typical=results.typical, notes=notes)
    if sieve.failure:
        return replace(finding, outage=True)
    return replace(finding, failure=_failure(sieve, results.matches, flights))
