"""A plan as calendar events: flights at their times, and each day and stay as whole days."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby

from agent.replies.ics import Event
from agent.replies.plan_days import flight_number
from agent.travel.offers import Offer
from agent.travel.plan import Plan

DAY = timedelta(days=1)
NOT_BOOKED = "Planned by Farebird. This is not a booking."


def plan_events(plan: Plan) -> Iterator[Event]:
    for each in plan.days:
        if travel := each.travel:
            route = f"{travel.origin.name} to {travel.destination.name}"
            if isinstance(travel.by, Offer):
                journey = travel.by.journeys[0]
                title = " ".join(filter(None, ["Flight", flight_number(journey), route]))
                yield Event(title, journey.departs, journey.arrives, journey.origin, NOT_BOOKED)
            else:
                yield Event(f"{travel.mode.title()} {route}", each.date, each.date + DAY, travel.origin.name)
        if visits := each.visits:
            lines, city = (f"{v.slot.title()}: {v.listing.name}, {v.city.name}" for v in visits), visits[-1].city
            yield Event(f"Day in {city.name}", each.date, each.date + DAY, city.name, "\n".join(lines))
    for (city, night), run in groupby(plan.days, lambda each: (each.city, each.night)):
        if night and (days := list(run)):
            yield Event(f"Stay: {night.stay.name}", days[0].date, days[-1].date + DAY, city.name, NOT_BOOKED)
