"""An offer, worded for a list or in full."""

from dataclasses import dataclass

from agent.phrases import counted, day, length, listed
from agent.replies.buttons import Button
from agent.shopping.demands import Judged
from agent.travel.offers import Journey, Offer, Segment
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
    return f"{flight.origin} {flight.departs:%H:%M} - {flight.destination} {flight.arrives:%H:%M}" + (
        f"{days:+}" if days else ""
    )


def _row(journey: Journey) -> Row:
    via = ", ".join(f"{layover.airport} {length(layover.minutes)}" for layover in journey.layovers)
    return Row(
        ", ".join(dict.fromkeys(map(_carrier, journey.segments))),
        day(journey.departs.date()),
        _times(journey),
        length(journey.minutes),
        f"{counted(journey.stops, 'stop')} ({via})" if via else "nonstop",
    )


def card(number: int, judged: Judged, marks: list[str], links: tuple[str, ...]) -> Card:
    offer = judged.offer
    remarks = [
        offer.basic and "basic economy",
        offer.leg_prices and f"separate tickets: {' + '.join(map(str, offer.leg_prices))}",
        offer.converted_from and f"converted from {offer.converted_from.currency}",
        judged.unconfirmed and f"unconfirmed: {listed(sorted({demand.wish.words() for demand in judged.unconfirmed}))}",
    ]
    rows = tuple(map(_row, offer.journeys))
    return Card(number, offer, rows, (*marks, *(r for r in remarks if r)), tuple(judged.unconfirmed_keys), links)


def details(shown: Card) -> str:
    offer, lines = shown.offer, []
    for journey in offer.journeys:
        for segment, layover in zip(journey.segments, (*journey.layovers, None), strict=True):
            flight = f"{day(segment.departs.date())}  {_carrier(segment)} {segment.number}  {_times(segment)}"
            lines.append(f"{flight}, {segment.aircraft}" if segment.aircraft else flight)
            if layover:
                lines.append(f"  {length(layover.minutes)} in {layover.airport}")
    terms = [
        None
        if offer.bags is None
        else f"{counted(offer.bags, 'checked bag')} each"
        if offer.bags
        else "no checked bag",
        {True: "refundable", False: "non-refundable", None: None}[offer.refundable],
    ]
    lines.append(", ".join([f"{offer.price} for everyone", *filter(None, terms)]) + ".")
    return "\n".join([*lines, *(f"Book: {link}" for link in shown.links)])
