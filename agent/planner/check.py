"""Walks through a finished plan as a traveller would. It knows nothing of the solver's options or formula."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import groupby, pairwise
from math import ceil

from agent.planner.needs import flight_demands, satisfies, stay_verdicts
from agent.planner.supply import Supply
from agent.shopping.demands import judge
from agent.travel.guide import City, Road
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.plan import CHECK_IN, DAYBREAK, DEAD_OF_NIGHT, HOURS, MEALS, WAY_IN, Day, Plan, Travel, Trip


class FaultyPlanError(Exception):
    """The solver and the checker disagree, which is a bug. The plan is not shown."""


def _at(day: Day, minutes: int) -> datetime:
    return datetime.combine(day.date, time()) + timedelta(minutes=minutes)


def _away(day: Day, travel: Travel) -> tuple[datetime, datetime]:
    """When the party has to set off, and when it is free again, by the local clocks."""
    if isinstance(travel.by, Road):
        return _at(day, travel.leaves), _at(day, travel.arrives)
    journey = travel.by.journeys[0]
    departs, arrives = journey.departs.replace(tzinfo=None), journey.arrives.replace(tzinfo=None)
    return departs - timedelta(minutes=CHECK_IN), arrives + timedelta(minutes=WAY_IN)


def _presence(plan: Plan) -> dict[City, tuple[datetime, datetime]]:
    times = [(day.travel.destination, *_away(day, day.travel)) for day in plan.days if day.travel]
    return {city: (free, leaving) for (city, _, free), (_, leaving, _) in pairwise(times)}


def _dates(plan: Plan, trip: Trip) -> Iterator[str]:
    first, last = plan.days[0], plan.days[-1]
    if any((b.date - a.date).days != 1 for a, b in pairwise(plan.days)) or not (first.travel and last.travel):
        yield "the days do not run from one journey to another"
    for leg, day in zip(trip.search.legs, (first.date, last.date), strict=True):
        if leg.date and not leg.date <= day <= (leg.until or leg.date):
            yield f"{day} is not among the dates"
    if trip.nights and not trip.nights[0] <= len(plan.days) - 1 <= trip.nights[1]:
        yield "the trip has the wrong length"


def _route(plan: Plan, trip: Trip, supply: Supply) -> Iterator[str]:
    travels, cities, named = plan.travels, plan.cities, [each.city for each in trip.destinations]
    if [travel.origin for travel in travels] != [trip.origin, *cities] or travels[-1].destination != trip.origin:
        yield "the journeys do not join up"
    allowed = {*named, *(supply.atlas.within(trip.region) if trip.region else ())}
    if not (set(named) <= set(cities) <= allowed and len(set(cities)) == len(cities) == trip.city_count):
        yield "the cities are not those asked for"
    if trip.ordered and [city for city in cities if city in named] != named:
        yield "the cities are out of order"
    for city in cities:
        if (nights := trip.nights_in(city)) and not nights[0] <= plan.nights_in(city) <= nights[1]:
            yield f"the wrong number of nights in {city.name}"
    modes = {travel.mode for travel in travels}
    if modes & set(trip.avoided) or ("drive" in modes and len(modes) > 1):
        yield "the transport is not what was asked for, or leaves the car behind"
    demands = flight_demands(trip, supply.profile)
    for day in plan.days:
        if (travel := day.travel) and isinstance(travel.by, Offer):
            leg = 0 if travel is travels[0] else 2 if travel is travels[-1] else 1
            if travel.by.journeys[0].departs.date() != day.date or judge(travel.by, demands, leg).broken:
                yield f"the flight on {day.date} is on another day or breaks a wish"


def _nights(plan: Plan, trip: Trip) -> Iterator[str]:
    presence = _presence(plan)
    for day in plan.days[:-1]:
        landed = presence[day.city][0] - timedelta(days=1, minutes=WAY_IN)
        needs_bed = landed <= _at(day, DEAD_OF_NIGHT) and not trip.travel_only
        if landed > _at(day, DAYBREAK) if day.night else needs_bed:
            yield f"the night of {day.date} is wrong"
    for (_, stay), days in groupby(plan.days, lambda day: (day.city, day.night and day.night.stay)):
        if stay and (len(list(days)) < (stay.minimum_nights or 1) or False in stay_verdicts(stay, trip).values()):
            yield f"{stay.name} breaks its minimum stay or a wish"


def _days(plan: Plan, trip: Trip, supply: Supply) -> Iterator[str]:
    presence = _presence(plan)
    meals, outings = [m for day in plan.days for m in day.meals], [o for day in plan.days for o in day.outings]
    for before, day in zip([None, *plan.days], plan.days, strict=False):
        for each in day.visits:
            free, leaving = presence.get(each.city, (datetime.max, datetime.min))  # noqa: DTZ901
            if not free <= _at(day, HOURS[each.slot][0]) <= _at(day, HOURS[each.slot][1]) <= leaving:
                yield f"the party is not in {each.city.name} for {each.slot} on {day.date}"
        if before and before.night and not day.travel:
            listed = supply.listings(day.city)
            eaten = "\n".join(each.name for each in listed.restaurants if any(m.listing == each for m in meals))
            untried = [each for each in listed.restaurants if each.name not in eaten]
            unseen = {each.name for each in listed.sights} - {each.listing.name for each in outings}
            if (untried and {each.slot for each in day.meals} != set(MEALS)) or (unseen and not day.outings):
                yield f"{day.date} is not filled"
    for visits, tastes in ((meals, trip.cuisines), (outings, trip.sights)):
        if max(Counter((each.city, each.listing.name) for each in visits).values(), default=1) > 1:
            yield "a place is visited twice"
        yield from (f"no {taste}" for taste in tastes if not any(satisfies(each.listing, taste) for each in visits))


def _money(plan: Plan, trip: Trip) -> Iterator[str]:
    party = trip.search.party
    people, bill = party.adults + party.children, list[tuple[Money | None, int]]()
    for day in plan.days:
        bill += [(day.allowance, 1), *((each.listing.price, people) for each in day.visits)]
        if day.night:
            bill.append((day.night.stay.price, ceil(people / (day.night.stay.sleeps or 2))))
        if travel := day.travel:
            bill.append((travel.by.price, ceil(party.size / travel.by.seats) if isinstance(travel.by, Road) else 1))
    prices = ((price and price.to(plan.currency), times) for price, times in bill)
    total = sum((round(price.amount, 2) * times for price, times in prices if price), Decimal())
    if total != plan.total.amount or (trip.budget is not None and total > trip.budget):
        yield f"it costs {total}"


def faults(plan: Plan, trip: Trip, supply: Supply) -> list[str]:
    # The rest takes for granted that the route holds together.
    return [*_dates(plan, trip), *_route(plan, trip, supply)] or [
        *_nights(plan, trip),
        *_days(plan, trip, supply),
        *_money(plan, trip),
    ]


def checked(plan: Plan, trip: Trip, supply: Supply) -> Plan:
    if found := faults(plan, trip, supply):
        raise FaultyPlanError("; ".join(found))
    return plan
