"""For a trip with no plan: the smallest changes that are known to work, each with its plan."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from agent.phrases import counted, day, listed
from agent.planner import needs
from agent.planner.check import checked
from agent.planner.frame import nights_needed
from agent.planner.layout import lay_out
from agent.planner.needs import BUDGET, Need, Needs
from agent.planner.problem import NOTHING
from agent.planner.solver import Solver
from agent.planner.supply import Supply
from agent.shopping.demands import Demand, demands_of
from agent.shopping.repairs import bent
from agent.travel.guide import City
from agent.travel.offers import Offer
from agent.travel.plan import Destination, Plan, Repair, Trip
from agent.travel.search import Leg
from agent.wishes.fare import MaxPrice

SHIFT = timedelta(days=3)
MOST_OTHER_CITIES = 24
"""Tried in place of those of a trip with several. For a trip to one city, all are tried."""
GOING: dict[str, str] = {"flight": "fly", "drive": "drive", "taxi": "take a taxi"}


def _with_flights(trip: Trip, plan: Plan, demand: Demand, supply: Supply) -> tuple[Trip, str]:
    last, search = len(plan.travels) - 1, needs.flight_search(trip)
    legs = ((0 if number == 0 else 2 if number == last else 1, each.by) for number, each in enumerate(plan.travels))
    words = []
    for leg, offer in legs:
        # Each bend may uncover another wish, such as the profile's behind the trip's.
        for _ in range(3):
            for each in demands_of(search, supply.profile):
                if (
                    isinstance(offer, Offer)
                    and each.wish.keys == demand.wish.keys
                    and leg in each.legs
                    and (each.wish.test(offer, [0]) is False or each.wish.keys == ("stop_saves",))
                ):
                    bend = each.wish.bend(offer, [0])
                    search = bent(search, supply.profile, each, bend)
                    words.append(bend.words)
    if isinstance(demand.wish, MaxPrice):
        words = ["set your fare limit aside"]
    out, middle, back = search.legs
    # A wish holds between cities where it holds both ways, so what was bent there is bent both ways.
    before = needs.flight_search(trip).legs[1].filters
    moved = {key: getattr(middle.filters, key) for key in demand.wish.keys}
    if middle.filters != before:
        out, back = (leg.but(filters=leg.filters.without(*moved)) for leg in (out, back))
    filters = search.filters.but(max_price=trip.budget)
    changed = search.but(legs=(out, back), filters=filters, price_each=trip.search.price_each)
    return trip.but(search=changed), listed(dict.fromkeys(words or ["bend your flight wishes"]))


def _without(trip: Trip, plan: Plan, need: Need, supply: Supply) -> tuple[Trip, str]:
    """The trip with one wish bent just far enough for this plan, and how to say so."""
    stays = [each.night.stay for each in plan.days if each.night]
    match need.kind, need.value:
        case _, Demand() as demand:
            return _with_flights(trip, plan, demand, supply)
        case "budget", _:
            search = trip.search.but(filters=trip.search.filters.but(max_price=plan.total.amount), price_each=None)
            return trip.but(search=search), f"raise the budget to {plan.total}"
        case "room_type", _:
            rooms = dict.fromkeys(needs.ROOMS[stay.room] for stay in stays if stay.room)
            return trip.but(room=None), f"take {listed(rooms) if rooms else 'another kind of room'}"
        case "stars", _:
            lowest = min(stay.rating or 5 for stay in stays)
            return trip.but(stars=lowest), f"accept a stay rated {lowest:g}"
        case "transport", _:
            used = [mode for mode in trip.avoided if any(each.mode == mode for each in plan.travels)]
            rest = tuple(mode for mode in trip.avoided if mode not in used)
            return trip.but(avoided=rest), listed(GOING[mode] for mode in used)
        case "house_rules", rule:
            return trip.but(rules=tuple(r for r in trip.rules if r != rule)), f"take a stay that does not allow {rule}"
        case "cuisine", cuisine:
            rest = tuple(each for each in trip.cuisines if each != cuisine)
            return trip.but(cuisines=rest), f"skip the {str(cuisine).title()} food"
        case "sights", kind:
            return trip.but(sights=tuple(each for each in trip.sights if each != kind)), f"skip the {kind}"
    shares = listed(f"{counted(plan.nights_in(city), 'night')} in {city.name}" for city in plan.cities)
    untimed = tuple(Destination(city=each.city) for each in trip.destinations)
    return _on_its_days(trip, plan).but(destinations=untimed, nights_each=None), f"spend {shares}"


def _on_its_days(trip: Trip, plan: Plan) -> Trip:
    days = zip(trip.search.legs, (plan.days[0], plan.days[-1]), strict=True)
    return trip.but(search=trip.search.but(legs=tuple(Leg(date=each.date, filters=leg.filters) for leg, each in days)))


def _to_its_cities(trip: Trip, plan: Plan) -> tuple[Trip, str]:
    named = {each.city: each for each in trip.destinations}
    new = [city.name for city in plan.cities if city not in named]
    gone = [city.name for city in named if city not in plan.cities] or [trip.region.name if trip.region else ""]
    words = f"go to {listed(new)} instead of {listed(gone)}" if new else f"leave out {listed(gone)}"
    if len(plan.cities) < trip.city_count and trip.region:
        words = f"visit only {listed(city.name for city in plan.cities)}"
    destinations = tuple(named.get(city, Destination(city=city)) for city in plan.cities)
    return trip.but(destinations=destinations, region=None, count=None), words


def _repair(trip: Trip, solver: Solver, dropped: Needs, moved: str | None) -> Repair:
    problem, supply = solver.problem, solver.problem.supply
    held = frozenset(problem.needs) - dropped
    frugal = BUDGET in dropped or trip.wants_cheapest
    solution = solver.cheapest(held)[0] if frugal else solver.well_rated(held)
    assert solution  # noqa: S101 (these wishes were found to hold together)
    plan = lay_out(problem, solution, solution.cost if frugal else solver.budget if BUDGET in held else None)
    words, changes = [], {key for need in dropped for key in need.changes} | ({moved} if moved else set())
    if moved == "destination":
        trip, said = _to_its_cities(trip, plan)
        words.append(said)
    elif moved:
        trip = _on_its_days(trip, plan)
        words.append(f"travel {day(plan.days[0].date)} to {day(plan.days[-1].date)}")
    for need in sorted(dropped, key=problem.rank, reverse=True):
        if need.kind != "destination":
            trip, said = _without(trip, plan, need, supply)
            words.append(said)
    text = listed(dict.fromkeys(words)) + ("" if BUDGET in dropped else f": {plan.total}")
    checked(plan, trip, supply)
    return Repair(text=text[0].upper() + text[1:], changes=tuple(sorted(changes)), trip=trip, plan=plan)


def _corrections(solver: Solver, loose: Sequence[Need], clash: Needs) -> Iterator[Needs]:
    """Sets of wishes to give up, of which no part would do. `loose` are those that may go, the first to keep first."""
    every = frozenset(solver.problem.needs)
    if not solver.any(every - set(loose)):
        return
    singles = [need for need in reversed(loose) if need in clash and solver.any(every - {need})]
    yield from (frozenset([need]) for need in singles)
    orders = [[need for need in loose if need not in singles]]
    for order in orders:
        dropped = frozenset(order)
        if solver.any(every - dropped):
            for need in order:
                dropped -= {need} if solver.any(every - (dropped - {need})) else NOTHING
            yield dropped
            if order is orders[0]:
                orders += [[other for other in order if other != need] for need in order if need in dropped]


def _other_cities(trip: Trip, cities: Sequence[City], supply: Supply) -> list[City]:
    most = supply.cities_left if trip.city_count == 1 else min(supply.cities_left, MOST_OTHER_CITIES)
    home = [trip.origin] if trip.origin else []
    near = supply.atlas.near([*cities, *home] if trip.region or not cities else cities)
    others = (city for city in near if city.name not in (*trip.skipped, *(each.name for each in home)))
    return [*cities, *list(others)[: max(0, most)]]


def _around_its_dates(trip: Trip) -> Trip:
    out, back = trip.search.legs
    least, most = trip.nights or nights_needed(trip)
    needed = nights_needed(trip)
    stay = (
        (least, most)
        if needed[0] <= most and least <= needed[1]
        else (needed[0] if most < needed[0] else needed[1],) * 2
    )
    if out.date and not out.until and stay == (least, most):
        # A window holds the whole trip, so it has to reach to the latest return.
        out = out.but(date=out.date - SHIFT, until=out.date + SHIFT + timedelta(most))
    return trip.but(search=trip.search.but(legs=(out.but(stay=stay), Leg(filters=back.filters))))


def repairs(
    solver: Solver, clash: Needs, solver_for: Callable[[Trip, Sequence[City], int], Solver]
) -> Iterator[Repair]:
    """The likeliest to be welcome first. They are worked out one by one, so a time limit keeps those found by then."""
    trip, frame, supply = solver.problem.trip, solver.problem.frame, solver.problem.supply
    loose = [need for need in reversed(solver.problem.needs) if set(trip.fixed).isdisjoint(need.changes)]
    places = [need for need in loose if need.kind == "destination"]
    wishes = [need for need in loose if need not in places]
    found = list(dict.fromkeys(_corrections(solver, wishes, clash)))
    # Leaving the dog behind or going hungry comes after going somewhere else.
    mild = [each for each in found if not any(need.kind in ("house_rules", "cuisine") for need in each)]
    yield from (_repair(trip, solver, dropped, None) for dropped in sorted(mild, key=len)[:2])

    if places:
        count = min(frame.count, max(1, trip.nights[1])) if trip.nights else frame.count
        wide = solver_for(trip.but(ordered=False), _other_cities(trip, frame.cities, supply), count)
        dropped = next(_corrections(wide, [*wishes, *places], NOTHING), NOTHING)
        if dropped & set(places) or (count < frame.count and wide.any(frozenset(wide.problem.needs) - dropped)):
            yield _repair(trip.but(ordered=False), wide, dropped, "destination")
    yield from (_repair(trip, solver, each, None) for each in found if each not in sorted(mild, key=len)[:2])

    if "dates" not in trip.fixed:
        moved = solver_for(_around_its_dates(trip), frame.cities, frame.count)
        for dropped in _corrections(moved, wishes, NOTHING):
            if not any(each <= dropped for each in found):
                yield _repair(trip, moved, dropped, "dates")
            break
