"""Writes a search as the `tfs` token of a Google Flights address."""

from datetime import date, time
from urllib.parse import urlencode

from adapters.fares.google.wire import encode, to_text
from agent.travel.fares import FareQuery
from agent.travel.offers import Journey
from agent.travel.search import Cabin, Codes, Filters, Party

GOOGLE = "https://www.google.com"

_ALL_ROWS = "EgQIABABIgA"
CABINS = {"economy": 1, "premium": 2, "business": 3, "first": 4}
ALL_DAY = (0, 23, 0, 23)
_ALLIANCES = {"star": "STAR_ALLIANCE", "oneworld": "ONEWORLD", "skyteam": "SKYTEAM"}
_ADULT, _CHILD, _LAP_INFANT = 1, 2, 3
_ROUND_TRIP, _ONE_WAY = 1, 2
_NO_WISHES = Filters()


def search_token(query: FareQuery) -> str:
    out, back = (*query.hints, _NO_WISHES, _NO_WISHES)[:2]
    directions = [_direction(query.origins, query.destinations, query.day, out, query.outbound)]
    if query.return_day:
        directions.append(_direction(query.destinations, query.origins, query.return_day, back))
    no_basic = query.terms.no_basic and query.cabin == "economy"
    return _token(directions, query.party, query.cabin, bags=query.terms.bags, no_basic=no_basic)


def results_url(base_url: str, query: FareQuery) -> str:
    return f"{base_url}/travel/flights?{_parameters(search_token(query), query.currency)}&tfu={_ALL_ROWS}"


def search_link(journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
    """The list of all flights on these journeys' routes and days."""
    directions = [_direction((j.origin,), (j.destination,), j.departs.date(), _NO_WISHES) for j in journeys]
    return f"{GOOGLE}/travel/flights?{_parameters(_token(directions, party, cabin), currency)}"


def booking_link(journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
    """The page that lists who sells exactly these flights."""
    directions = [
        _direction((j.origin,), (j.destination,), j.departs.date(), Filters(max_stops=None if j.stops else 0), j)
        for j in journeys
    ]
    return f"{GOOGLE}/travel/flights/booking?{_parameters(_token(directions, party, cabin, booking=True), currency)}"


def _parameters(token: str, currency: str) -> str:
    return urlencode({"tfs": token, "hl": "en", "gl": "US", "curr": currency})


def _token(
    directions: list[bytes], party: Party, cabin: Cabin, *, bags: int = 0, no_basic: bool = False, booking: bool = False
) -> str:
    travellers = [_ADULT] * party.adults + [_CHILD] * party.children + [_LAP_INFANT] * party.infants
    # Field 12, the price cap, is never sent: it loses rows outside US dollars.
    message = encode(
        (1, 28),
        (2, 2),
        *((3, direction) for direction in directions),
        *((8, traveller) for traveller in travellers),
        (9, CABINS[cabin]),
        (13, encode((2, 0), (3, bags)) if bags else None),
        (14, 1),
        (16, encode((1, 2**64 - 1)) if booking else None),
        (19, _ONE_WAY if len(directions) == 1 else _ROUND_TRIP),
        (25, 1 if no_basic else None),
    )
    return to_text(message)


def _direction(origins: Codes, destinations: Codes, day: date, wishes: Filters, chosen: Journey | None = None) -> bytes:
    flights = [
        encode((1, s.origin), (2, s.departs.date().isoformat()), (3, s.destination), (5, s.airline), (6, s.number))
        for s in (chosen.segments if chosen else ())
    ]
    hours = whole_hours(wishes)
    return encode(
        (2, day.isoformat()),
        *((4, flight) for flight in flights),
        (5, most_stops(wishes)),
        *((6, carrier) for carrier in carriers_of(wishes)),
        *((7, carrier) for carrier in wishes.not_airlines or ()),
        *(enumerate(hours, start=8) if hours != ALL_DAY else ()),
        (12, wishes.max_minutes),
        *((13, encode((1, 1), (2, code))) for code in origins),
        *((14, encode((1, 1), (2, code))) for code in destinations),
        (17, wishes.min_layover),
        (18, wishes.max_layover),
    )


def most_stops(wishes: Filters) -> int | None:
    """Where a saving would justify a stop, the caller has to see the flights that make one."""
    return wishes.max_stops if wishes.stop_saves is None else None


def carriers_of(wishes: Filters) -> Codes:
    return wishes.airlines or ((_ALLIANCES[wishes.alliance],) if wishes.alliance else ())


def whole_hours(wishes: Filters) -> tuple[int, ...]:
    """The first and the last hour of departure, then of arrival."""
    return *_hours(wishes.depart_after, wishes.depart_before), *_hours(wishes.arrive_after, wishes.arrive_before)


def _hours(after: time | None, before: time | None) -> tuple[int, int]:
    """The whole hours that cover a window; all day for one across midnight, which the token cannot express."""
    if after is not None and before is not None and after > before:
        return 0, 23
    return (0 if after is None else after.hour), (23 if before is None else before.hour)
