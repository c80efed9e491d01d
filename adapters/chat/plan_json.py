"""A trip plan as the JSON protocol has it (docs/planning.md)."""

from typing import Any

from agent.replies.plan_days import flight_number
from agent.travel.guide import City, Listing, Road
from agent.travel.plan import MEALS, Day, Meal, Outing, Plan, Travel

Json = dict[str, Any]


def _listing(listing: Listing, city: City) -> Json:
    return {"name": listing.name, "city": city.name}


def _visit(visit: Meal | Outing) -> Json:
    return _listing(visit.listing, visit.city)


def _travel(travel: Travel) -> Json:
    ends = {"mode": travel.mode, "from": travel.origin.name, "to": travel.destination.name}
    if isinstance(travel.by, Road):
        return {**ends, "number": None}
    journey = travel.by.journeys[0]
    return {
        **ends,
        "number": flight_number(journey),
        "departs": journey.departs.isoformat(),
        "arrives": journey.arrives.isoformat(),
        "airlines": list(dict.fromkeys(segment.airline for segment in journey.segments if segment.airline)),
        "stops": journey.stops,
    }


def _day(day: Day) -> Json:
    return {
        "date": day.date.isoformat(),
        "city": day.city.name,
        "travel": day.travel and _travel(day.travel),
        **dict.fromkeys(MEALS),
        **{meal.slot: _visit(meal) for meal in day.meals},
        "sights": [_visit(outing) for outing in day.outings],
        "stay": day.night and _listing(day.night.stay, day.city),
        "cost": float(day.cost),
    }


def plan_json(plan: Plan | None) -> Json | None:
    if not plan:
        return None
    return {"total": float(plan.total.amount), "currency": plan.currency, "days": [_day(day) for day in plan.days]}
