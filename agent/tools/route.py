"""Where a trip starts and ends."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from agent.account import Choice
from agent.phrases import listed
from agent.tools.legs import Aimed
from agent.tools.nearby import widened
from agent.tools.turn import Turn
from agent.travel.search import Codes, Search
from agent.understanding.calls import Call
from agent.world.airports import airports
from agent.world.destinations import by_city
from agent.world.places import WELL_KNOWN, WORLD_CITY_RANK, Place, gazetteer, name_key

Side = Literal["origins", "destinations"]
End = tuple[int, Side]

SAME_AREA_KM = 120
CLEARLY_LIKELIER = 1.6
SAME_COUNTRY_WEIGHT = 3
MOST_ALTERNATIVES = 24
_WEATHER = re.compile(r"(?i)\b(?:warm|hot|sunny|tropical|snowy)\b")


@dataclass(frozen=True, slots=True)
class Doubt:
    """A name that is as likely to be one place as another."""

    typed: str
    places: tuple[Place, ...]


def likeliest(places: Sequence[Place], company: Iterable[str]) -> tuple[Place, ...]:
    """The one that a name clearly means, or else those that it might. `company` is the trip's other airports."""
    countries = {airports()[code].country_code for code in company}

    def weight(place: Place) -> float:
        is_domestic = place.site.country_code in countries and place.rank >= WELL_KNOWN
        return place.rank * (SAME_COUNTRY_WEIGHT if is_domestic else 1)

    ranked = sorted(places, key=weight, reverse=True)
    close = [p for p in ranked[1:4] if weight(p) * CLEARLY_LIKELIER > weight(ranked[0]) and p.kind == ranked[0].kind]
    return (ranked[0], *close)


def airports_of(turn: Turn, call: Call) -> Codes:
    """For a place where a wrong guess costs little, as the reply shows it."""
    return likeliest(call.value, turn.profile.home)[0].airports()


def _get(search: Search, end: End) -> Codes:
    codes: Codes = getattr(search.legs[end[0]], end[1])
    return codes


def ends(search: Search) -> list[End]:
    sides: tuple[Side, Side] = ("destinations", "origins")
    return [(leg, side) for leg in range(len(search.legs)) for side in sides]


def set_end(search: Search, end: End, codes: Codes) -> Search:
    """The next leg leaves from where this one lands, and the last goes home, unless they were set apart."""
    leg, side = end
    last = len(search.legs) - 1
    follower: End | None = None
    if side == "destinations" and leg < last:
        follower = (leg + 1, "origins")
    elif end == (0, "origins") and search.returns:
        follower = (last, "destinations")
    if follower and set(_get(search, follower)) in (set(_get(search, end)), set()):
        search = search.with_leg(follower[0], **{follower[1]: codes})
    return search.with_leg(leg, **{side: codes})


def swapped(search: Search) -> Search:
    turned = reversed(search.legs) if len(search.legs) > 2 else search.legs
    pairs = zip(search.legs, turned, strict=True)
    legs = tuple(leg.but(origins=t.destinations, destinations=t.origins) for leg, t in pairs)
    return search.but(legs=legs, anywhere=False)


def without_airports(search: Search, codes: Codes) -> Search | None:
    """The search with these taken out of its ends, or None where no end has them and others besides."""
    changed = search
    for leg, side in ends(search):
        rest = tuple(code for code in _get(search, (leg, side)) if code not in codes)
        changed = changed.with_leg(leg, **{side: rest}) if rest else changed
    return changed if changed != search else None


def nearest_end(search: Search, places: Sequence[Place], legs: Sequence[int]) -> End | None:
    """The end that is this place, beside it, or its namesake."""

    def distance(end: End) -> float:
        sites = [airports()[code] for code in _get(search, end)]
        others = [airports()[code] for place in places[:3] for code in place.airports()]
        pairs = ((a, b) for a in sites for b in others)
        return min((min(a.km_to(b), SAME_AREA_KM if a.city == b.city else 1e9) for a, b in pairs), default=1e9)

    nearest = min((end for end in ends(search) if not legs or end[0] in legs), key=distance)
    return nearest if distance(nearest) <= SAME_AREA_KM else None


def _end_for(aimed: Aimed, search: Search, old: Call | None, origin_first: bool) -> End:
    """`origin_first` says which end a bare place is while both are open."""
    call, leg = aimed.call, search.legs[aimed.leg]
    replaced = nearest_end(search, old.value, aimed.legs) if old else None
    if call.verb != "Place":
        side: Side = "origins" if call.verb == "From" else "destinations"
        return replaced if replaced and replaced[1] == side and not search.is_round_trip else (aimed.leg, side)
    if replaced:
        return replaced
    nearest = nearest_end(search, call.value, aimed.legs)
    if nearest and ("Also" in call.prefixes or set(call.value[0].codes) < set(_get(search, nearest))):
        return nearest
    if not leg.origins and not aimed.leg and (leg.destinations or search.anywhere or origin_first):
        return aimed.leg, "origins"
    return (nearest if leg.destinations else None) or (aimed.leg, "destinations")


def _is_a_guess(call: Call, place: Place) -> bool:
    """The name has a likely namesake, or is only spelled much like that of a small place."""
    key, known = name_key(call.typed), gazetteer()
    is_misspelt = " " not in key and not any(key in index for index in (known.names, known.aliases, known.codes))
    has_namesake = any(other.rank > place.rank / 10 for other in call.value if other != place)
    return has_namesake or (is_misspelt and place.rank < WORLD_CITY_RANK)


def edit_route(turn: Turn, search: Search, aimed: Sequence[Aimed]) -> tuple[Search, Doubt | None]:
    named = [each for each in aimed if each.call.verb in ("From", "To", "Place")]
    olds = [each.call for each in aimed if each.call.verb == "Old" and each.call.kind == "place"]
    if any(each.call.verb == "Swap" for each in aimed) and not named:
        search = swapped(search)
    given: dict[End, Codes] = {}
    doubt, seen = None, search
    # Those that name their end first, so that a bare place takes the end that is left.
    for at, each in enumerate(named := sorted(named, key=lambda each: each.call.verb == "Place")):
        call = each.call
        if call.word == "anywhere":
            search = set_end(search, (0, "destinations"), ()).but(anywhere=True)
            turn.say("I can't choose by weather. Name a country or a region." if _WEATHER.search(turn.text) else None)
            continue
        answers = turn.before.context().asking[:2] == ("from", "to")
        end = _end_for(each, seen, olds[min(at, len(olds) - 1)] if olds else None, answers or at + 1 < len(named))
        others = [
            c.call.value[0].site.code
            for c in named
            if c is not each and c.call.value and c.call.value[0].site.code in airports()
        ]
        place, *rivals = likeliest(
            call.value, others or [*search.legs[0].origins, *search.legs[0].destinations, *turn.profile.home]
        )
        if not (codes := place.airports()):
            turn.refuse(f"No airport near {place.label} has scheduled flights.")
            continue
        if rivals:
            doubt = Doubt(call.typed, (place, *rivals))
        elif not place.codes:
            turn.say(f"{place.label} has no scheduled flights; the nearest are at {codes[0]}.")
        elif _is_a_guess(call, place):
            turn.say(f"I took {call.typed} to be {place.label}.")
        if "Return" in call.prefixes and search.is_round_trip and set() < set(_get(search, end)) < set(codes):
            continue  # "Back in Chicago by 7" leaves O'Hare as it is.
        kept = given.get(end) or (_get(search, end) if "Also" in call.prefixes else ())
        wanted = tuple(dict.fromkeys((*kept, *codes)))
        given[end], over = wanted[:MOST_ALTERNATIVES], wanted[MOST_ALTERNATIVES:]
        turn.say(f"I search {MOST_ALTERNATIVES} airports at most, so I left out {listed(over)}." if over else None)
        search = set_end(search, end, given[end]).but(anywhere=search.anywhere and end[1] == "origins")
        if call.verb != "Place" or (end[1] == "origins" and not seen.legs[0].destinations):
            seen = search
    return _widened(turn, search, [each.call for each in aimed], given), doubt


def _side_of(search: Search, places: Sequence[Place]) -> str:
    end = nearest_end(search, places, (0,))
    return "both" if not end else "from" if end[1] == "origins" else "to"


def _widened(turn: Turn, search: Search, calls: Sequence[Call], named: Collection[End]) -> Search:
    """A bare radius is about the ends that the message names, or else those that have one already, or else both."""
    radius = next((call.value for call in calls if call.verb == "Radius"), None)
    both: dict[str, End] = {"from": (0, "origins"), "to": (0, "destinations")}
    words = {call.word or _side_of(search, call.value) for call in calls if call.verb == "Nearby"}
    if radius and not words:
        wide = {word for word, end in both.items() if len(by_city(_get(search, end))) > 1}
        words = {word for word, end in both.items() if end in named} or wide or {"both"}
    for word, end in both.items():
        if words & {word, "both"} and (codes := _get(search, end)):
            search = set_end(search, end, widened(turn, codes, radius, end in named))
    return search


def ask_which(turn: Turn, search: Search, doubt: Doubt) -> Search:
    """Leaves the doubtful end open, and offers each meaning as a choice."""
    guess = set(doubt.places[0].airports())

    def with_place(codes: Codes) -> Search:
        changed = search
        for leg, side in ends(search):
            if guess <= set(old := _get(search, (leg, side))):
                changed = changed.with_leg(leg, **{side: (*(code for code in old if code not in guess), *codes)})
        return changed

    turn.say(f"Which {doubt.typed.title()}?")
    turn.choices = [
        Choice(text=f"{p.label} ({listed(p.airports(), 'or')})", search=with_place(p.airports())) for p in doubt.places
    ]
    return with_place(())


def without_overlaps(turn: Turn, search: Search, before: Search) -> Search:
    """No leg may end where it starts. A narrower end wins; else the end that this message changed is taken back."""
    for index, leg in enumerate(search.legs):
        origins, destinations = set(search.legs[index].origins), set(search.legs[index].destinations)
        if not origins & destinations:
            continue
        if origins != destinations:
            side: Side = "origins" if len(origins) > len(destinations) else "destinations"
            search = set_end(
                search, (index, side), tuple(c for c in getattr(leg, side) if c not in origins & destinations)
            )
            continue
        turn.refuse(f"That starts and ends in the same place ({'/'.join(leg.origins)}).")
        old = before.legs[index] if index < len(before.legs) else None
        side = "origins" if old and set(old.destinations) == origins else "destinations"
        search = set_end(
            search, (index, side), getattr(old, side) if old and set(getattr(old, side)) != origins else ()
        )
    return search
