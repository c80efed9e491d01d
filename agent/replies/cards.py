"""An offer, worded for a list or in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from agent.phrases import capital, counted, day, length, listed
from agent.replies.buttons import Button
from agent.shopping.demands import Judged
from agent.travel.fares import FareSource
from agent.travel.offers import Journey, Offer, Segment, minutes_between
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.wishes.carriers import airline_name


@dataclass(frozen=True, slots=True)
class Row:
    """One journey of a card."""

    airlines: str
    day: str
    times: str
    duration: str
    stops: str


@dataclass(frozen=True, slots=True)
class Card:
    number: int
    offer: Offer
    rows: tuple[Row, ...]
    marks: tuple[str, ...]
    unconfirmed: tuple[str, ...]
    """Filter keys."""
    links: tuple[str, ...]
    """One for each ticket."""
    buttons: tuple[Button, ...] = ()

    def __str__(self) -> str:
        head = f"{self.number}. {self.offer.price}"
        lines = [f"{row.airlines}  {row.day}  {row.times}  {row.duration}, {row.stops}" for row in self.rows]
        marks = f"  [{'; '.join(self.marks)}]" if self.marks else ""
        return f"{head}  " + f"\n{' ' * len(head)}  ".join(lines) + marks


def _carrier(segment: Segment) -> str:
    name = airline_name(segment.airline)
    return segment.airline_name or name if name == segment.airline else name


def _times(flight: Journey | Segment) -> str:
    days = (flight.arrives.date() - flight.departs.date()).days
    later = f"{days:+}" if days else ""
    return f"{flight.origin} {flight.departs:%H:%M} - {flight.destination} {flight.arrives:%H:%M}{later}"


def row(journey: Journey) -> Row:
    via = ", ".join(f"{layover.airport} {length(layover.minutes)}" for layover in journey.layovers)
    return Row(
        ", ".join(dict.fromkeys(map(_carrier, journey.segments))),
        day(journey.departs.date()),
        _times(journey),
        length(journey.minutes),
        f"{counted(journey.stops, 'stop')} ({via})" if via else "nonstop",
    )


def booking_links(offer: Offer, search: Search, profile: Profile, source: FareSource) -> tuple[str, ...]:
    tickets = [(journey,) for journey in offer.journeys] if offer.leg_prices else [offer.journeys]
    cabin, currency = profile.cabin_for(search), profile.currency_for(search)
    return tuple(source.booking_link(ticket, search.party, cabin, currency) for ticket in tickets)


def book_buttons(links: Sequence[str]) -> tuple[Button, ...]:
    return tuple(Button(f"Book leg {leg}" if len(links) > 1 else "Book", url=url) for leg, url in enumerate(links, 1))


def book_hints(links: Sequence[str], flight: str = "") -> list[str]:
    return [f"{flight}{button.label} on the seller's site: {button.url}" for button in book_buttons(links)]


def _provenance(offer: Offer, now: datetime | None) -> str:
    if not (offer.seen and now):
        return offer.source
    age = minutes_between(offer.seen, now)
    return f"{offer.source}, {f'{length(age)} ago' if age > 0 else 'just now'}"


def card(
    number: int,
    judged: Judged,
    marks: list[str],
    links: tuple[str, ...],
    now: datetime | None = None,
    buttons: tuple[Button, ...] = (),
) -> Card:
    offer = judged.offer
    remarks = [
        offer.basic and "basic economy",
        offer.leg_prices and f"separate tickets: {' + '.join(map(str, offer.leg_prices))}",
        offer.converted_from and f"converted from {offer.converted_from.currency}",
        judged.unconfirmed and f"unconfirmed: {listed(sorted({demand.wish.words() for demand in judged.unconfirmed}))}",
        offer.invented and "test fare, not real",
        _provenance(offer, now),
    ]
    rows = tuple(map(row, offer.journeys))
    marked = (*marks, *(remark for remark in remarks if remark))
    return Card(number, offer, rows, marked, tuple(judged.unconfirmed_keys), links, buttons)


def details(offer: Offer) -> tuple[str, ...]:
    lines = []
    for journey in offer.journeys:
        for segment, layover in zip(journey.segments, (*journey.layovers, None), strict=True):
            flight = f"{day(segment.departs.date())}  {_carrier(segment)} {segment.number}  {_times(segment)}"
            lines.append(f"{flight}, {segment.aircraft}" if segment.aircraft else flight)
            if layover:
                lines.append(f"{length(layover.minutes)} to change planes in {layover.airport}")
    bags = f"{counted(offer.bags, 'checked bag')} each" if offer.bags else "no checked bag"
    refunds = "refundable" if offer.refundable else "non-refundable"
    terms = [words for words, said in ((bags, offer.bags), (refunds, offer.refundable)) if said is not None]
    return (*lines, capital(", ".join(terms))) if terms else tuple(lines)
