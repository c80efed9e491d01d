"""Properties of the wishes, over the demo world's offers."""

from datetime import date, datetime, time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.fares.cached import CachedFares
from adapters.fares.demo import DemoFares
from agent.shopping.demands import demands_of, judge
from agent.shopping.shop import shop
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Search
from agent.wishes import WISHES, wishes_in
from agent.world.airports import airports
from grammars.clauses import parse
from training.labels import written_lines

NOW = datetime.fromisoformat("2027-03-01T09:00:00-05:00")
SOURCE = CachedFares(DemoFares())


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True).map(tuple)


CLOCK = st.builds(time, st.integers(0, 23))
VALUES = {
    "max_price": st.integers(50, 900).map(Decimal),
    "max_stops": st.integers(0, 1),
    "stop_saves": st.integers(20, 200).map(Decimal),
    "airlines": some("DL", "UA", "BA"),
    "not_airlines": some("DL", "UA", "AA", "B6"),
    "alliance": st.sampled_from(["star", "oneworld", "skyteam"]),
    "aircraft": some("airbus", "787"),
    "not_aircraft": some("boeing", "airbus"),
    "via": some("ORD", "ATL"),
    "not_via": some("ORD", "DEN"),
    **dict.fromkeys(("depart_after", "depart_before", "arrive_after", "arrive_before"), CLOCK),
    "max_minutes": st.integers(200, 800),
    "min_layover": st.integers(60, 200),
    "max_layover": st.integers(30, 200),
    "redeye": st.just(False),
    "basic": st.just(False),
    "refundable": st.just(True),
    "bags": st.integers(1, 2),
}
FILTERS = (
    st.lists(st.sampled_from(list(VALUES)), max_size=3, unique=True)
    .flatmap(lambda keys: st.fixed_dictionaries({key: VALUES[key] for key in keys}))
    .map(lambda given: Filters(**given))
)


@st.composite
def searches(draw):
    here, there = draw(st.sampled_from([(("JFK",), ("SFO",)), (("BOS",), ("LHR", "LGW")), (("AUS",), ("PDX",))]))
    legs = [Leg(origins=here, destinations=there, date=date(2027, 4, 9), filters=draw(st.just(Filters()) | FILTERS))]
    if back_from := draw(st.sampled_from([None, there, ("DEN",)])):
        legs.append(Leg(origins=back_from, destinations=here, date=date(2027, 4, 16)))
    return Search(legs=tuple(legs), returns=bool(back_from), filters=draw(FILTERS))


@given(searches(), FILTERS)
def test_there_are_flights_that_break_no_wish_or_else_repairs_that_work(search, standing):
    profile = Profile(filters=standing)
    results = shop(search, profile, SOURCE, NOW)
    assert bool(results.matches) != bool(results.repairs)
    assert not any(judge(each.offer, demands_of(search, profile)).broken for each in results.matches)
    for repair in results.repairs:
        assert shop(repair.search, profile, SOURCE, NOW).matches, repair.text


@given(FILTERS)
def test_a_bent_wish_admits_the_offer_that_it_was_bent_for(filters):
    search = Search(legs=(Leg(origins=("BOS",), destinations=("LHR",), date=date(2027, 4, 9)),))
    for each in shop(search, Profile(), SOURCE, NOW).matches:
        for wish in wishes_in(filters, "USD"):
            if wish.test(each.offer, [0]) is False:
                looser = Filters().but(**wish.bend(each.offer, [0]).changes)
                assert all(bent.test(each.offer, [0]) for bent in wishes_in(looser, "USD"))


CLAUSES = {
    "max_price": "Under",
    "max_stops": "Stops",
    "stop_saves": "Saves",
    "airlines": "Only delta",
    "not_airlines": "Not united",
    "alliance": "Only oneworld",
    "aircraft": "Only airbus",
    "not_aircraft": "Not boeing",
    "via": "Via",
    "not_via": "Not o'hare",
    "depart_after": "After",
    "depart_before": "Before",
    "arrive_after": "Land After",
    "arrive_before": "Land Before",
    "max_minutes": "Duration",
    "min_layover": "Minimum",
    "max_layover": "Maximum",
    "redeye": "Not redeye",
    "basic": "Not basic",
    "refundable": "Only refundable",
    "bags": "Bags",
}


@given(st.data())
def test_every_filter_is_a_wish_with_wording(data):
    keys = Filters.model_fields.keys() - {"currency", "sort"}
    assert keys == {key for kind in WISHES for key in kind.keys} == VALUES.keys()
    key = data.draw(st.sampled_from(sorted(keys)))
    (wish,) = wishes_in(Filters(**{key: data.draw(VALUES[key])}), "USD")
    assert wish.words()


def test_every_wish_has_a_clause_with_training_examples():
    taught = {str(clause) for _, _, line in written_lines() for clause in parse(line)}
    for key in (key for kind in WISHES for key in kind.keys):
        assert any(clause.startswith(f" {CLAUSES[key]}") for clause in taught), key


def flight(origin, departs, destination, arrives, aircraft=None):
    times = (
        datetime.fromisoformat(t).replace(tzinfo=airports()[a].zone)
        for a, t in ((origin, departs), (destination, arrives))
    )
    return Offer(
        Money(Decimal(480), "EUR"), (Journey((Segment(origin, destination, *times, "DL", "1", aircraft),)),), "test"
    )


@pytest.mark.parametrize(
    ("wished", "offer", "verdict"),
    [
        ({"redeye": False}, flight("SFO", "2027-04-09T22:00", "JFK", "2027-04-10T06:30"), False),
        ({"redeye": False}, flight("SFO", "2027-04-09T17:00", "JFK", "2027-04-10T01:30"), True),
        ({"arrive_before": time(18)}, flight("SFO", "2027-04-09T22:00", "JFK", "2027-04-10T06:30"), False),
        ({"arrive_before": time(9)}, flight("JFK", "2027-04-09T19:00", "LHR", "2027-04-10T07:00"), True),
        ({"max_minutes": 150}, flight("BOS", "2027-03-14T01:00", "ATL", "2027-03-14T04:30"), True),
        ({"not_aircraft": ("boeing",)}, flight("BOS", "2027-04-09T09:00", "ATL", "2027-04-09T12:00"), None),
        ({"max_price": Decimal(500)}, flight("BOS", "2027-04-09T09:00", "ATL", "2027-04-09T12:00"), False),
    ],
)
def test_edges(wished, offer, verdict):
    (wish,) = wishes_in(Filters(**wished), "USD")
    assert wish.test(offer, [0]) is verdict
