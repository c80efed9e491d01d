"""What each live guide asks and reads, and how the settings put them together."""

import json
from dataclasses import replace
from datetime import date
from urllib.parse import parse_qs

import pytest

from adapters.guides.costs import dollars
from adapters.guides.openstreetmap import OpenStreetMapGuide
from adapters.guides.prices import quoted
from adapters.guides.serpapi import SerpApiGuide
from adapters.guides.wikivoyage import WikivoyageGuide
from adapters.http.serpapi import SerpApi
from agent.travel.guide import City, GuideUnavailableError
from bot.guides import build_guide
from bot.settings import Settings
from bot.sources import build_sources
from storage.database import open_database
from tests.conftest import Chat
from tests.fares.server import Reply, Server, recorded
from tests.guides import samples
from tests.guides.samples import LISBON, line, visit


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def serpapi(server):
    server.script(samples.serpapi_reply)
    return SerpApiGuide(SerpApi(server.url, "key", line("SerpApi")))


def priced(listings):
    return {listing.name: str(listing.price) for listing in listings}


def test_hotels_keep_the_currency_and_the_rules_that_google_gives(serpapi, server):
    hotel, loft = serpapi.stays(visit())
    assert (str(hotel.price), hotel.estimated, hotel.room, hotel.sleeps) == ("€140", False, "private", 2)
    assert (hotel.forbids, hotel.unstated) == ({"smoking"}, {"parties", "children", "visitors"})
    assert (loft.room, loft.sleeps, loft.forbids, loft.link) == ("entire", 4, None, None)
    asked = {"q": "Lisbon, Lisbon, Portugal", "check_in_date": "2027-03-04", "check_out_date": "2027-03-07"}
    assert server.requests[0].parameters.items() >= asked.items()


def test_rates_for_a_wide_window_are_estimates(serpapi, server):
    assert all(stay.estimated for stay in serpapi.stays(visit(last=date(2027, 3, 31))))
    assert server.requests[0].parameters["check_out_date"] == "2027-03-11"


def test_wishes_that_the_first_page_may_lack_are_searched_for(serpapi, server):
    found = serpapi.restaurants(visit(cuisines=("portuguese", "Thai")))
    assert [place.cuisines for place in found] == [("Portuguese",), ("Fine dining",), ("Thai",)]
    assert priced(found) == {"A Tasca": "€15", "Belo": "$59", "Siam": "$17"}
    assert len(server.requests) == 2
    serpapi.stays(visit(room="entire"))
    assert server.requests[-1].parameters["vacation_rentals"] == "true"


def test_a_recorded_page_of_hotels(serpapi, server):
    server.script(json.loads(recorded("serpapi/hotels_malang.json")))
    stays = serpapi.stays(visit())
    assert len(stays) == 20
    assert (stays[0].price.amount, stays[0].price.currency, stays[0].rating) == (626423, "IDR", 4.6)
    assert (stays[-1].room, stays[-1].sleeps) == ("entire", 5)


def test_wikivoyage_listings_and_their_prices(server):
    server.script(samples.WIKIVOYAGE)
    guide = WikivoyageGuide(server.url, line("Wikivoyage"))
    museum, garden = guide.sights(visit())
    assert priced([museum, garden]) == {"Tile Museum": "€8", "Estrela Garden": "$0"}
    assert (museum.kinds, museum.link) == (("Museum",), "https://tiles.example/")
    assert garden.link == f"{server.url}/wiki/Lisbon/Baixa"
    assert priced(guide.restaurants(visit())) == {"A Tasca": "€12", "Belo": "$34"}
    assert guide.restaurants(visit())[0].cuisines == ("Portuguese", "Seafood")
    assert priced(guide.stays(visit())) == {"Hotel Tejo": "€95", "Yes Hostel": "$26"}
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("text", "city", "price"),
    [
        ("$20–30", "Toronto", "CA$25"),
        ("US$20", "Toronto", "$20"),
        ("¥1,500", "Tokyo", "¥1,500"),
        ("¥90", "Beijing", "CN¥90"),
        ("12,50 €", "Paris", "€12.50"),
        ("3 courses for £25", "London", "£25"),
        ("$4000", "Boston", None),
        ("Moderate", "Boston", None),
    ],
)
def test_prices_in_a_guidebooks_words(text, city, price):
    found = quoted(text, City(city), dollars(20))
    assert (found and str(found)) == price


def test_openstreetmap_puts_the_well_known_first_and_marks_every_price(server):
    server.script(samples.OVERPASS)
    guide = OpenStreetMapGuide(server.url, line("OpenStreetMap"))
    assert list(priced(guide.sights(visit())).items()) == [("Tile Museum", "$13"), ("Miradouro da Graça", "$0")]
    assert guide.restaurants(visit())[0].cuisines == ("Mexican", "Tex Mex")
    hotel, hostel = guide.stays(visit())
    assert (hotel.forbids, hostel.forbids, hostel.room) == ({"pets"}, None, "shared")
    assert hotel.price.amount > 5 * hostel.price.amount
    assert all(place.estimated and "OpenStreetMap" in place.credit for place in (hotel, hostel))


def test_a_rare_cuisine_survives_a_long_list(server):
    pizzerias = [{"name": f"Pizza {n}", "amenity": "restaurant", "cuisine": "pizza", "phone": "1"} for n in range(99)]
    server.script(samples.overpass(*pizzerias, {"name": "Siam", "amenity": "restaurant", "cuisine": "thai"}))
    assert "Siam" in priced(OpenStreetMapGuide(server.url, line("OpenStreetMap")).restaurants(visit()))


@pytest.mark.parametrize("kind", [WikivoyageGuide, OpenStreetMapGuide])
def test_a_keyless_request_says_who_asks_and_holds_no_users_text(server, kind):
    server.script({"batchcomplete": True, "elements": []})
    kind(server.url, line("Service"), "zoë@example.org\r\nX: 1").sights(visit(replace(LISBON, name='Xyz"];out;')))
    (request,) = server.requests
    assert request.headers["user-agent"].startswith("Farebird/")
    assert "zoe@example.org" in request.headers["user-agent"]
    assert "x" not in request.headers
    sent = f"{request.parameters}{parse_qs(request.body)}"
    assert "38.72509" in sent
    assert "Xyz" not in sent


@pytest.fixture
def build(server, tmp_path):
    engine = open_database(f"sqlite:///{tmp_path / 'farebird.db'}")

    def built(catalog=None, demo=False, failing=(), **given):
        def reply(request):
            if any(part in request.path for part in failing):
                return Reply(status=429)
            pages = {"/w/api.php": samples.WIKIVOYAGE, "/api/interpreter": samples.OVERPASS}
            return pages.get(request.path) or samples.serpapi_reply(request)

        server.script(reply)
        urls = {f"{name}_url": server.url for name in ("wikivoyage", "overpass", "serpapi", "google")}
        settings = Settings(_env_file=None, **urls, **{"serpapi_key": None, **given})
        return build_guide(settings, build_sources(settings, engine, demo=demo), demo=demo, catalog=catalog)

    yield built
    engine.dispose()


def test_without_a_key_the_two_keyless_guides_are_merged(build):
    assert list(priced(build().sights(visit()))) == ["Tile Museum", "Estrela Garden", "Miradouro da Graça"]


def test_one_keyless_guide_will_do(build):
    assert list(priced(build(failing=["api.php"]).restaurants(visit()))) == ["El Sol"]
    with pytest.raises(GuideUnavailableError, match="Wikivoyage"):
        build(failing=["api"]).restaurants(visit())


def test_with_a_key_the_keyless_guides_take_over_when_the_budget_is_spent(build, server):
    guide = build(serpapi_key="key", serpapi_budget=1)
    assert guide.stays(visit())[0].credit == "Google Hotels"
    assert [request.path for request in server.requests] == ["/search.json"]
    assert "Wikivoyage" in guide.sights(visit())[0].credit


def test_the_demo_and_a_catalog_with_flights_ask_nobody(build, server, tmp_path):
    assert build(demo=True, serpapi_key="key").stays(visit())
    assert not build(samples.write(tmp_path / "tables", flights=samples.FLIGHTS)).stays(visit())
    assert not server.requests


def test_a_hotel_list_gets_the_rest_from_the_usual_guide(build, tmp_path):
    guide = build(samples.write(tmp_path / "tables", ours=samples.HOTELS))
    assert list(priced(guide.stays(visit()))) == ["Hôtel São Bento", "Casa Azul, Alfama"]
    assert "A Tasca" in priced(guide.restaurants(visit(City("Lisbon"))))


def plan(database, guide, text="", calls=""):
    reply = Chat(database, guide=guide).say(
        f"plan London to Lisbon, march 4 to 6 {text}", f"Plan From london To lisbon On march 4 Back 6 {calls}"
    )
    assert reply["plan"], reply["text"]
    return reply["plan"]["days"], reply["text"]


def test_a_plan_from_the_keyless_guides_credits_them_and_marks_estimates(build, database):
    days, text = plan(database, build(), "mexican food", "Eat mexican")
    assert "Hotel" in days[0]["stay"]["name"]
    assert any(day["sights"] for day in days)
    assert all(words in text for words in ("El Sol (Mexican), ~$", "Wikivoyage", "OpenStreetMap"))


def test_a_plan_from_serpapi_searches_for_its_wishes(build, database):
    days, text = plan(database, build(serpapi_key="key"), "whole flat, thai food", "Room entire Eat thai")
    assert all(words in text for words in ("whole place", "Siam (Thai", "Google Hotels"))
    assert len(days) == 3


def test_a_plan_from_a_hotel_list_and_the_keyless_guides(build, database, tmp_path):
    days, text = plan(database, build(samples.write(tmp_path / "tables", ours=samples.HOTELS)))
    assert days[0]["stay"]["name"] in ("Hôtel São Bento", "Casa Azul, Alfama")
    assert "A Tasca" in text
