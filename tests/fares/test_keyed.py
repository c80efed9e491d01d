"""What is particular to SerpApi, Duffel and flightapi.io: their requests, and their recorded replies."""

import json
from dataclasses import replace
from datetime import time, timedelta
from decimal import Decimal

import pytest

from agent.travel.fares import FaresUnavailableError, Terms
from agent.travel.search import Filters, Party
from tests.fares.queries import NOW, RETURN_DAY, offer, query
from tests.fares.server import Reply, Server, recorded
from tests.fares.sources import KEY, duffel_reply, flightapi_reply, quick, serpapi_reply

FAMILY = Party(adults=2, children=1, infants=1)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def ask(server):
    def ask(name, asked, *replies):
        server.script(*replies)
        return quick(name, server.url).fares(asked, NOW)

    return ask


def lowest(fares):
    return min(fares.offers, key=lambda each: each.price.amount)


@pytest.mark.parametrize(
    ("name", "file", "route", "count", "unpriced", "price"),
    [
        ("serpapi", "flights_oneway_sfo_hkg", query("SFO", "HKG"), 10, 0, "$778"),
        ("serpapi", "flights_oneway_no_insights", query("SFO", "NRT"), 9, 0, "$484"),
        ("serpapi", "flights_oneway_business_missing_price", query("LAX", "NRT"), 10, 1, "$1,709"),
        ("serpapi", "flights_roundtrip_no_best_idr", query("CGK", "MLG", return_day=RETURN_DAY), 3, 0, "IDR2,141,582"),
        ("serpapi", "flights_empty", query(), 0, 0, None),
        ("duffel", "offer_request_oneway_atl_jfk", query("ATL", "JFK"), 14, 0, "$171.10"),
        ("duffel", "offer_request_roundtrip_atl_fll", query("ATL", "FLL", return_day=RETURN_DAY), 1, 0, "$171.98"),
    ],
)
def test_recording(ask, name, file, route, count, unpriced, price):
    fares = ask(name, route, recorded(f"{name}/{file}.json"))
    assert (len(fares.offers), fares.unpriced, price and str(lowest(fares).price)) == (count, unpriced, price)
    assert not any(each.invented for each in fares.offers)


@pytest.mark.parametrize(
    ("name", "file", "status", "message"),
    [
        ("serpapi", "error_401", 401, "SerpApi does not accept this bot's key"),
        ("serpapi", "error_429_quota", 429, "SerpApi has no searches left on this bot's plan; try again in 60 minutes"),
        ("duffel", "error_airline", 400, r"Duffel rejected the search \(HTTP 400\)"),
    ],
)
def test_recorded_error(ask, name, file, status, message):
    with pytest.raises(FaresUnavailableError, match=message):
        ask(name, query(), Reply(recorded(f"{name}/{file}.json"), status))


def test_serpapis_recorded_round_trip_gets_its_token_again_where_it_was_lost(ask, server):
    first, second = (recorded(f"serpapi/flights_roundtrip_{step}.json") for step in ("1_outbound", "2_return"))
    trip = query("SIN", "AUS", return_day=RETURN_DAY)
    outbounds = ask("serpapi", trip, first)
    (outbound,) = outbounds.offers[1].journeys
    assert outbound.flights == "AC20 UA2470 UA1942 SIN 2025-09-09"
    assert outbounds.typical == (1100, 1200)

    whole = lowest(ask("serpapi", replace(trip, outbound=outbound), first, second))
    assert (whole.price.amount, whole.journeys[0], whole.journeys[1].minutes) == (920, outbound, 2045)
    token = json.loads(first)["best_flights"][1]["departure_token"]
    assert [request.parameters.get("departure_token") for request in server.requests] == [None, None, token]


def test_duffels_recorded_long_haul(ask):
    row = json.loads(recorded("duffel/offer_roundtrip_sfo_blr.json"))["data"]
    (read,) = ask("duffel", query("SFO", "BLR", return_day=RETURN_DAY), {"data": {"offers": [row]}}).offers
    assert (read.price.amount, read.basic, read.refundable) == (Decimal(row["total_amount"]), None, None)


def test_duffels_recorded_brands(ask):
    fares = ask("duffel", query("ATL", "JFK"), recorded("duffel/offer_request_oneway_atl_jfk.json"))
    assert [(str(each.price), each.basic, each.refundable) for each in fares.offers[:3]] == [
        ("$171.10", True, False),
        ("$292.20", False, False),
        ("$331.10", False, True),
    ]


def test_the_terms_choose_among_a_flights_brands_from_one_call(server):
    brands = [replace(offer(100), basic=True), offer(150), offer(200, bags=1), replace(offer(300), refundable=True)]
    server.script(duffel_reply(brands))
    source = quick("duffel", server.url)
    wanted = (Terms(), Terms(no_basic=True), Terms(bags=1), Terms(refundable=True))
    found = [[each.price.amount for each in source.fares(query(terms=terms), NOW).offers] for terms in wanted]
    assert (found, len(server.requests)) == ([[100], [150], [200], [300]], 1)


def test_flightapis_documented_example(ask):
    example = json.loads(recorded("flightapi/oneway_doc_example.json"))
    with pytest.raises(FaresUnavailableError, match="can't read"):
        ask("flightapi", query("HEL", "OUL"), example)
    example["places"] = [{"id": 12126, "display_code": "HEL"}, {"id": 15130, "display_code": "OUL"}]
    example["carriers"] = [{"id": -32317, "display_code": "AY", "name": "Finnair"}]
    (read,) = ask("flightapi", query("HEL", "OUL", currency="EUR"), example).offers
    assert (str(read.price), read.flights, read.minutes) == ("$52.10", ("AY431 HEL 2024-05-20",), 60)


def test_serpapis_request(ask, server):
    out = Filters(max_stops=0, alliance="star", not_airlines=("UA",), depart_before=time(11, 59), max_minutes=400)
    hints = (out, Filters(max_stops=0, alliance="star"))
    asked = query("JFK EWR", return_day=RETURN_DAY, party=FAMILY, terms=Terms(no_basic=True), hints=hints)
    assert ask("serpapi", asked, serpapi_reply([offer()])).offers[0].basic is False
    ask("serpapi", query("JFK", "LHR", cabin="business", currency="EUR"), serpapi_reply([]))
    trip, one_way = server.requests
    assert trip.path == "/search.json"
    assert trip.parameters == {
        **{"engine": "google_flights", "api_key": KEY, "gl": "us", "hl": "en", "currency": "USD", "type": "1"},
        **{"departure_id": "JFK,EWR", "arrival_id": "SFO", "outbound_date": "2027-03-10", "return_date": "2027-03-17"},
        **{"adults": "2", "children": "1", "infants_on_lap": "1", "travel_class": "1", "show_hidden": "true"},
        **{"exclude_basic": "true", "stops": "1", "include_airlines": "STAR_ALLIANCE", "outbound_times": "0,11,0,23"},
    }
    assert [one_way.parameters.get(name) for name in ("type", "travel_class", "currency", "return_date")] == [
        *("2", "3", "EUR", None)
    ]


def test_duffels_request(ask, server):
    ask("duffel", query(return_day=RETURN_DAY, party=FAMILY, cabin="premium"), Reply(json.dumps(duffel_reply([])), 201))
    (request,) = server.requests
    assert (request.path, request.parameters["supplier_timeout"]) == ("/air/offer_requests", "20000")
    assert (request.headers["authorization"], request.headers["duffel-version"]) == (f"Bearer {KEY}", "v2")
    assert json.loads(request.body)["data"] == {
        "slices": [
            {"origin": "JFK", "destination": "SFO", "departure_date": "2027-03-10"},
            {"origin": "SFO", "destination": "JFK", "departure_date": "2027-03-17"},
        ],
        "passengers": [{"type": "adult"}, {"type": "adult"}, {"age": 8}, {"age": 1}],
        "cabin_class": "premium_economy",
        "max_connections": 2,
    }


def test_duffel_is_asked_by_city_and_for_newark_apart(ask, server):
    reply = duffel_reply([offer(destination="LHR"), offer(destination="STN")])
    (read,) = ask("duffel", query("JFK LGA EWR", "LHR LGW"), reply).offers
    assert read.journeys[0].destination == "LHR"
    slices = [json.loads(request.body)["data"]["slices"][0] for request in server.requests]
    assert sorted((each["origin"], each["destination"]) for each in slices) == [("EWR", "LON"), ("NYC", "LON")]


def test_duffels_test_fares_are_marked_and_a_lap_infant_costs_nobody_their_bags(ask):
    (read,) = ask("duffel", query(party=FAMILY), duffel_reply([offer(bags=2)], live_mode=False)).offers
    assert (read.invented, read.bags) == (True, 2)


def test_duffels_fares_in_another_cabin_are_left_out(ask):
    assert ask("duffel", query(cabin="business"), duffel_reply([offer()])).offers == ()


def test_flightapis_requests(ask, server):
    ask("flightapi", query(party=FAMILY, cabin="premium", currency="EUR"), flightapi_reply([]))
    ask("flightapi", query(return_day=RETURN_DAY), flightapi_reply([]))
    assert [request.path for request in server.requests] == [
        f"/onewaytrip/{KEY}/JFK/SFO/2027-03-10/2/1/1/Premium_Economy/EUR",
        f"/roundtrip/{KEY}/JFK/SFO/2027-03-10/2027-03-17/1/0/0/Economy/USD",
    ]


def test_of_many_pairs_every_airport_gets_one_and_the_rest_are_named(ask, server):
    fares = ask("flightapi", query("JFK LGA EWR", "LHR LGW STN"), flightapi_reply([]))
    asked = {"-".join(request.path.split("/")[3:5]) for request in server.requests}
    assert (len(asked), len(asked | set(fares.unchecked))) == (6, 9)
    assert {code for pair in asked for code in pair.split("-")} == {"JFK", "LGA", "EWR", "LHR", "LGW", "STN"}


def test_a_pair_with_no_flights_is_named_and_costs_the_others_nothing(server):
    server.script(lambda request: Reply(status=404) if "EWR" in request.path else flightapi_reply([offer()]))
    fares = quick("flightapi", server.url).fares(query("JFK EWR"), NOW)
    assert (len(fares.offers), fares.unchecked, fares.cut_short) == (1, ("EWR-SFO",), True)
    server.script(lambda request: Reply(status=404) if "EWR" in request.path else flightapi_reply([]))
    with pytest.raises(FaresUnavailableError, match="found nothing"):
        quick("flightapi", server.url).fares(query("JFK EWR"), NOW)


def test_a_failed_pair_fails_the_search_and_only_it_is_asked_again(server):
    server.script(lambda request: Reply(status=500) if "EWR" in request.path else flightapi_reply([offer()]))
    source = quick("flightapi", server.url, retries=())
    with pytest.raises(FaresUnavailableError, match="gave no answer"):
        source.fares(query("JFK EWR"), NOW)
    server.script(flightapi_reply([offer(origin="EWR")]))
    assert len(source.fares(query("JFK EWR"), NOW + timedelta(minutes=10)).offers) == 2
    assert len(server.requests) == 3
    later = NOW + timedelta(minutes=20)
    assert min(each.seen for each in source.fares(query("JFK EWR"), later).offers) > NOW
