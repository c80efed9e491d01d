"""A search in one line, and the question for what it lacks."""

from calendar import day_name
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from agent.phrases import capital, counted, day, listed, nights_words
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Party, Search
from agent.wishes import wishes_in
from agent.world.airports import airports
from agent.world.destinations import by_city, city_name
from agent.world.places import metros

CABINS = {"economy": "economy", "premium": "premium economy", "business": "business class", "first": "first class"}
SORTS = {
    "price": "cheapest first",
    "duration": "fastest first",
    "departure": "earliest first",
    "arrival": "first to land",
    "latest": "latest first",
}
OTHER_DOLLARS = {"AU": "AUD", "CA": "CAD", "HK": "HKD", "NZ": "NZD", "SG": "SGD"}
QUESTIONS = {"from": "where from", "to": "where to", "date": "when do you leave", "return": "when do you come back"}


def airport_words(codes: Sequence[str]) -> str:
    """All of a city's several airports go by its name."""

    def is_whole(group: Sequence[str]) -> bool:
        cities = (metros().get(code) for code in airports()[group[0]].city_codes)
        return len(group) > 1 and any(city and set(city.codes) == set(group) for city in cities)

    return "/".join(city_name(group) if is_whole(group) else "/".join(group) for group in by_city(codes))


def ends_words(noun: str, origin: str, joint: str, destination: str) -> str:
    """Such as "BOS -> DEN", or "Flights to DEN" while an end is unknown."""
    if origin and destination:
        return f"{origin} {joint} {destination}"
    return f"{noun} from {origin}" if origin else f"{noun} to {destination}" if destination else noun


def route_words(leg: Leg, joint: str = "->", *, anywhere: bool = False) -> str:
    destination = "anywhere" if anywhere else airport_words(leg.destinations)
    return ends_words("Flights", airport_words(leg.origins), joint, destination)


def _when(leg: Leg, today: date) -> str:
    first, last = leg.date, leg.until
    if not (first and last):
        return day(first, today) if first else ""
    days = listed((day_name[weekday] for weekday in leg.weekdays), "or") if leg.weekdays else "day"
    if first == last.replace(day=1) and (last + timedelta(1)).day == 1:
        return f"any {days} in {first:%B}" + f" {first.year}" * (day(last, today) != day(last))
    return f"any {days} from {day(first)} until {day(last, today)}"


def date_words(search: Search, today: date) -> list[str]:
    """Of a trip that is one way or there and back."""
    first, back = search.legs[0], search.legs[-1]
    if len(search.legs) == 1 or not back.date:
        return [_when(first, today), nights_words(*search.open_stay) if search.open_stay else ""]
    if first.date and not (first.until or back.until):
        return [
            _when(first, today) + (", back the same day" if back.date == first.date else f" to {_when(back, today)}")
        ]
    return [_when(first, today), f"back {_when(back, today)}"]


def _itinerary(search: Search, today: date) -> list[str]:
    if not search.is_simple:
        return ["; ".join(f"{route_words(leg)} {_when(leg, today)}".strip() for leg in search.legs)]
    is_open = not (len(search.legs) == 1 or search.legs[1].date or search.open_stay)
    return [route_words(search.legs[0], anywhere=search.anywhere), *date_words(search, today), "round trip" * is_open]


def party_words(party: Party) -> list[str]:
    groups = ((party.adults, "adult", None), (party.children, "child", "children"), (party.infants, "infant", None))
    return [counted(*group) for group in groups if group[0]]


def share_words(total: Money, party: Party) -> str:
    """Infants have no seat, and pay little or nothing."""
    seats = party.adults + party.children
    return f"about {Money(Decimal(round(total.amount / seats)), total.currency)} each" if seats > 1 else ""


def dollars_note(search: Search, profile: Profile) -> str | None:
    """For someone who would take "$" for their own dollar."""
    own = OTHER_DOLLARS.get(airports()[(profile.home or search.legs[0].origins)[0]].country_code)
    is_unchosen = not (profile.filters.currency or search.filters.currency)
    return f'Prices are in US dollars. To change that, say "always show {own}".' if own and is_unchosen else None


def filter_words(filters: Filters, currency: str) -> list[str]:
    return [*(wish.words() for wish in wishes_in(filters, currency)), *([SORTS[filters.sort]] if filters.sort else [])]


def leg_name(search: Search, index: int) -> str:
    if search.returns and index == len(search.legs) - 1:
        return "return"
    return "outbound" if search.returns and len(search.legs) == 2 else f"leg {index + 1}"


def with_wishes(parts: Sequence[str], search: Search, profile: Profile, *, discreet: bool) -> str:
    """`discreet` leaves out what only the profile says, for where others can read it."""
    currency, legs = profile.currency_for(search), range(len(search.legs))
    profile = Profile() if discreet else profile
    cabin = profile.cabin_for(search)
    parts = [*parts, CABINS[cabin] * bool(search.cabin or cabin != "economy"), *filter_words(search.filters, currency)]
    for index in legs:
        own = filter_words(search.legs[index].filters, currency)
        parts += own if len(legs) == 1 or not own else [f"{leg_name(search, index)} {listed(own)}"]
    standing = dict.fromkeys(
        word for leg in legs for word in filter_words(profile.standing(search, leg), profile.currency)
    )
    return ", ".join(filter(None, parts)) + (f" (your profile: {', '.join(standing)})" if standing else "")


def search_words(search: Search, profile: Profile, today: date, discreet: bool = False) -> str:
    unseen = search.filters.currency if search.filters.max_price is None else None
    parts = [*_itinerary(search, today), *party_words(search.party), f"prices in {unseen}" if unseen else ""]
    return with_wishes(parts, search, profile, discreet=discreet)


def question(missing: Sequence[str], reworded: dict[str, str]) -> str:
    """Everything that is missing, in one sentence."""
    *most, last = ((QUESTIONS | reworded)[name] for name in missing)
    return capital(", ".join([*most, f"and {last}?" if most else f"{last}?"]))


def search_question(search: Search) -> str:
    undated = search.legs[0].date and next((leg for leg in search.legs if not leg.date), None)
    place = airport_words(undated.origins) if undated else ""
    return question(search.missing, {"date": f"when do you leave {place}".strip()})
