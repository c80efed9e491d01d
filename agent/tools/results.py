"""Looks up the search's fares and puts them in the reply: the list, more of it, one flight, or repairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.phrases import counted, listed
from agent.replies import overview
from agent.replies.buttons import Button
from agent.replies.cards import Card, book_buttons, book_hints, booking_links, card, details
from agent.replies.reply import Reply, Section
from agent.replies.summary import dollars_note, party_words, share_words
from agent.shopping.coverage import Coverage
from agent.shopping.demands import Demand, Judged, demands_of, judge
from agent.shopping.exploring import MOST_CHECKS
from agent.shopping.ranking import PAGE, cheapest, fastest, ranked
from agent.shopping.recheck import fare_of, pinned
from agent.shopping.shop import Results, shop
from agent.tools.picking import number_meant
from agent.tools.turn import Turn
from agent.travel.fares import FareSource, FaresUnavailableError
from agent.travel.offers import Offer
from agent.travel.search import Search, Sort
from agent.travel.survey import Survey
from agent.understanding.calls import Call
from agent.world.destinations import city_name

MOST_SHOWN = 50
ON_SALE_DAYS = 330
_SORT_LABELS: dict[Sort, str] = {"price": "Cheapest", "duration": "Fastest"}
_AGAIN = Button("Search again", "Find")


@dataclass
class Listing:
    """The part of a reply that is about flights."""

    turn: Turn
    search: Search
    source: FareSource
    shown: tuple[Offer, ...]
    """Every offer that has a number, from earlier replies too."""
    results: Results | None = None
    looked: bool = False

    @property
    def reply(self) -> Reply:
        return self.turn.reply

    @property
    def survey(self) -> Survey:
        """To keep for the next turn."""
        coverage = self.results and self.results.coverage
        flexible = coverage and len(coverage.routes) * len(coverage.schedules) > 1
        return coverage.survey if coverage and flexible else self.turn.before.survey

    def _may_tell(self, demand: Demand) -> bool:
        return not (self.turn.in_group and demand.source == "profile")

    def _card(self, number: int, judged: Judged, marks: list[str], *buttons: Button) -> Card:
        links = booking_links(judged.offer, self.search, self.turn.profile, self.source)
        told = replace(judged, unconfirmed=frozenset(filter(self._may_tell, judged.unconfirmed)))
        return card(number, told, marks, links, self.turn.now, (*book_buttons(links), *buttons))

    def look_up(self) -> Results | None:
        """The source is asked at most once a turn, even where it fails. The same search again goes further."""
        turn = self.turn
        if not self.looked:
            self._shop(turn.tools == ["find_flights"] and self.search == turn.before.search and not turn.refused)
        return self.results

    def _shop(self, further: bool) -> None:
        self.looked, turn = True, self.turn
        try:
            self.results = shop(
                self.search,
                turn.profile,
                self.source,
                turn.now,
                survey=self.survey,
                further=further,
                progress=turn.progress,
            )
        except FaresUnavailableError as failure:
            turn.say(f"I couldn't check fares: {failure}. Your search is saved.")
            self._offer_again()

    def _unlisted(self, offers: Sequence[Judged]) -> list[Judged]:
        seen = {offer.flights for offer in self.shown}
        return [each for each in offers if each.offer.flights not in seen]

    def _offer_again(self) -> None:
        self.reply.hints.append('Say "search again" for the flights as they are now.')
        self.reply.buttons.append([_AGAIN])

    def next_page(self) -> None:
        if len(self.shown) >= MOST_SHOWN:
            self.reply.closing.append(f"I list {MOST_SHOWN} at most. Add a wish to see different flights.")
        elif results := self.look_up():
            if self.shown and results.unchecked and not results.cut_short and not self._unlisted(results.matches):
                self._shop(further=True)
                results = self.results or results
            if results.matches:
                self._list(results)
            self.reply.closing += [*results.notes, *self._unchecked(results.coverage)]
            if not results.matches:
                self.explain(results)

    def _unchecked(self, coverage: Coverage | None) -> list[str]:
        if not coverage or not (words := overview.unchecked_words(coverage, self.search)):
            return []
        if coverage.unchecked and len(coverage.checked) >= MOST_CHECKS:
            return [f"{words} I stop at {MOST_CHECKS} checks for one search, so narrow it to see the others."]
        if coverage.unchecked:
            self.reply.hints.append('Say "search again" to check more of them.')
            self.reply.buttons.append([replace(_AGAIN, label="Check more " + coverage.varies)])
        return [words]

    def _marks(self, each: Judged, results: Results, best: dict[str, Judged]) -> list[str]:
        place, saving = results.places.get(each.offer.journeys[0].destination), results.savings.get(each.offer.flights)
        return [
            *([city_name(place)] if place else []),
            *(mark for mark, holder in best.items() if holder is each and len(results.matches) > 1),
            *([f"saves {saving[1]} on a nonstop"] if saving and self._may_tell(saving[0]) else []),
        ]

    def _list(self, results: Results) -> None:
        rest, sort = self._unlisted(results.matches), self.turn.profile.in_force(self.search, 0).sort
        # The best of each destination stand side by side, with no runner-up among them.
        page = (self._unlisted(results.leaders(sort)) or rest)[:PAGE]
        best = {"cheapest": cheapest(results.matches), "fastest": fastest(results.matches)}
        if not (sort or results.places):
            best = {"best value": results.matches[0], **best}
        for number, each in enumerate(page, len(self.shown) + 1):
            buttons = Button("Details", f"Show {number}"), _watch(number)
            self.reply.cards.append(self._card(number, each, self._marks(each, results, best), *buttons))
        if not page:
            self.reply.closing.append("That's all I found. Loosen a wish or try another day to see others.")
            return
        more = len(rest) > len(page) and len(self.shown) + len(page) < MOST_SHOWN
        words = f'Say "details of {self.reply.cards[0].number}" for the flights and a booking link'
        self.reply.hints.insert(0, words + ', or "more" for others' * more + ".")
        rows = [[Button("More", "More")] * more + _refinements(results, sort, page)]
        rows = (self._introduce(results, page) if not self.shown else []) + rows
        self.reply.buttons = [*filter(None, rows), *self.reply.buttons]
        self.shown += tuple(each.offer for each in page)

    def _introduce(self, results: Results, page: Sequence[Judged]) -> list[list[Button]]:
        """What goes with the first page alone. Returns its rows of buttons."""
        turn, dates = self.turn, []
        if coverage := results.coverage:
            self.reply.closing += overview.comparisons(coverage)
            if not self.search.anywhere:
                self.reply.pictures += filter(None, [overview.fare_calendar(coverage, self.search)])
                dates = overview.best_dates(coverage, self.search)
        if dates:
            self.reply.hints.insert(0, f"Best dates: {'; '.join(button.label for button in dates)}.")
        self.reply.closing += [] if turn.in_group else filter(None, [dollars_note(self.search, turn.profile)])
        savings = [saving for demand, saving in results.savings.values() if self._may_tell(demand)]
        if savings and not any(each.offer.flights in results.savings for each in results.fitting):
            self.reply.closing.append(f"No stop saves enough: the best saves {max(savings, key=lambda s: s.amount)}.")
        if results.hidden and not turn.in_group:
            offer = results.hidden.text[0].lower() + results.hidden.text[1:]
            self.reply.closing.append(f"Your profile hides a much cheaper flight. You could {offer}.")
            self.reply.hints.append('Say "yes" to do that.')
            turn.choices = [results.hidden]
        places = [results.places[each.offer.journeys[0].destination] for each in page if results.places]
        return [dates, list(map(overview.place_button, places))]

    def explain(self, results: Results) -> None:
        """Why nothing is listed."""
        first, remark = self.search.legs[0].date, self.reply.closing.append
        if results.repairs:
            wishes = list(dict.fromkeys(demand.wish.words() for demand in results.clash))
            clash = listed(f'"{wish}"' for wish in wishes) + " together" * (len(wishes) > 1)
            remark(f"Nothing{' I checked' * bool(results.unchecked)} fits {clash}. What would work:")
            self.turn.choices = results.repairs
            self.reply.private |= not all(map(self._may_tell, results.clash))
        elif results.unpriced:
            remark("There are flights, but the source gave no prices for them. Try again later, or another day.")
        elif first and (first - self.turn.today).days > ON_SALE_DAYS:
            remark("I found no flights. Most airlines only sell about 11 months ahead.")
        elif results.unchecked:
            remark("I found no flights in what I checked.")
        else:
            remark("I found no flights for that. Try another day or a nearby airport.")

    def describe(self, calls: Sequence[Call]) -> None:
        """In place of any list that this turn has made."""
        reply, demands = self.reply, demands_of(self.search, self.turn.profile)
        shown = [judge(offer, demands) for offer in self.shown]
        if self.reply.cards:
            for part in (reply.cards, reply.closing, reply.hints, reply.buttons, reply.pictures):
                part.clear()
        for call in calls:
            if number := number_meant(self.turn, call, shown):
                self._describe(number, shown[number - 1])
            else:
                reply.closing.append(f"That isn't in the list, which has {counted(len(shown), 'flight')}.")

    def _describe(self, number: int, before: Judged) -> None:
        """The list may be hours old, and this is the price that someone is about to act on."""
        turn, old = self.turn, before.offer
        own = pinned(self.search, old, self.source, turn.now)
        try:
            fresh = fare_of(old.flights, own, turn.profile, self.source, turn.now, separately=bool(old.leg_prices))
            marks = [f"was {old.price}"] if fresh and fresh.offer.price != old.price else []
        except FaresUnavailableError as failure:
            turn.say(f"I couldn't check that fare again: {failure}.")
            fresh, marks = before, ["fare no longer confirmed"]
        if not fresh or fresh.broken:
            now = f"is now {fresh.offer.price}, and no longer fits your wishes" if fresh else "is no longer on sale"
            self.reply.closing.append(f"Flight {number} was {old.price}. It {now}.")
            self._offer_again()
            return
        shown = self._card(number, fresh, marks, _watch(number), Button("Add to calendar", f"Calendar Pick {number}"))
        title = f"Flight {number}: {fresh.offer.price} for {listed(party_words(self.search.party))}"
        title += f", {share}" if (share := share_words(fresh.offer.price, self.search.party)) else ""
        self.reply.cards.append(replace(shown, buttons=()))
        self.reply.sections.append(Section(title, details(fresh.offer), shown.buttons))
        self.reply.hints += book_hints(shown.links, f"Flight {number}. ")
        self.shown = (*self.shown[: number - 1], fresh.offer, *self.shown[number:])


def _watch(number: int) -> Button:
    return Button("Watch", f"Watch Pick {number}")


def _refinements(results: Results, sort: Sort | None, page: Sequence[Judged]) -> list[Button]:
    """Only those that would list something else."""

    def top(order: Sort | None) -> list[Judged]:
        return (results.leaders(order) or ranked(results.fitting, order))[:PAGE]

    now = (results.leaders(sort) or results.matches)[:PAGE]
    buttons = [Button(label, f"Sort {key}") for key, label in _SORT_LABELS.items() if key != sort and top(key) != now]
    if any(each.offer.stops for each in page) and not all(each.offer.stops for each in results.fitting):
        buttons.append(Button("Nonstop", "Stops 0"))
    return buttons
