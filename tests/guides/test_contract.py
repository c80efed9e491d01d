"""What every guide promises, and what each live one does when its service misbehaves."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from adapters.guides.catalog import CatalogGuide
from adapters.guides.demo import DemoGuide
from adapters.guides.openstreetmap import OpenStreetMapGuide
from adapters.guides.serpapi import SerpApiGuide
from adapters.guides.wikivoyage import WikivoyageGuide
from adapters.http.serpapi import SerpApi
from agent.travel.guide import GuideUnavailableError, Restaurant, Sight, Stay
from agent.travel.search import Party
from tests.fares.server import Reply, Server
from tests.guides import samples
from tests.guides.samples import LISBON, NOW, PORTO, line, visit

KEY = "not-for-anyone"
# Each one's maker, and its service's full, empty, failed and misshapen replies with status 200.
LIVE = {
    "serpapi": (
        lambda url: SerpApiGuide(SerpApi(url, KEY, line("SerpApi"))),
        samples.serpapi_reply,
        {"error": "Google hasn't returned any results for this query."},
        {"error": f"We couldn't get valid results for {KEY}."},
        {"search_metadata": {}, "properties": [7], "local_results": [7]},
    ),
    "wikivoyage": (
        lambda url: WikivoyageGuide(url, line("Wikivoyage")),
        samples.WIKIVOYAGE,
        {"batchcomplete": True},
        {"error": {"code": "internal_api_error"}},
        {"query": {"pages": [{"revisions": [{}]}]}},
    ),
    "openstreetmap": (
        lambda url: OpenStreetMapGuide(url, line("OpenStreetMap")),
        samples.OVERPASS,
        {"elements": []},
        {"elements": [], "remark": "runtime error: Query timed out"},
        {"elements": [{"tags": {"name": 7}}]},
    ),
}
KINDS = {"stays": Stay, "restaurants": Restaurant, "sights": Sight}


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(params=["demo", "catalog", *LIVE])
def guide(request, server, tmp_path):
    if request.param == "demo":
        return DemoGuide()
    if request.param == "catalog":
        tables = {"a": samples.HOTELS, "b": samples.RESTAURANTS, "c": samples.SIGHTS}
        return CatalogGuide(samples.write(tmp_path, **tables), DemoGuide())
    make, full, *_ = LIVE[request.param]
    server.script(full)
    return make(server.url)


@pytest.mark.parametrize("kind", KINDS)
def test_listings_are_fit_to_plan_with(guide, kind):
    listings = getattr(guide, kind)(visit())
    assert listings
    assert len({listing.name for listing in listings}) == len(listings)
    for listing in listings:
        assert type(listing) is KINDS[kind]
        assert listing.name == listing.name.strip() != ""
        assert listing.price.to("USD").amount >= (0 if kind == "sights" else 1)
        assert listing.rating is None or 0 < listing.rating <= 5
        assert listing.link is None or listing.link.startswith("http")
        assert listing.credit or isinstance(guide, CatalogGuide)


def test_threads_get_one_answer_for_at_most_one_request(guide, server):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: guide.sights(visit()), range(8)))
    assert all(answer == answers[0] for answer in answers)
    assert len(server.requests) <= 1


def test_roads_and_allowances_need_no_network(guide, server):
    (drive,) = (road for road in guide.roads(LISBON, PORTO) if road.mode == "drive")
    assert drive.estimated
    assert 150 < drive.minutes < 300
    allowance = guide.allowance(LISBON)
    assert allowance.estimated
    assert allowance.meals.amount > 0 < allowance.night.amount
    assert not guide.has_flights
    assert not guide.flights(LISBON, PORTO, date(2027, 3, 4), Party())
    assert not server.requests


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", LIVE)
def test_an_empty_answer_is_no_failure(server, name, kind):
    make, _, empty, *_ = LIVE[name]
    server.script(empty)
    assert not getattr(make(server.url), kind)(visit())


FAULTS = [
    *(Reply(status=status) for status in (401, 404, 429, 504)),
    *(Reply(body) for body in ("<html>Busy</html>", "", "[]", "null", "{}")),
    Reply(fault="drop"),
    Reply('{"elements": []}', fault="cut"),
    3,
    4,
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
@pytest.mark.parametrize("name", LIVE)
def test_a_failure_never_passes_for_an_empty_city(server, name, fault, caplog):
    server.script(LIVE[name][fault] if isinstance(fault, int) else fault)
    with pytest.raises(GuideUnavailableError, match=f"(?i)^{name} ") as raised:
        LIVE[name][0](server.url).stays(visit())
    assert KEY not in f"{raised.value}{caplog.text}"


@pytest.mark.parametrize("name", LIVE)
def test_a_failure_is_not_kept_and_an_answer_goes_stale(server, name):
    make, full, *_ = LIVE[name]
    guide = make(server.url)
    server.script("not JSON", full)
    with pytest.raises(GuideUnavailableError):
        guide.sights(visit())
    assert guide.sights(visit()) == guide.sights(visit(now=NOW + timedelta(days=6)))
    assert len(server.requests) == 2
    guide.sights(visit(now=NOW + timedelta(days=8)))
    assert len(server.requests) == 3


@pytest.mark.parametrize("name", LIVE)
def test_a_refusal_stops_the_requests(server, name):
    guide = LIVE[name][0](server.url)
    server.script(Reply(status=429))
    for city in (LISBON, PORTO):
        with pytest.raises(GuideUnavailableError, match="try again"):
            guide.sights(visit(city))
    assert len(server.requests) == 1
