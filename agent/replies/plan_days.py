"""A plan day by day, with its costs."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from agent.phrases import counted, day, length, listed
from agent.planner.needs import ROOMS, satisfies, stay_verdicts, stems
from agent.planner.supply import Supply
from agent.replies.buttons import Button
from agent.replies.cards import booking_links, row
from agent.replies.plan_words import need_words
from agent.replies.reply import Section
from agent.replies.summary import share_words
from agent.shopping.demands import judge
from agent.travel.guide import Listing, Road
from agent.travel.money import Money
from agent.travel.offers import Journey
from agent.travel.plan import HOURS, Day, Meal, Night, Outing, Plan, Travel, Trip
from agent.world.airlines import airlines


def flight_number(journey: Journey) -> str | None:
    numbers = (f"{s.airline if s.airline in airlines() else ''}{s.number}" for s in journey.segments if s.number)
    return "/".join(dict.fromkeys(numbers)) or None


def _price(cost: Decimal, currency: str, estimated: bool) -> str:
    return f"{'~' * estimated}{Money(cost, currency)}"


def _line(label: str, listing: Listing, cost: Decimal, currency: str, *facts: str | None) -> str:
    about = ", ".join(filter(None, [*facts, f"rated {listing.rating:.1f}" if listing.rating else None]))
    price = f", {_price(cost, currency, listing.estimated)}" if cost else ""
    # A source's name stays on its own line, whatever it holds.
    return f"{label}: {' '.join(listing.name.split())}{f' ({about})' if about else ''}{price}"


def _travel(travel: Travel, plan: Plan, trip: Trip, supply: Supply) -> str:
    by = travel.by
    if isinstance(by, Road):
        cars = ceil(trip.search.party.size / by.seats)
        facts = [
            f"{by.km:,.0f} km" if by.km else "",
            length(by.minutes) if by.minutes else "",
            f"{cars} cars" * (cars > 1),
        ]
        facts.append(_price(travel.cost, plan.currency, by.estimated))
        return f"{by.mode.title()} to {travel.destination.name}: {', '.join(filter(None, facts))}"
    journey, leg = by.journeys[0], 0 if travel.origin == trip.origin else 2 if travel.destination == trip.origin else 1
    shown, doubts = row(journey), judge(by, supply.demands, leg).unconfirmed
    stops = shown.stops if all(each.airport for each in journey.layovers) else counted(journey.stops, "stop")
    facts = [
        " ".join(filter(None, [shown.airlines, flight_number(journey)])),
        shown.times,
        stops,
        _price(travel.cost, plan.currency, estimated=False),
        "basic economy" * bool(by.basic),
        "test fare, not real" * by.invented,
        f"unconfirmed: {listed(sorted(demand.wish.words() for demand in doubts))}" if doubts else "",
    ]
    return f"Fly to {travel.destination.name}: {', '.join(filter(None, facts))}"


def _visit(visit: Meal | Outing, each: Day, trip: Trip, currency: str) -> str:
    tastes = trip.cuisines if isinstance(visit, Meal) else trip.sights
    wished = [taste.title() for taste in tastes if satisfies(visit.listing, taste)]
    own = visit.listing.cuisines if isinstance(visit, Meal) else visit.listing.kinds
    labels = (label for label in wished or own[:1] if not stems(label) <= stems(visit.listing.name))
    label = visit.slot.title() + f" in {visit.city.name}" * bool(each.travel)
    return _line(label, visit.listing, visit.cost, currency, *labels)


def _night(night: Night, trip: Trip, currency: str) -> str:
    stay, party = night.stay, trip.search.party
    units = ceil((party.adults + party.children) / (stay.sleeps or 2))
    room = stay.room and ROOMS[stay.room].removeprefix("a ") + f" x {units}" * (units > 1)
    doubts = [need_words(need, trip, currency) for need, met in stay_verdicts(stay, trip).items() if met is None]
    notes = [f"unconfirmed: {listed(doubts)}" if doubts else None, None if stay.price else "price unknown"]
    return _line("Night", stay, night.cost, currency, room, *notes)


def _lines(each: Day, plan: Plan, trip: Trip, supply: Supply) -> list[str]:
    visits = each.visits
    timed = [(HOURS[visit.slot][0], _visit(visit, each, trip, plan.currency)) for visit in visits]
    if each.travel:
        # By the local clocks a flight west may land before it left.
        after = [HOURS[visit.slot][0] - 1 for visit in visits if visit.city == each.travel.destination]
        timed.append((min([each.travel.leaves, *after]), _travel(each.travel, plan, trip, supply)))
    lines = [line for _, line in sorted(timed)]
    if each.allowance:
        lines.append(f"Meals: where you like, {_price(each.allowance.amount, plan.currency, estimated=True)}")
    return [*lines, _night(each.night, trip, plan.currency)] if each.night else lines


def _links(each: Day, before: Day | None, trip: Trip, supply: Supply) -> Iterator[Button]:
    if each.travel and not isinstance(each.travel.by, Road) and not supply.guide.has_flights:
        for link in booking_links(each.travel.by, trip.search, supply.profile, supply.market.source):
            yield Button("Book flight", url=link)
    if each.night and each.night.stay.link and not (before and before.night == each.night):
        yield Button("See the stay", url=each.night.stay.link)


def sections(plan: Plan, trip: Trip, supply: Supply) -> list[Section]:
    found = []
    for number, (before, each) in enumerate(zip([None, *plan.days], plan.days, strict=False), 1):
        place = f"{each.travel.origin.name} to {each.city.name}" if each.travel else each.city.name
        if lines := _lines(each, plan, trip, supply):
            title = f"Day {number}, {day(each.date)}: {place}, {Money(each.cost, plan.currency)}"
            found.append(Section(title, tuple(lines), tuple(_links(each, before, trip, supply))))
    return found


def footnotes(plan: Plan, trip: Trip, supply: Supply) -> list[str]:
    days, currency = plan.days, plan.currency
    spent = {
        "travel": [travel.cost for travel in plan.travels],
        "stays": [each.night.cost for each in days if each.night],
        "meals": [*(m.cost for each in days for m in each.meals), *(d.allowance.amount for d in days if d.allowance)],
        "sights": [outing.cost for each in days for outing in each.outings],
    }
    shares = [f"{name} {Money(sum(costs, Decimal()), currency)}" for name, costs in spent.items() if any(costs)]
    spare = (trip.budget or 0) - plan.total.amount
    left = f", {Money(spare, currency)} under budget" if spare > 0 else ""
    listings = [*(each.night.stay for each in days if each.night), *(v.listing for each in days for v in each.visits)]
    roads = [travel.by for travel in plan.travels if isinstance(travel.by, Road)]
    guessed = any([*(e.estimated for e in listings), *(r.estimated for r in roads), *(d.allowance for d in days)])
    fares = [travel.by.source for travel in plan.travels if not isinstance(travel.by, Road)]
    credits = dict.fromkeys(each.credit for each in listings if each.credit)
    hungry = not trip.travel_only and any(len(each.meals) < 3 and not each.allowance for each in days)
    notes = [
        "~ marks an estimate." * guessed,
        "Meals that aren't listed aren't in the total." * hungry,
        "Each flight is a ticket of its own." * (len(fares) > 1),
        f"Fares: {', '.join(dict.fromkeys(fares))}." * bool(fares),
        f"Sources: {', '.join(credits)}." * bool(credits),
    ]
    total = f"Total {plan.total}" + f" ({', '.join(shares)})" * (len(shares) > 1) + f"{left}."
    total += f" That is {share}." if (share := share_words(plan.total, trip.search.party)) else ""
    return [total, *filter(None, [" ".join(filter(None, notes))])]
