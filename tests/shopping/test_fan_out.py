"""How a flexible search spends its calls, against an exhaustive look at the demo world."""

import io
import threading
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.fares.cached import CachedFares
from adapters.fares.demo import DemoFares
from adapters.pictures.calendar import draw_calendar
from agent.replies.attachments import FareCalendar
from agent.replies.overview import date_ranges, unchecked_words
from agent.shopping.shop import shop
from agent.travel.fares import FareQuery
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Party, Search
from tests.shopping.sources import Counted

NOW = datetime.fromisoformat("2027-03-01T09:00:00-05:00")
FIRST = date(2027, 5, 1)


def window(days, to=("DEN",), stay=None, **filters):
    out = Leg(origins=("BOS",), destinations=to, date=FIRST, until=FIRST + timedelta(days - 1), stay=stay)
    back = [Leg(origins=to, destinations=("BOS",))] if stay else []
    return Search(legs=(out, *back), returns=bool(stay), filters=Filters(**filters), anywhere=not to)


@settings(max_examples=25)
@given(
    st.integers(1, 6),
    st.sampled_from([("DEN",), ("DEN", "ORD", "MDW"), ("SFO", "OAK")]),
    st.sampled_from([None, (2, 2), (2, 3)]),
    st.integers(3, 12),
)
def test_going_further_reaches_everything_once_and_keeps_to_the_budget(days, to, stay, budget):
    counted, search = Counted(budget), window(days, to, stay)
    source, survey, asked = CachedFares(counted), None, []
    while True:
        results = shop(search, Profile(), source, NOW, survey=survey, further=True)
        assert 0 < len(counted.asked) <= budget
        asked += [query for query in counted.taken() if not query.outbound]
        survey = results.coverage.survey
        assert bool(unchecked_words(results.coverage, search)) == bool(results.unchecked)
        if not results.unchecked:
            break
    reached = [(code, query.day, query.return_day) for query in asked for code in query.destinations]
    assert len(set(reached)) == len(reached) == days * len(to) * (stay[1] - stay[0] + 1 if stay else 1)


def test_calls_run_side_by_side_and_the_result_is_the_same():
    together, told = Counted(8, calls_at_once=4), []
    together.meeting = threading.Barrier(4, timeout=20)
    results = shop(window(31), Profile(), together, NOW, progress=told.append)
    alone = shop(window(31), Profile(), Counted(8), NOW)
    assert [each.offer for each in results.matches] == [each.offer for each in alone.matches]
    assert (len(told), told[0], told[-1]) == (8, "Checking dates: 1 of 4", "Checking more dates: 4 of 4")


def test_midweek_days_come_first_and_then_the_neighbours_of_a_cheap_one():
    def sale(offer):
        cheap = 16 <= offer.journeys[0].departs.day <= 20
        return replace(offer, price=Money(Decimal(100 if cheap else 400), "USD"))

    source = Counted(8)
    source.change = sale
    shop(window(31), Profile(), source, NOW)
    days = [query.day.day for query in source.asked]
    assert (sorted(days[:4]), sorted(days[4:])) == ([4, 11, 18, 25], [15, 17, 19, 20])


@pytest.mark.parametrize("filters", [{}, {"max_stops": 0}, {"not_airlines": ("WN",)}])
def test_the_lowest_round_trip_is_the_lowest_of_all(filters):
    search, demo, fares = window(2, stay=(3, 3), **filters), DemoFares(), []
    for day in (FIRST, FIRST + timedelta(1)):
        query = FareQuery(("BOS",), ("DEN",), day, day + timedelta(3), Party(), "economy", "USD")
        for outbound in demo.fares(query, NOW).offers:
            fares += [
                offer.price.amount
                for offer in demo.fares(replace(query, outbound=outbound.journeys[0]), NOW).offers
                if offer.stops <= filters.get("max_stops", 9)
                and not any(s.airline in filters.get("not_airlines", ()) for j in offer.journeys for s in j.segments)
            ]
    source = Counted()
    assert shop(search, Profile(), source, NOW, lowest=True).matches[0].amount == min(fares)
    assert filters or len(source.asked) == 3
    assert min(each.amount for each in shop(search, Profile(), source, NOW).matches) == min(fares)


def test_a_caller_can_tell_a_short_budget_from_a_failure():
    short, failing = Counted(5), Counted()
    failing.fails_after = 2
    outcomes = [shop(window(7), Profile(), source, NOW, lowest=True) for source in (Counted(), short, failing)]
    assert [(results.unchecked, results.cut_short) for results in outcomes] == [(0, False), (2, False), (5, True)]


def test_a_year_of_anywhere_is_cut_to_the_budget_and_says_what_it_checked():
    search, source = window(330, (), (1, 60)), Counted(5)
    results = shop(search, Profile(), source, NOW)
    assert len(source.asked) == 5
    assert unchecked_words(results.coverage, search).startswith("I checked only these so far: ")


def test_ranges_of_dates():
    days = [FIRST + timedelta(ahead) for ahead in (0, 1, 2, 6, 29, 30, 31, 32)]
    assert date_ranges(days) == "1-3, 7, 30-31 May and 1-2 Jun"


def test_the_picture_shows_each_day_and_only_the_cheapest_months_of_many():
    fares = tuple((FIRST + timedelta(31 * month), Decimal(1900 - month)) for month in range(6))
    picture = FareCalendar("A $5 to $6 title", "USD", (*fares, (date(2027, 10, 7), None)), (date(2027, 10, 8),))
    figure = draw_calendar(picture)
    figure.savefig(io.BytesIO(), format="png")
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert {"October 2027", "1,895", "?", "-"} <= set(texts)
    assert "May 2027" not in texts
    assert "other months not shown" in " ".join(texts)
