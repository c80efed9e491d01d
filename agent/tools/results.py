"""Looks up the search's fares and puts them in the reply: the list, more of it, one flight, or repairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.phrases import listed
from agent.replies.cards import Card, card, details
from agent.shopping.demands import Judged, demands_of, judge
from agent.shopping.ranking import PAGE, cheapest, fastest
from agent.shopping.shop import Results, shop
from agent.tools.filters import as_list, name_in
from agent.tools.turn import Turn
from agent.travel.fares import FareSource, FaresUnavailableError
from agent.travel.offers import Offer
from agent.travel.search import Search
from agent.understanding.calls import Call
from agent.world.aircraft import is_a

MOST_SHOWN = 50
ON_SALE_DAYS = 330


@dataclass
class Listing:
    """The part of a reply that is about flights."""

    turn: Turn
    search: Search
    source: FareSource
    shown: tuple[Offer, ...]
    """Every offer that has a number, from earlier replies too."""
    cards: list[Card] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    results: Results | None = None
    looked: bool = False

    def _card(self, number: int, judged: Judged, marks: list[str]) -> Card:
        offer, profile = judged.offer, self.turn.profile
        tickets = [(journey,) for journey in offer.journeys] if offer.leg_prices else [offer.journeys]
        cabin, currency = profile.cabin_for(self.search), profile.currency_for(self.search)
        links = tuple(self.source.booking_link(ticket, self.search.party, cabin, currency) for ticket in tickets)
        return card(number, judged, marks, links)

    def look_up(self) -> Results | None:
        """The source is asked at most once a turn, even where it fails."""
        if not self.looked:
            self.looked = True
            try:
                self.results = shop(self.search, self.turn.profile, self.source, self.turn.now)
            except FaresUnavailableError as failure:
                self.turn.say(f'I couldn\'t check fares: {failure}. Your search is saved; say "search again".')
        return self.results

    def next_page(self) -> None:
        if len(self.shown) >= MOST_SHOWN:
            self.remarks.append(f"I list {MOST_SHOWN} at most. Add a wish to see different flights.")
        elif results := self.look_up():
            if results.matches:
                self._list(results)
            else:
                self._explain(results)
            self.remarks += results.notes

    def _list(self, results: Results) -> None:
        seen = {offer.flights for offer in self.shown}
        rest = [each for each in results.matches if each.offer.flights not in seen]
        best = (
            {"cheapest": cheapest(results.matches), "fastest": fastest(results.matches)}
            if len(results.matches) > 1
            else {}
        )
        for number, each in enumerate(rest[:PAGE], len(self.shown) + 1):
            self.cards.append(self._card(number, each, [mark for mark, holder in best.items() if holder is each]))
        if results.hidden and not self.shown:
            offer = results.hidden.text[0].lower() + results.hidden.text[1:]
            self.remarks.append(f'Your profile hides a much cheaper flight. Say "yes" to {offer}.')
            self.turn.choices = [results.hidden]
        self.shown += tuple(each.offer for each in rest[:PAGE])
        if self.cards:
            more = ', or "more" for others' * (len(rest) > PAGE)
            self.remarks.append(f'Say "details of {self.cards[0].number}" for the flights and a booking link{more}.')
        else:
            self.remarks.append("That's all I found. Loosen a wish or try another day to see others.")

    def _explain(self, results: Results) -> None:
        first = self.search.legs[0].date
        if results.repairs:
            wishes = list(dict.fromkeys(demand.wish.words() for demand in results.clash))
            clash = listed(f'"{wish}"' for wish in wishes) + " together" * (len(wishes) > 1)
            self.remarks.append(f"Nothing fits {clash}. What would work:")
            self.turn.choices = results.repairs
        elif results.unpriced:
            self.remarks.append(
                "There are flights, but the source gave no prices for them. Try again later, or another day."
            )
        elif first and (first - self.turn.today).days > ON_SALE_DAYS:
            self.remarks.append("I found no flights. Most airlines only sell about 11 months ahead.")
        else:
            self.remarks.append("I found no flights for that. Try another day or a nearby airport.")

    def _number(self, call: Call, shown: Sequence[Judged]) -> int | None:
        if call.word.isdigit():
            return int(call.word) if 0 < int(call.word) <= len(shown) else None
        if call.mention:
            values = as_list(name_in(self.turn, call)).values
            return next((number for number, each in enumerate(shown, 1) if _involves(each.offer, values)), None)
        picks = {"last": shown[-1], "cheapest": cheapest(shown), "fastest": fastest(shown)}
        return shown.index(picks.get(call.word, shown[0])) + 1

    def describe(self, calls: Sequence[Call]) -> None:
        demands = demands_of(self.search, self.turn.profile)
        shown = [judge(offer, demands) for offer in self.shown]
        self.cards, self.remarks = [], []
        for call in calls:
            if number := self._number(call, shown):
                # The list may be hours old, and this is the price that someone is about to act on.
                before, results = shown[number - 1], self.look_up()
                fresh = (
                    next((e for e in results.matches if e.offer.flights == before.offer.flights), None)
                    if results
                    else None
                )
                was = [f"was {before.offer.price}"] if fresh and fresh.offer.price != before.offer.price else []
                self.cards.append(self._card(number, fresh or before, was if fresh else ["fare no longer confirmed"]))
                self.remarks.append(details(self.cards[-1]))
            else:
                self.remarks.append(f"That isn't in the list, which runs from 1 to {len(shown)}.")

    def judge_price(self) -> None:
        if not (results := self.look_up()):
            return
        if not results.matches:
            self._explain(results)
            return
        price = cheapest(results.matches).offer.price
        if not results.typical or results.typical[0].currency != price.currency:
            self.remarks.append(
                f"The lowest fare is {price}. I have too little on this route to say whether that is good."
            )
            return
        low, high = results.typical
        verdict = "below" if price.amount < low.amount else "above" if price.amount > high.amount else "within"
        self.remarks.append(f"The lowest fare, {price}, is {verdict} the usual {low} to {high} for this route.")


def _involves(offer: Offer, values: Sequence[str]) -> bool:
    return any(
        value in (segment.airline, segment.origin, segment.destination)
        or ((value.islower() or value.isdigit()) and is_a(segment.aircraft or "", value))
        for journey in offer.journeys
        for segment in journey.segments
        for value in values
    )
