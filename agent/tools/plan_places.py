"""Where a whole trip starts, and which cities it takes in."""

from collections.abc import Sequence
from dataclasses import replace

from agent.planner.atlas import Atlas
from agent.tools.route import likeliest
from agent.tools.turn import Turn
from agent.travel.guide import City
from agent.travel.plan import MAX_CITIES, Destination, Plan, Region, Trip
from agent.understanding.calls import Call
from agent.world.places import Place, gazetteer, name_key


def city_at(atlas: Atlas, codes: Sequence[str]) -> City | None:
    """The city of these airports, flown to by them."""
    place = gazetteer().codes.get(codes[0].lower()) if codes else None
    return atlas.city("", [replace(place, codes=tuple(codes))]) if place else None


def _cities(trip: Trip) -> list[City]:
    return [city for city in (trip.origin, *(each.city for each in trip.destinations)) if city]


def _meanings(call: Call, trip: Trip, turn: Turn) -> list[Place]:
    if call.kind != "place" or not call.value:
        return []
    known = gazetteer().codes
    company = [code for city in _cities(trip) for code in city.airports if code.lower() in known]
    return list(dict.fromkeys([*likeliest(call.value, company or turn.profile.home), *call.value]))


def city_named(call: Call, trip: Trip, turn: Turn, atlas: Atlas) -> City | None:
    places = _meanings(call, trip, turn)
    city = atlas.city(call.typed, places)
    # An airport or a nickname of a city that the trip has already is that city.
    same = (each.city for each in trip.destinations if city and set(each.city.airports) & set(city.airports))
    return next((each for each in same if city and each.name == city.name), city)


def goes_there(trip: Trip, calls: Sequence[Call]) -> bool:
    """Whether the calls name a destination that the trip has already."""
    cities = [each.city for each in trip.destinations]
    names = {name_key(place.name) for place in (*cities, trip.region) if place}
    codes = {code for city in cities for code in city.airports}
    return any(
        name_key(call.typed).removesuffix(" state") in names
        or any(name_key(p.label) in names or (p.kind != "area" and codes & set(p.codes)) for p in call.value or ())
        for call in calls
        if call.verb in ("To", "Visit")
    )


def _is_origin(call: Call, trip: Trip, old: City | None, is_region: bool) -> bool:
    if call.verb != "Place":
        return call.verb == "From"
    return old == trip.origin if old else not trip.origin and not is_region


def _without(trip: Trip, city: City) -> Trip:
    rest = tuple(each for each in trip.destinations if each.city != city)
    return trip.but(destinations=rest, skipped=tuple(dict.fromkeys((*trip.skipped, *[city.name] * bool(trip.region)))))


def _with(trip: Trip, city: City, instead_of: City | None, plan: Plan | None) -> Trip:
    cities = [each.city for each in trip.destinations]
    if city in cities:
        return trip
    if instead_of in cities:
        return trip.but(destinations=tuple(e.but(city=city) if e.city == instead_of else e for e in trip.destinations))
    if instead_of:
        trip = _without(trip, instead_of)
    elif trip.region and plan and city not in plan.cities:
        trip = trip.but(count=trip.city_count + 1)
    skipped = tuple(name for name in trip.skipped if name != city.name)
    return trip.but(destinations=(*trip.destinations, Destination(city=city)), skipped=skipped)


def leave_out(
    turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas, plan: Plan | None
) -> tuple[Trip, list[Call]]:
    """Takes the refused cities out. The calls that are left may be about airports to connect at."""
    rest = []
    for call in calls:
        city = city_named(call, trip, turn, atlas) if call.verb in ("Not", "Drop") and call.kind == "place" else None
        cities = [*(each.city for each in trip.destinations), *(plan.cities if plan else ())]
        if city and (city in cities or (trip.region and city in atlas.within(trip.region))):
            trip = _without(trip, city)
        else:
            rest.append(call)
    return trip, rest


def _counted(turn: Turn, trip: Trip, count: int, atlas: Atlas) -> Trip:
    """ "Two cities in Washington" makes the city a state."""
    if not trip.region and len(trip.destinations) == 1 and count > 1:
        if region := atlas.region(trip.destinations[0].city.name):
            return trip.but(destinations=(), region=region, count=count)
        if region := atlas.region(trip.destinations[0].city.region or trip.destinations[0].city.country):
            return trip.but(region=region, count=count)
    if len(trip.destinations) > count:
        turn.refuse('Which should go? Say "skip" and its name.')
        return trip
    return trip.but(count=count)


def _in_region(trip: Trip, region: Region, atlas: Atlas, replaces: bool) -> Trip:
    inside = atlas.within(region)
    kept = tuple(each for each in trip.destinations if each.city in inside and not replaces)
    return trip.but(region=region, destinations=kept)


def edit_places(turn: Turn, trip: Trip, calls: Sequence[Call], atlas: Atlas, plan: Plan | None) -> Trip:
    start, verbs = trip, [call.verb for call in calls]
    olds = [city_named(call, trip, turn, atlas) for call in calls if call.verb == "Old" and call.kind == "place"]
    named = [call for call in calls if call.verb in ("From", "To", "Place", "Visit")]
    replaced, guesses = False, dict[City, str]()
    for call in sorted(named, key=lambda call: {"From": 0, "To": 1, "Visit": 1, "Place": 2}[call.verb]):
        city, region = city_named(call, trip, turn, atlas), atlas.region(call.typed, _meanings(call, trip, turn))
        is_the_region = call.verb == "To" and region and trip.region and region.name == trip.region.name
        if region and (is_the_region or call.typed.lower().endswith(" state")):
            city = None
        if city and atlas.has_namesakes(call.typed, city, _meanings(call, trip, turn)):
            guesses[city] = call.typed
        old = olds[0] if olds else None
        if call.word == "anywhere":
            turn.say("Name a city, a state or a country, and I'll plan from there.")
        elif not (city or region):
            turn.refuse(f'I don\'t know "{call.typed}". Try a nearby city.' if call.mention else "I missed the place.")
        elif _is_origin(call, trip, old, not city):
            trip = trip.but(origin=city or trip.origin)
            if not city and trip.origin == start.origin:
                turn.say(f"Which city in {call.typed.title()} do you start from?")
        elif city:
            if call.verb != "Visit" and not (replaced or old or "Also" in call.prefixes or verbs[0] == "Then"):
                trip = trip.but(destinations=(), region=None, count=None if trip.region else trip.count, skipped=())
            trip, replaced, olds = _with(trip, city, old, plan if trip.region == start.region else None), True, olds[1:]
        elif region and len([each for each in named if each.verb == "Visit"]) > 1 and call.verb == "Visit":
            # Among cities, a small country stands for its main one: "Milan, Split and Malta".
            trip = _with(trip, main, None, plan) if (main := next(iter(atlas.within(region)), None)) else trip
        elif region:
            trip, replaced = _in_region(trip, region, atlas, not replaced), True
    counts = [int(call.word) for call in calls if call.verb == "Cities" and int(call.word)]
    is_half_read = turn.refused and start.destinations and not replaced
    if (counts and not is_half_read) or (replaced and trip.count and not trip.region and len(trip.destinations) == 1):
        trip = _counted(turn, trip, (counts or [trip.count or 1])[-1], atlas)
    if {"Then", "Order"} & set(verbs):
        trip = trip.but(ordered="Order" not in verbs)
    origin = trip.origin
    if origin and any((each.city.name, each.city.region) == (origin.name, origin.region) for each in trip.destinations):
        others = tuple(each for each in trip.destinations if each.city.name != origin.name)
        if "to" in start.missing and "From" not in verbs and not (others or turn.profile.home):
            # "No, to Rome", where a bare "Rome" was taken for the start.
            trip = trip.but(origin=None)
        else:
            turn.say(None if others or trip.region else f"That starts and ends in {origin.name}.")
            trip = trip.but(destinations=others)
    if trip.city_count > MAX_CITIES:
        turn.refuse(f"I can plan up to {MAX_CITIES} cities in one trip, not {trip.city_count}.")
        return start.but(origin=trip.origin)
    for city in (city for city in guesses if city in _cities(trip) and city not in _cities(start)):
        turn.say(f"I took {guesses[city].title()} to be {city.name}, {city.region or city.country}.")
    return trip
