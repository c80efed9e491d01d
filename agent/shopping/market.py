"""One message's questions to the fare source."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal

from agent.phrases import counted, listed
from agent.travel.fares import FareQuery, Fares, FareSource, FaresUnavailableError
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer
from agent.travel.search import Codes, Party


@dataclass
class Market:
    source: FareSource
    now: datetime
    progress: Callable[[str], None] = lambda _: None
    failure: FaresUnavailableError | None = None
    """Once the source has failed it is not asked again, and what was found by then is all that there is."""
    answers: dict[FareQuery, Fares] = field(default_factory=dict)
    _as_adults: int = 0

    def __post_init__(self) -> None:
        self._left = self.source.calls_per_search

    def allow(self, calls: int) -> None:
        """Sets the budget for the next stage. Each stage keeps to `calls_left` by itself."""
        self._left = calls

    @property
    def calls_left(self) -> int:
        return 0 if self.failure else max(0, self._left)

    @property
    def complete(self) -> bool:
        return all(fares.complete for fares in self.answers.values())

    @property
    def unpriced(self) -> int:
        return sum(fares.unpriced for fares in self.answers.values())

    @property
    def notes(self) -> list[str]:
        pairs = sorted({pair for fares in self.answers.values() for pair in fares.unchecked})
        notes = [
            self._as_adults
            and f"There were no fares for children, so these are for {counted(self._as_adults, 'adult')}.",
            pairs and f"The source did not check {listed(pairs)}.",
            self.failure and f"I couldn't check everything: {self.failure}.",
        ]
        return [note for note in notes if isinstance(note, str)]

    def _fetch(self, query: FareQuery) -> tuple[Fares | None, int]:
        """The answer, unless the source has failed, and the calls that it took. Runs on any thread."""
        if self.failure:
            return None, 0
        try:
            fares, party = self.source.fares(query, self.now), query.party
            if fares.offers or fares.complete or party.size == party.adults:
                return fares, 1
            # Some sources price nothing for a party with children.
            seats = party.adults + party.children
            if (fares := self.source.fares(replace(query, party=Party(adults=seats)), self.now)).offers:
                self._as_adults = seats
            return fares, 2
        except FaresUnavailableError as failure:
            self.failure = self.failure or failure
            return None, 1

    def ask(self, queries: Iterable[FareQuery], doing: str = "") -> None:
        """Asks the new ones side by side, and keeps the answers in their order, whichever comes first."""
        new = [query for query in dict.fromkeys(queries) if query not in self.answers]
        at_once = min(self.source.calls_at_once, len(new))
        with ThreadPoolExecutor(at_once, "fares") if at_once > 1 else nullcontext() as pool:
            fetched = pool.map(self._fetch, new) if pool else map(self._fetch, new)
            for done, (query, (fares, calls)) in enumerate(zip(new, fetched, strict=True), 1):
                self._left -= calls
                if fares:
                    self.answers[query] = fares
                if fares and doing and len(new) > 1:
                    self.progress(f"Checking {doing}: {done} of {len(new)}")

    def offers(self, query: FareQuery) -> list[Offer]:
        """Those for its route and day that have not left yet, in the query's currency where there is a rate."""
        if query not in self.answers:
            self.ask([query])
        offers = fares.offers if (fares := self.answers.get(query)) else ()
        return [
            _converted(o, query.currency) for o in offers if _answers(o, query) and o.journeys[0].departs > self.now
        ]

    def typical(self, offer: Offer) -> tuple[Money, Money] | None:
        """The source's usual range for this ticket's own route and days."""
        for query, fares in self.answers.items():
            is_whole = len(offer.journeys) == (2 if query.return_day else 1)
            if fares.typical and fares.offers and is_whole and _answers(offer, query):
                low, high = (Money(Decimal(bound), fares.offers[0].price.currency) for bound in fares.typical)
                return low.to(query.currency) or low, high.to(query.currency) or high
        return None


def _answers(offer: Offer, query: FareQuery) -> bool:
    journeys = offer.journeys
    return _flies(journeys[0], query.origins, query.destinations, query.day) and (
        len(journeys) == 1 or _flies(journeys[1], query.destinations, query.origins, query.return_day)
    )


def _flies(journey: Journey, origins: Codes, destinations: Codes, day: date | None) -> bool:
    first, last = journey.segments[0], journey.segments[-1]
    return first.origin in origins and last.destination in destinations and first.departs.date() == day


def _converted(offer: Offer, currency: str) -> Offer:
    if offer.price.currency != currency and (price := offer.price.to(currency)):
        return replace(offer, price=price, converted_from=offer.price)
    return offer
