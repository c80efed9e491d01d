"""Answers fare queries from the invented timetable."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from adapters.fares.demo.itineraries import itineraries
from adapters.fares.demo.paths import family
from adapters.fares.demo.pricing import ROUND_TRIP_SHARE, Fare, cheapest_fare, period_of
from adapters.fares.google.token import search_link
from agent.travel.fares import FareQuery, Fares, Terms
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer
from agent.travel.search import Cabin, Codes, Party

_SOURCE = "demo"
_SHORTEST_STAY_SECONDS = 3600


class DemoFares:
    name = _SOURCE
    is_demo = True
    calls_per_search = 120
    calls_at_once = 1

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        terms = (query.party, query.cabin, query.terms, period_of(now))
        if chosen := query.outbound:
            fare = _board((chosen.origin,), (chosen.destination,), query.day, *terms).get(chosen.flights)
            outbounds = [fare] if fare else []
        else:
            board, instant = _board(query.origins, query.destinations, query.day, *terms), now.timestamp()
            outbounds = [fare for fare in board.values() if fare.itinerary.departs > instant]

        tickets: list[tuple[Fare, ...]] = []
        for out in outbounds:
            if query.return_day is None:
                tickets.append((out,))
                continue
            journey, earliest = out.itinerary.journey, out.itinerary.arrives + _SHORTEST_STAY_SECONDS
            returns = _by_family(journey.destination, journey.origin, query.return_day, *terms)
            for back in returns.get(family(out.itinerary.seller), ()):
                if back.itinerary.departs >= earliest:
                    tickets.append((out, back))
                    if not chosen:
                        break

        tickets.sort(key=_dollars)
        offers = tuple([_offer(ticket, 2 if chosen else 1, query.currency, now) for ticket in tickets])
        return Fares(offers, complete=True, typical=_typical(tickets, query.currency))

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        """The real flights on the same route and days, since nobody sells these."""
        return search_link(journeys, party, cabin, currency)


@lru_cache(maxsize=256)
def _board(
    origins: Codes, destinations: Codes, day: date, party: Party, cabin: Cabin, terms: Terms, period: int
) -> Mapping[str, Fare]:
    """The day's fares, by their flights."""
    fares = (cheapest_fare(each, party, cabin, terms, period) for each in itineraries(origins, destinations, day))
    return {fare.itinerary.journey.flights: fare for fare in fares if fare}


@lru_cache(maxsize=256)
def _by_family(
    origin: str, destination: str, day: date, party: Party, cabin: Cabin, terms: Terms, period: int
) -> Mapping[str, list[Fare]]:
    """The fares that can share a ticket, cheapest first."""
    board = _board((origin,), (destination,), day, party, cabin, terms, period)
    families: dict[str, list[Fare]] = {}
    for fare in sorted(board.values(), key=lambda fare: fare.dollars):
        families.setdefault(family(fare.itinerary.seller), []).append(fare)
    return families


def _dollars(ticket: tuple[Fare, ...]) -> float:
    return ticket[0].dollars + ticket[1].dollars if len(ticket) > 1 else ticket[0].dollars


def _offer(ticket: tuple[Fare, ...], journeys_shown: int, currency: str, now: datetime) -> Offer:
    out, back = ticket[0], ticket[-1]
    return Offer(
        _price(_dollars(ticket), len(ticket), currency),
        (out.itinerary.journey, back.itinerary.journey)[:journeys_shown],
        _SOURCE,
        bags=min(out.bags, back.bags),
        basic=out.basic or back.basic,
        refundable=out.refundable and back.refundable,
        seen=now,
    )


def _typical(tickets: list[tuple[Fare, ...]], currency: str) -> tuple[int, int] | None:
    """The range in which the lowest fare usually lies."""
    if not tickets:
        return None
    usual = min([sum([fare.usual_dollars for fare in ticket]) for ticket in tickets])
    lowest = int(_price(usual, len(tickets[0]), currency).amount)
    return round(0.88 * lowest), round(1.18 * lowest)


def _price(dollars: float, legs: int, currency: str) -> Money:
    return _in_currency(round(dollars * (ROUND_TRIP_SHARE if legs > 1 else 1)), currency)


@lru_cache(maxsize=8192)
def _in_currency(dollars: int, currency: str) -> Money:
    total = Money(Decimal(dollars), "USD")
    if currency == total.currency or (converted := total.to(currency)) is None:
        return total
    return Money(Decimal(round(converted.amount)), currency)
