"""A search in one line, and the question for what it lacks."""

from calendar import day_name
from collections.abc import Sequence
from datetime import date, timedelta

from agent.phrases import capital, counted, day, listed, nights_words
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


def _ends(leg: Leg, anywhere: bool = False) -> str:
    destination = "anywhere" if anywhere else airport_words(leg.destinations)
    return ends_words("Flights", airport_words(leg.origins), "->", destination)


def month_words(leg: Leg, today: date) -> str | None:
    """For a window that is one whole month."""
    first, last = leg.date, leg.until
    if first and last and first == last.replace(day=1) and (last + timedelta(1)).day == 1:
        return f"in {first:%B}" + f" {first.year}" * (day(last, today) != day(last))
    return None


def _when(leg: Leg, today: date) -> str:
    if not leg.date:
        return ""
    if not leg.until:
        return day(leg.date, today)
    days = listed((day_name[weekday] for weekday in leg.weekdays), "or") if leg.weekdays else "day"
    return f"any {days} {month_words(leg, today) or f'from {day(leg.date)} until {day(leg.until, today)}'}"


def _itinerary(search: Search, today: date) -> list[str]:
    first, back = search.legs[0], search.legs[-1]
    if not search.is_simple:
        return ["; ".join(f"{_ends(leg)} {_when(leg, today)}".strip() for leg in search.legs)]
    ends, leaving = _ends(first, search.anywhere), _when(first, today)
    if search.open_stay:
        return [ends, leaving, nights_words(*search.open_stay)]
    if len(search.legs) == 1 or not back.date:
        return [ends, leaving, "round trip" * (len(search.legs) > 1)]
    if first.date and not (first.until or back.until):
        return [ends, f"{leaving} to {_when(back, today)}"]
    return [ends, leaving, f"back {_when(back, today)}"]


def party_words(party: Party) -> list[str]:
    groups = ((party.adults, "adult", None), (party.children, "child", "children"), (party.infants, "infant", None))
    return [counted(*group) for group in groups if group[0]]


def filter_words(filters: Filters, currency: str) -> list[str]:
    return [*(wish.words() for wish in wishes_in(filters, currency)), *([SORTS[filters.sort]] if filters.sort else [])]


def leg_name(search: Search, index: int) -> str:
    if search.returns and index == len(search.legs) - 1:
        return "return"
    return "outbound" if search.returns and len(search.legs) == 2 else f"leg {index + 1}"


def search_words(search: Search, profile: Profile, today: date, discreet: bool = False) -> str:
    """`discreet` leaves out what only the profile says, for where others can read it."""
    currency, legs = profile.currency_for(search), range(len(search.legs))
    profile = Profile() if discreet else profile
    cabin = profile.cabin_for(search)
    parts = [*_itinerary(search, today), *party_words(search.party)]
    parts += [CABINS[cabin] * bool(search.cabin or cabin != "economy"), *filter_words(search.filters, currency)]
    parts += [f"prices in {currency}"] * bool(search.filters.currency and search.filters.max_price is None)
    for index in legs:
        own = filter_words(search.legs[index].filters, currency)
        parts += own if len(legs) == 1 or not own else [f"{leg_name(search, index)} {listed(own)}"]
    standing = dict.fromkeys(
        word for leg in legs for word in filter_words(profile.standing(search, leg), profile.currency)
    )
    return ", ".join(filter(None, parts)) + (f" (your profile: {', '.join(standing)})" if standing else "")


def question(missing: Sequence[str], reworded: dict[str, str]) -> str:
    """Everything that is missing, in one sentence."""
    *most, last = ((QUESTIONS | reworded)[name] for name in missing)
    return capital(", ".join([*most, f"and {last}?" if most else f"{last}?"]))


def search_question(search: Search) -> str:
    undated = search.legs[0].date and next((leg for leg in search.legs if not leg.date), None)
    place = airport_words(undated.origins) if undated else ""
    return question(search.missing, {"date": f"when do you leave {place}".strip()})
