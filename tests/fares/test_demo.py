"""The invented timetable is plausible, covers the world and never changes."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import pytest

from adapters.fares.demo import DemoFares
from agent.travel.fares import Terms
from agent.travel.offers import Journey, minutes_between
from agent.travel.search import Filters, Party
from agent.world.aircraft import aircraft, is_a
from agent.world.airlines import airlines
from agent.world.airports import airports, served_airports
from tests.fares.queries import DAY, NOW, RETURN_DAY, query


def offers(*route, now=NOW, **changes):
    return DemoFares().fares(query(*route, **changes), now).offers


def journeys(*route, **changes):
    return [offer.journeys[0] for offer in offers(*route, **changes)]


def prices(*route, **changes):
    return {offer.flights: offer.price.amount for offer in offers(*route, **changes)}


def lowest(*route, **changes):
    return min(prices(*route, **changes).values())


def km(a: str, b: str) -> float:
    return airports()[a].km_to(airports()[b])


def families(journey: Journey) -> set[str]:
    return {airlines()[segment.airline].alliance or segment.airline for segment in journey.segments}


def assert_flyable(journey: Journey) -> None:
    assert all(a.destination == b.origin for a, b in pairwise(journey.segments))
    assert all(40 <= layover.minutes <= 6 * 60 for layover in journey.layovers)
    assert len({journey.origin, *(segment.destination for segment in journey.segments)}) == journey.stops + 2
    for segment in journey.segments:
        airline, distance = airlines()[segment.airline], km(segment.origin, segment.destination)
        ranges = {aircraft()[code].name: aircraft()[code].range_km for code in airline.fleet}
        assert ranges[segment.aircraft] >= distance
        assert 25 + distance / 16 < minutes_between(segment.departs, segment.arrives) < 50 + distance / 7.5
        assert airline.low_cost or {segment.origin, segment.destination} & set(airline.hubs)
        start, end = airports()[segment.origin], airports()[segment.destination]
        assert (segment.departs.tzinfo, segment.arrives.tzinfo) == (start.zone, end.zone)
        if start.country_code == end.country_code:
            assert start.country_code in {airline.country, *(airports()[hub].country_code for hub in airline.hubs)}


@pytest.mark.parametrize("route", ["JFK SFO", "JFK LHR", "LHR CDG", "LAX NRT", "BOS MIA", "DUB FCO", "JFK DEL"])
def test_a_busy_route_has_plenty_of_sane_choices(route):
    found = journeys(*route.split())
    assert 30 <= len(found) <= 80
    assert {0, 1} <= {journey.stops for journey in found} <= {0, 1, 2}
    assert len({journey.segments[0].airline for journey in found}) >= 6
    assert {"Airbus", "Boeing"} <= {s.aircraft.split()[0] for journey in found for s in journey.segments}
    for journey in found:
        assert_flyable(journey)
        assert sum(km(s.origin, s.destination) for s in journey.segments) <= 1.3 * km(*route.split()) + 601


def test_a_fussy_traveller_finds_something():
    nonstops = [journey.segments[0] for journey in journeys("JFK", "SFO") if not journey.stops]
    assert [s for s in nonstops if s.departs.hour < 12 and s.airline != "UA" and not is_a(s.aircraft, "boeing")]
    assert {segment.departs.hour // 6 for segment in nonstops} == {1, 2, 3}
    assert {airlines()[segment.airline].alliance for segment in nonstops} == {"star", "oneworld", "skyteam", None}


def test_red_eyes_fly_east():
    def overnight(*route):
        return [j for j in journeys(*route) if not j.stops and j.arrives.date() > DAY and j.arrives.hour >= 4]

    assert overnight("SFO", "JFK")
    assert not overnight("JFK", "SFO")


def test_a_domestic_trip_stays_at_home():
    assert {airlines()[s.airline].country for j in journeys("SEA", "BOS") for s in j.segments} == {"US"}


@pytest.mark.parametrize("among", [200, 1000, None, "unserved too"])
def test_any_two_airports_are_linked_on_any_day(among):
    sites = list(airports().values()) if isinstance(among, str) else served_airports()[:among]
    chance = random.Random(str(among))
    for _ in range(40):
        a, b = chance.sample(sites, 2)
        day = DAY + timedelta(chance.randrange(20_000))
        found = journeys(a.code, b.code, day=day, cabin=chance.choice(["economy", "business"]))
        assert found or a.km_to(b) < 200, (a.code, b.code, day)
        for journey in found:
            assert (journey.origin, journey.destination, journey.departs.date()) == (a.code, b.code, day)
            assert_flyable(journey)


@pytest.mark.parametrize("route", ["JFK JFK", "LHR LGW", "JFK QQQ"])
def test_nothing_flies_between_neighbours_or_to_nowhere(route):
    assert offers(*route.split()) == ()


@pytest.mark.parametrize("day", [date(2027, 3, 13), date(2027, 3, 14), date(2027, 11, 6), date(2027, 11, 7)])
def test_flights_keep_their_numbers_times_and_lengths_when_the_clocks_change(day):
    def timetable(on):
        nonstops = [journey for journey in journeys("SFO", "JFK", day=on) if not journey.stops]
        return {(j.flights.split()[0], j.departs.time(), j.minutes) for j in nonstops}

    assert timetable(day) == timetable(DAY) != set()
    for journey in journeys("SFO", "JFK", day=day):
        assert_flyable(journey)


def test_the_date_line():
    def days_later(*route):
        return {(j.arrives.date() - DAY).days for j in journeys(*route) if not j.stops}

    assert days_later("HND", "HNL") in ({0}, {-1}, {-1, 0})
    assert days_later("LAX", "SYD") in ({1}, {2}, {1, 2})


def test_flights_that_have_left_are_not_sold():
    evening = datetime(2027, 3, 10, 18, tzinfo=airports()["LAX"].zone)
    left = journeys("LAX", "JFK", now=evening.astimezone(UTC))
    assert left
    assert {j.flights for j in left} == {j.flights for j in journeys("LAX", "JFK") if j.departs > evening}


def test_many_airports_give_a_bounded_list_that_agrees_with_each_pair():
    origins = "JFK LGA EWR BOS PHL IAD DCA BWI ORD ATL MIA BUF"
    destinations = "LHR CDG AMS FRA MAD BCN FCO MXP ZRH VIE DUB NAP"
    found = offers(origins, destinations)
    assert 100 <= len(found) <= 120
    assert {offer.journeys[0].origin for offer in found} == set(origins.split())
    assert {offer.journeys[0].destination for offer in found} == set(destinations.split())
    for offer in found[::20]:
        assert offer in offers(offer.journeys[0].origin, offer.journeys[0].destination)


def test_another_process_gives_the_same_answer():
    code = (
        "from adapters.fares.demo import DemoFares; from tests.fares.queries import *;"
        "print(DemoFares().fares(query('JFK EWR', 'LHR NAP', return_day=RETURN_DAY), NOW))"
    )
    other = subprocess.check_output(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert other.strip() == str(DemoFares().fares(query("JFK EWR", "LHR NAP", return_day=RETURN_DAY), NOW))


def test_hints_are_ignored_and_the_list_is_complete():
    fares = DemoFares().fares(query(hints=(Filters(max_stops=0),)), NOW)
    assert (fares.complete, fares.offers) == (True, offers())


def test_fares_hold_for_hours_and_then_drift_both_ways():
    assert prices(now=NOW + timedelta(hours=4)) == prices()
    history = [lowest(now=NOW + timedelta(days)) for days in range(21)]
    assert min(b - a for a, b in pairwise(history)) < 0 < max(b - a for a, b in pairwise(history))
    assert max(history) > Decimal("1.1") * min(history)


def test_most_routes_fall_a_tenth_within_a_month_so_that_a_watch_has_news():
    routes = ["BOS SFO", "JFK LHR", "ABI BTV", "LHR CDG", "SEA ANC", "DUB FCO"]
    histories = [[lowest(*route.split(), now=NOW + timedelta(days)) for days in range(30)] for route in routes]
    assert sum(min(history) <= Decimal("0.9") * history[0] for history in histories) >= 3
    assert all(min(history[15:]) < Decimal("0.9") * max(history[:15]) for history in histories)


def test_what_makes_a_fare_dearer():
    def over_weeks(first_day):
        return sum(lowest(day=first_day + timedelta(weeks=week)) for week in range(4))

    assert lowest("JFK", "BOS") < lowest("JFK", "SFO") < lowest("JFK", "SYD")
    assert lowest() < lowest(cabin="premium") < lowest(cabin="business") < lowest(cabin="first")
    assert lowest() < lowest(now=datetime(2027, 3, 9, tzinfo=UTC))
    assert over_weeks(date(2027, 9, 7)) < over_weeks(date(2027, 9, 5)), "Tuesdays beat Sundays"
    assert over_weeks(date(2027, 9, 7)) < over_weeks(date(2027, 7, 6)), "September beats July"


def test_the_price_is_for_the_whole_party():
    one, two = lowest(), lowest(party=Party(adults=2))
    assert abs(two - 2 * one) <= 1
    assert one < lowest(party=Party(infants=1)) < lowest(party=Party(children=1)) < two


@pytest.mark.parametrize("terms", [Terms(bags=1), Terms(bags=3), Terms(no_basic=True), Terms(refundable=True)])
def test_terms_cost_more_only_where_the_cheapest_fare_fails_them(terms):
    def meets(offer):
        return (
            offer.bags >= terms.bags and not (terms.no_basic and offer.basic) and offer.refundable >= terms.refundable
        )

    plain = {offer.flights: offer for offer in offers("JFK", "LHR")}
    dearer = offers("JFK", "LHR", terms=terms)
    assert not all(map(meets, plain.values()))
    assert len(dearer) == len(plain)
    for offer in dearer:
        before = plain[offer.flights]
        assert meets(offer)
        assert offer == before if meets(before) else offer.price.amount > before.price.amount


def test_currencies():
    for dollars, yen in zip(offers(), offers(currency="JPY"), strict=True):
        assert yen.price == replace(yen.price, amount=round(dollars.price.to("JPY").amount), currency="JPY")
    assert offers(currency="XXX") == offers()


@pytest.mark.parametrize(
    ("origins", "destinations", "return_day"),
    [("JFK EWR", "LHR LGW", RETURN_DAY), ("BOS", "ORD", DAY), ("ABI", "TOS", RETURN_DAY)],
)
def test_round_trips(origins, destinations, return_day):
    trip = {"return_day": return_day, "currency": "EUR"}
    firsts = offers(origins, destinations, **trip)
    assert firsts
    for first in firsts:
        (out,) = first.journeys
        seconds = offers(origins, destinations, outbound=out, **trip)
        assert first == replace(min(seconds, key=lambda offer: offer.price.amount), journeys=(out,))
        for _, back in (offer.journeys for offer in seconds):
            assert (back.origin, back.destination, back.departs.date()) == (out.destination, out.origin, return_day)
            assert back.departs > out.arrives
            assert families(out) & families(back)


def test_a_round_trip_is_a_little_cheaper_than_its_one_ways():
    out = journeys(return_day=RETURN_DAY)[0]
    one_ways = prices() | prices("SFO", "JFK", day=RETURN_DAY)
    shares = [
        total / (one_ways[flights[:1]] + one_ways[flights[1:]])
        for flights, total in prices(return_day=RETURN_DAY, outbound=out).items()
    ]
    assert 0.85 < min(shares) <= max(shares) < 1


def test_outbounds_with_no_return_are_left_out():
    assert 0 < len(offers("BOS", "ORD", return_day=DAY)) < len(offers("BOS", "ORD"))
    assert offers("JFK", "SYD", return_day=DAY) == ()
    assert offers(return_day=RETURN_DAY, outbound=journeys(day=RETURN_DAY)[0]) == ()
