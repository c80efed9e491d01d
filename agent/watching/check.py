"""Looks up the lowest fare that a watch could alert on."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from agent.phrases import listed
from agent.shopping.demands import Judged
from agent.shopping.shop import shop
from agent.travel.fares import BudgetSpentError, FareQuery, Fares, FareSource, FaresUnavailableError
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.watching.history import trip_of
from agent.watching.relay import Relay
from agent.watching.timing import origin_zone

SAMPLED = "This search is too wide to check in full, so other dates or places may be cheaper still."


@dataclass(frozen=True, slots=True)
class Finding:
    trip: str
    best: Judged | None = None
    """None with no failure means that there are flights, and none fits."""
    failure: str | None = None
    """Why the lowest fare is not known. Any `best` is then a real fare, but there may be a lower one."""
    outage: bool = False
    """Whether the failure is the source's, so that asking again soon may help."""
    spent: bool = False
    """Whether the source was not asked, for lack of budget."""
    typical: tuple[Money, Money] | None = None
    notes: list[str] = field(default_factory=list)


class _Sieve(Relay):
    """Lets through only what can be bought and is being watched, and notes how the source did."""

    def __init__(self, source: FareSource, flights: tuple[str, ...]) -> None:
        super().__init__(source)
        self._flights = set(flights)
        self.failure: str | None = None
        self.any_offer = self.any_invented = False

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
            self.failure = str(failure).partition(";")[0]
            raise
        offers = tuple(filter(self._passes, fares.offers))
        self.any_offer |= bool(offers)
        return replace(fares, offers=offers)


def check(search: Search, flights: tuple[str, ...], profile: Profile, source: FareSource, now: datetime) -> Finding:
    trip, sieve = trip_of(search, profile, source.is_demo, flights), _Sieve(source, flights)
    try:
        results = shop(search, profile, sieve, now.astimezone(origin_zone(search)), lowest=True)
    except FaresUnavailableError as failure:
        return Finding(
            trip, failure=sieve.failure or str(failure), outage=True, spent=isinstance(failure, BudgetSpentError)
        )
    if confirmed := [each for each in results.matches if not each.unconfirmed]:
        # An amount that could not be converted cannot be ranked against those that could.
        best = next((e for e in confirmed if e.offer.price.currency == profile.currency_for(search)), confirmed[0])
        notes = [*results.notes, *[SAMPLED] * bool(results.unchecked and not results.cut_short)]
        return Finding(trip, best, sieve.failure, typical=results.typical, notes=notes)
    if sieve.failure:
        return Finding(trip, failure=sieve.failure, outage=True)
    if results.matches:
        doubted = results.matches[0].unconfirmed
        # This may be read in a group, where the profile is not shown.
        wishes = {"your profile" if d.source == "profile" else f'"{d.wish.words()}"' for d in doubted}
        return Finding(trip, failure=f"the source can't confirm that any fare keeps to {listed(sorted(wishes))}")
    if sieve.any_offer:
        return Finding(trip)
    if sieve.any_invented:
        return Finding(trip, failure="the source only gives test fares")
    return Finding(trip, failure=f"the source lists no fare for {'that flight' if flights else 'it'}")
