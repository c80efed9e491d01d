"""A search or a profile in one line."""

from calendar import day_name
from collections.abc import Sequence
from datetime import date

from agent.phrases import counted, day, listed
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Party, Search
from agent.wishes import wishes_in

CABINS = {"economy": "economy", "premium": "premium economy", "business": "business class", "first": "first class"}
SORTS = {
    "price": "cheapest first",
    "duration": "fastest first",
    "departure": "earliest first",
    "arrival": "first to land",
    "latest": "latest first",
}
QUESTIONS = {"from": "where from", "to": "where to", "date": "when do you leave", "return": "when do you come back"}


def _airports(codes: Sequence[str]) -> str:
    return "/".join(codes) or "?"


def _when(leg: Leg, today: date) -> str:
    if not leg.date:
        return ""
    if not leg.until:
        return day(leg.date, today)
    days = listed((day_name[weekday] for weekday in leg.weekdays), "or") if leg.weekdays else "day"
    return f"any {days} from {day(leg.date)} until {day(leg.until, today)}"


def _itinerary(search: Search, today: date) -> list[str]:
    first = search.legs[0]
    if len(search.legs) > 1 and not search.is_round_trip:
        return [
            "; ".join(
                f"{_airports(x.origins)} -> {_airports(x.destinations)} {_when(x, today)}".strip() for x in search.legs
            )
        ]
    parts = [f"{_airports(first.origins)} -> {'anywhere' if search.anywhere else _airports(first.destinations)}"]
    back = search.legs[-1]
    if search.open_stay:
        least, most = search.open_stay
        nights = f"{least}-{most} nights" if most > least else counted(least, "night")
        return [*parts, _when(first, today), nights]
    if len(search.legs) == 1 or not back.date:
        return [*parts, _when(first, today), "round trip" * (len(search.legs) > 1)]
    if first.date and not (first.until or back.until):
        return [*parts, f"{_when(first, today)} to {_when(back, today)}"]
    return [*parts, _when(first, today), f"back {_when(back, today)}"]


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
    parts = [*_itinerary(search, today), *party_words(search.party), CABINS[cabin] * (cabin != "economy")]
    parts += filter_words(search.filters, currency)
    for index in legs:
        own = filter_words(search.legs[index].filters, currency)
        parts += own if len(legs) == 1 or not own else [f"{leg_name(search, index)} {listed(own)}"]
    standing = dict.fromkeys(
        word for leg in legs for word in filter_words(profile.standing(search, leg), profile.currency)
    )
    return ", ".join(filter(None, parts)) + (f" (your profile: {', '.join(standing)})" if standing else "")


def profile_words(profile: Profile) -> str:
    parts = [
        profile.home and f"home {_airports(profile.home)}",
        profile.cabin and CABINS[profile.cabin],
        *filter_words(profile.filters, profile.currency),
        profile.filters.currency and f"prices in {profile.currency}",
        profile.zone and f"time zone {profile.zone}",
    ]
    return ", ".join(part for part in parts if part)


def question(search: Search) -> str:
    """Everything that is missing, in one sentence."""
    questions = dict(QUESTIONS)
    if search.legs[0].date and (undated := next((leg for leg in search.legs if not leg.date), None)):
        questions["date"] = f"when do you leave {_airports(undated.origins)}"
    *most, last = (questions[name] for name in search.missing)
    words = ", ".join([*most, f"and {last}" if most else last])
    return f"{words[0].upper()}{words[1:]}?"
