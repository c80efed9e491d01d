"""A whole trip in one line, and why it has no plan."""

from datetime import date

from agent.phrases import counted, listed, nights_words
from agent.planner.frame import nights_needed
from agent.planner.needs import ROOMS, Need, transport_words
from agent.planner.outcome import Outcome
from agent.planner.supply import Supply
from agent.replies.summary import date_words, ends_words, party_words, with_wishes
from agent.shopping.demands import Demand
from agent.travel.guide import City
from agent.travel.money import Money
from agent.travel.plan import Plan, Trip
from agent.travel.profile import Profile

PART_NAMES = {"hotel": "stay", "food": "meals", "transport": "way to travel", "destination": "cities"}


def _places(trip: Trip) -> str:
    names = [f"{e.city.name} ({nights_words(*e.nights)})" if e.nights else e.city.name for e in trip.destinations]
    if trip.region:
        cities = f"{counted(trip.city_count, 'city', 'cities')} in " if trip.count or trip.nights else ""
        return f"{cities}{trip.region.name}" + (f" with {listed(names)}" if names else "")
    return (", then ".join(names) if trip.ordered else listed(names)) if names else ""


def need_words(need: Need, trip: Trip, currency: str) -> str:
    match need.kind, need.value:
        case _, Demand() as demand:
            return demand.wish.words()
        case _, City() as city:
            return f"going to {city.name}"
        case "budget", _:
            return f"a budget of {Money(trip.budget, currency)}" if trip.budget is not None else ""
        case "room_type", _:
            return ROOMS[trip.room] if trip.room else ""
        case "stars", _:
            return f"a stay rated {trip.stars:g} or more" if trip.stars else ""
        case "transport", _:
            return transport_words(trip.avoided) if trip.avoided else ""
        case "house_rules", rule:
            return f"{rule} allowed"
        case "cuisine", cuisine:
            return f"{str(cuisine).title()} food"
        case "sights", kind:
            return str(kind)
        case "nights", _:
            return "the nights in each city"
    return f"staying within {trip.region.name}" if trip.region else ""


def trip_words(trip: Trip, profile: Profile, today: date, *, discreet: bool) -> str:
    search, currency = trip.search, profile.currency_for(trip.search)
    kinds = [
        *map(Need, ("budget", "room_type", "stars", "transport")),
        *(Need("house_rules", rule) for rule in trip.rules),
        *(Need("cuisine", cuisine) for cuisine in trip.cuisines),
        *(Need("sights", kind) for kind in trip.sights),
    ]
    parts = [
        ends_words("A trip", trip.origin.name if trip.origin else "", "to", _places(trip)),
        f"{nights_words(*trip.nights_each)} each" if trip.nights_each else "",
        *date_words(search, today),
        *party_words(search.party),
        *(need_words(need, trip, currency) for need in kinds),
        *(f"not {name}" for name in trip.skipped),
        {"price": "the cheapest way", "duration": "the fastest way"}.get(search.filters.sort or "", ""),
    ]
    flights = search.but(filters=search.filters.without("max_price", "sort"))
    hidden = ("sort", *["max_price"] * (trip.budget is not None))
    return with_wishes(parts, flights, profile.but(filters=profile.filters.without(*hidden)), discreet=discreet)


def nothing_else(part: str, kind: str) -> str:
    return f"I found no {kind} {PART_NAMES.get(part, part)} to fit your wishes."


def difference(plan: Plan, before: Plan | None) -> str | None:
    if not before or before.currency != plan.currency or not (more := plan.total.amount - before.total.amount):
        return None
    return f"This costs {Money(abs(more), plan.currency)} {'more' if more > 0 else 'less'} than before."


def about_the_search(outcome: Outcome, supply: Supply) -> list[str]:
    """How far "cheapest" can be trusted, and what could not be asked."""
    lines = [f"I couldn't check everything: {supply.trouble}."] * bool(supply.trouble)
    if outcome.is_minimum and outcome.is_whole:
        lines.append("No plan that meets your wishes costs less.")
    elif outcome.is_minimum:
        lines.append("That is the cheapest of the days and routes that I could check.")
    elif outcome.timed_out:
        lines.append("That is the cheapest that I found in the time I have, and there may be a cheaper one.")
    return lines


def _why_not(trip: Trip, outcome: Outcome, supply: Supply) -> str:
    clash = (need for need in outcome.clash or () if need.kind != "destination")
    wishes = list(dict.fromkeys(need_words(need, trip, supply.currency) for need in clash))
    least, most = nights_needed(trip)
    if trip.nights == (0, 0):
        return "A plan needs at least one night away."
    if trip.nights and trip.nights[1] < trip.city_count:
        cities = counted(trip.city_count, "city", "cities")
        return f"{counted(trip.nights[1], 'night')} won't do for {cities}: each needs a night."
    if trip.nights and (most < trip.nights[0] or least > trip.nights[1]):
        return f"The nights in each city don't add up to the trip's {nights_words(*trip.nights)}."
    checked = "" if outcome.is_whole else " that I could check"
    if wishes:
        return f"No plan{checked} fits {listed(wishes)}{' together' * (len(wishes) > 1)}."
    if trip.region and len(inside := supply.atlas.within(trip.region)) < trip.city_count - len(trip.destinations):
        return f"I know {counted(len(inside), 'city', 'cities')} in {trip.region.name}, not {trip.city_count}."
    stays = "" if trip.travel_only else ", with somewhere to stay for those nights"
    return f"No route{checked} goes to {_places(trip)} and back on those days{stays}."


def no_plan(trip: Trip, outcome: Outcome, supply: Supply, *, has_refused: bool) -> list[str]:
    """Only what was proven is called impossible."""
    if outcome.is_faulty and not outcome.repairs:
        return ["What I came up with failed my own check, so I won't show it. Try other dates or another city."]
    if outcome.clash is None and supply.trouble:
        return [f'I couldn\'t check everything: {supply.trouble}. Your trip is saved; say "search again".']
    if outcome.clash is None:
        return ["I ran out of time before finding a plan, but there may well be one. Try fewer cities or exact dates."]
    why = _why_not(trip, outcome, supply)
    if outcome.repairs:
        return [f"{why} What would work:"]
    if outcome.timed_out:
        return [why, "I ran out of time looking for a change that works. What could give?"]
    if not outcome.is_whole:
        return [why, "I can only look up so many fares at once, so there may be one. Try fewer cities or exact dates."]
    within = " without touching what you've ruled out" * has_refused
    return [why, f"No change that I can offer would repair it{within}. Tell me what could give, or start over."]
