from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import combinations, permutations, product
from random import Random

import pytest

from adapters.fares.demo import DemoFares
from agent.planner.atlas import atlas_of
from agent.planner.check import faults
from agent.planner.clock import Clock
from agent.planner.outcome import Brief
from agent.planner.planner import plan_trip
from agent.planner.supply import Supply
from agent.replies.plan_words import no_plan
from agent.travel.plan import Destination, Region, Trip
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Search
from tests.conftest import MONDAY
from tests.planning.world import catalog

FIRST = date(2027, 3, 12)
TOWNS = ("Austin", "Dallas", "Houston", "Waco")
CUISINES = ("thai", "greek", "cuban")


def trip_in(guide, nights=2, to=None, filters=None, **wishes):
    atlas, legs = atlas_of(guide), (Leg(date=FIRST), Leg(date=FIRST + timedelta(nights)))
    return Trip(
        origin=atlas.city("Denver", []),
        destinations=(Destination(city=atlas.city(to, [])),) if to else (),
        search=Search(legs=legs, returns=True, filters=filters or Filters()),
        **wishes,
    )


def solve(trip, guide, seconds=60):
    supply = Supply(trip, Profile(), DemoFares(), guide, datetime.fromisoformat(MONDAY))
    return plan_trip(Brief(trip), supply, Clock(seconds)), supply


class RandomWorld:
    """Flights leave at 06:00 and land at 23:00, so that travel days have no meals."""

    def __init__(self, seed):
        random, places = Random(seed), ("Denver", *TOWNS)
        moves = product(permutations(places, 2), range(5))
        self.fares = {(*ends, day): random.randint(50, 200) for ends, day in moves if random.random() < 0.6}
        self.stays = {
            town: [(random.randint(20, 200), random.randint(1, 3), random.random() < 0.6) for _ in range(4)]
            for town in TOWNS
        }
        self.tables = {
            town: [(random.randint(5, 60), random.choice([*CUISINES, *["plain"] * 6])) for _ in range(7)]
            for town in TOWNS
        }

    def csv(self):
        def rows(listings):
            return ((f"{town} {'abcdefg'[n]}", town, *each) for town in TOWNS for n, each in enumerate(listings[town]))

        return {
            "cities": "city,state\nDenver,Colorado\n" + "".join(f"{town},Texas\n" for town in TOWNS),
            "flights": "from,to,date,departs,arrives,price\n"
            + "".join(
                f"{a},{b},{FIRST + timedelta(day)},06:00,23:00,{fare}\n" for (a, b, day), fare in self.fares.items()
            ),
            "stays": "name,city,price per night,minimum nights,pets allowed\n"
            + "".join(
                f"{n},{c},{price},{least},{'yes' if pets else 'no'}\n" for n, c, price, least, pets in rows(self.stays)
            ),
            "restaurants": "name,city,average cost,cuisines\n"
            + "".join(",".join(map(str, row)) + "\n" for row in rows(self.tables)),
        }

    def minimum(self, pets=True, cuisines=CUISINES[:2]):
        """Of four nights in two towns, by trying everything."""
        totals = []
        for (one, other), day in product(permutations(TOWNS, 2), (1, 2, 3)):
            fares = [self.fares.get(move) for move in (("Denver", one, 0), (one, other, day), (other, "Denver", 4))]
            stops = ((one, day), (other, 4 - day))
            beds = [
                min(
                    (price * n for price, least, takes in self.stays[town] if least <= n and takes >= pets),
                    default=None,
                )
                for town, n in stops
            ]
            if None not in fares + beds:
                menus = product(*(combinations(self.tables[town], 3 * (n - 1)) for town, n in stops))
                tasty = (a + b for a, b in menus if set(cuisines) <= {cuisine for _, cuisine in a + b})
                totals += [sum(fares + beds) + sum(price for price, _ in menu) for menu in tasty]
        return min(totals, default=None)


@pytest.mark.parametrize("seed", range(12))
def test_the_minimum_and_the_clash_agree_with_trying_everything(tmp_path, seed):
    world = RandomWorld(seed)
    guide, least = catalog(tmp_path, tables=world.csv()), world.minimum()
    wishes = {"region": Region(name="Texas"), "count": 2, "rules": ("pets",), "cuisines": CUISINES[:2]}
    wishes["fixed"] = ("dates", "destination")
    outcome, _ = solve(trip_in(guide, 4, filters=Filters(sort="price"), **wishes), guide)
    assert (outcome.plan and outcome.plan.total.amount) == least
    assert outcome.is_minimum == bool(least)

    budget = (least or 5000) - 1
    outcome, _ = solve(trip_in(guide, 4, filters=Filters(max_price=Decimal(budget)), **wishes), guide)
    if least:
        assert outcome.repairs[0].trip.budget == least

    def is_possible(needs):
        values = {need.value or need.kind for need in needs}
        total = world.minimum("pets" in values, values & set(CUISINES))
        return total is not None and (total <= budget or "budget" not in values)

    assert not is_possible(outcome.clash)
    assert all(is_possible(set(outcome.clash) - {need}) for need in outcome.clash)


def test_running_out_of_time_proves_nothing(tmp_path):
    guide = catalog(tmp_path)
    outcome, supply = solve(trip := trip_in(guide, to="Austin"), guide, seconds=0)
    assert (outcome.timed_out, outcome.clash, outcome.repairs) == (True, None, [])
    assert "there may well be one" in no_plan(trip, outcome, supply, has_refused=False)[0]


def test_threads_solve_side_by_side(tmp_path):
    guide = catalog(tmp_path)
    trip = trip_in(guide, 4, region=Region(name="Texas"), count=2, cuisines=("thai",))
    with ThreadPoolExecutor(4) as pool:
        plans = [outcome.plan for outcome, _ in pool.map(lambda _: solve(trip, guide), range(8))]
    assert plans[0]
    assert all(plan == plans[0] for plan in plans)


def test_the_checker_finds_what_is_wrong_with_a_plan(tmp_path):
    guide = catalog(tmp_path)
    trip = trip_in(guide, to="Austin", filters=Filters(max_stops=0), avoided=("drive", "taxi"))
    outcome, supply = solve(trip, guide)
    first, full, last = outcome.plan.days

    def found(*days, **wishes):
        return "; ".join(faults(outcome.plan.but(days=days or outcome.plan.days), trip.but(**wishes), supply))

    assert found() == ""
    assert "not in Austin for breakfast" in found(first.but(meals=full.meals[:1]), full, last)
    assert "visited twice" in found(first.but(meals=full.meals[-1:]), full, last)
    assert "is not filled" in found(first, full.but(meals=full.meals[1:]), last)
    assert "the night of 2027-03-13" in found(first, full.but(night=None), last)
    assert "it costs" in found(first, full.but(night=full.night.but(cost=Decimal(1))), last)
    assert "do not run" in found(first, last)
    assert "breaks its minimum stay or a wish" in found(room="shared")
    assert "no thai" in found(cuisines=("thai",))
    assert "the transport" in found(avoided=("flight",))
    assert "breaks a wish" in found(search=trip.search.but(filters=Filters(airlines=("UA",))))
    assert "it costs" in found(search=trip.search.but(filters=Filters(max_price=Decimal(100))))
