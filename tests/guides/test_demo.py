"""The demo guide, and the roads that are estimated for every guide without a table of them."""

import pytest

from adapters.guides.demo import DemoGuide
from agent.travel.guide import City
from tests.guides.samples import LISBON, PORTO, visit


def test_a_city_always_has_the_same_places_and_the_next_has_others():
    assert DemoGuide().stays(visit(LISBON)) == DemoGuide().stays(visit(City("lisbon")))
    assert DemoGuide().stays(visit(LISBON)) != DemoGuide().stays(visit(PORTO))


@pytest.mark.parametrize("name", ["Austin", "Ulaanbaatar", "Nuuk"])
def test_any_city_suits_a_week_with_a_dog_and_says_that_it_is_invented(name):
    guide, asked = DemoGuide(), visit(City(name))
    assert any(stay.room == "entire" and "pets" not in stay.forbids for stay in guide.stays(asked))
    assert len(guide.restaurants(asked)) >= 21
    assert all("invented" in sight.credit for sight in guide.sights(asked))


def test_prices_follow_the_country():
    zurich, hanoi = (sum(s.price.amount for s in DemoGuide().stays(visit(City(name)))) for name in ("Zurich", "Hanoi"))
    assert zurich > 2 * hanoi


def modes(route):
    return [road.mode for road in DemoGuide().roads(*(City(code, airports=(code,)) for code in route.split("-")))]


@pytest.mark.parametrize(
    "route", ["DEN-ABQ", "CDG-AMS", "LIS-MAD", "SYD-MEL", "BFS-DUB", "AKL-WLG", "FCO-MXP", "SIN-KUL"]
)
def test_cities_on_one_road_network_can_be_driven_between(route):
    assert "drive" in modes(route)


@pytest.mark.parametrize(
    "route",
    [
        *("LHR-CDG", "LHR-DUB", "HNL-OGG", "BCN-PMI", "FCO-CAG", "ATH-JTR", "ATH-HER", "MEL-HBA", "WLG-CHC", "MIA-NAS"),
        *("HEL-TLL", "ICN-CJU", "FCO-SPU", "BRI-TIA", "JFK-LAX", "SEA-JNU", "AGP-TNG", "NCE-AJA", "LIS-FNC", "LIS-LIS"),
    ],
)
def test_no_road_crosses_the_sea_or_takes_days(route):
    assert modes(route) == []


def test_only_a_short_way_has_a_taxi():
    assert modes("AUS-SAT") == ["drive", "taxi"]
    assert modes("AUS-ELP") == ["drive"]
