"""One message's questions to the fare source."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from agent.phrases import counted
from agent.travel.fares import FareQuery, Fares, FareSource, FaresUnavailableError
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.search import Party


@dataclass
class Market:
    source: FareSource
    now: datetime
    asked: int = 0
    failure: FaresUnavailableError | None = None
    """Once the source has failed it is not asked again, and what was found by then is all that there is."""
    complete: bool = True
    unpriced: int = 0
    typical: tuple[Money, Money] | None = None
    notes: dict[str, None] = field(default_factory=dict)

    @property
    def calls_left(self) -> int:
        return 0 if self.failure else self.source.calls_per_search - self.asked

    def _ask(self, query: FareQuery) -> Fares:
        if not self.failure:
            self.asked += 1
            try:
                return self.source.fares(query, self.now)
            except FaresUnavailableError as failure:
                self.failure = failure
        return Fares((), complete=True)

    def offers(self, query: FareQuery) -> list[Offer]:
        """Those for its route and day that have not left yet, in the query's currency where there is a rate."""
        fares, party = self._ask(query), query.party
        if not fares.offers and not fares.complete and party.size > party.adults:
            # Some sources price nothing for a party with children.
            seats = party.adults + party.children
            if (fares := self._ask(replace(query, party=Party(adults=seats)))).offers:
                self.notes[f"There were no fares for children, so these are for {counted(seats, 'adult')}."] = None
        self.complete &= fares.complete
        self.unpriced += fares.unpriced
        if fares.typical and fares.offers and not self.typical:
            currency = fares.offers[0].price.currency
            low, high = (Money(Decimal(bound), currency) for bound in fares.typical)
            self.typical = (low.to(query.currency) or low, high.to(query.currency) or high)
        return [_converted(offer, query.currency) for offer in fares.offers if self._answers(offer, query)]

    def _answers(self, offer: Offer, query: FareQuery) -> bool:
        asked = ((query.origins, query.destinations, query.day), (query.destinations, query.origins, query.return_day))
        return offer.journeys[0].departs > self.now and all(
            journey.origin in origins and journey.destination in destinations and journey.departs.date() == day
            for journey, (origins, destinations, day) in zip(offer.journeys, asked, strict=False)
        )


def _converted(offer: Offer, currency: str) -> Offer:
    if offer.price.currency != currency and (price := offer.price.to(currency)):
        return replace(offer, price=price, converted_from=offer.price)
    return offer
