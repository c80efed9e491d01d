"""Applies calls to one set of filters, be it the trip's, a leg's or the profile's."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from agent.tools.route import airports_of
from agent.tools.times import edit_window
from agent.tools.turn import Turn
from agent.travel.money import Money
from agent.travel.search import Codes, Filters
from agent.understanding.calls import Call
from agent.understanding.recognise.amounts import DOLLAR
from agent.understanding.recognise.carriers import Name
from agent.world.airlines import airlines

TIMES = ("After", "Before", "At")
VERBS = (
    *TIMES,
    "Under",
    "Each",
    "Saves",
    "Stops",
    "Only",
    "Not",
    "Via",
    "Duration",
    "Minimum",
    "Maximum",
    "Bags",
    "Sort",
    "Currency",
)
TOPICS = {
    "price": ("max_price",),
    "budget": ("max_price",),
    "stops": ("max_stops", "stop_saves"),
    "airlines": ("airlines", "not_airlines", "alliance"),
    "alliance": ("alliance",),
    "aircraft": ("aircraft", "not_aircraft"),
    "via": ("via", "not_via"),
    "time": ("depart_after", "depart_before"),
    "arrival": ("arrive_after", "arrive_before"),
    "duration": ("max_minutes",),
    "layover": ("min_layover", "max_layover"),
    **{key: (key,) for key in ("redeye", "basic", "refundable", "bags", "sort", "currency")},
    **dict.fromkeys(("filters", "all"), tuple(Filters.model_fields)),
}
AMOUNTS = ("max_price", "stop_saves")
DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
MAX_BAGS = 5
_LENGTHS = {"Duration": "max_minutes", "Minimum": "min_layover", "Maximum": "max_layover"}
_SHARED_BAGS = re.compile(r"(?i)(?:bag|case)s? (?:(?:between|among) (?:us|them|the)|in total|altogether|to share)\b")
_FLAGS = {"refundable": True, "redeye": False, "basic": False}


def _members(alliance: str) -> Codes:
    return tuple(code for code, airline in airlines().items() if airline.alliance == alliance)


def name_in(turn: Turn, call: Call) -> Name:
    """The airlines, alliance, aircraft or airports that a call is about."""
    if call.word == "budget":
        return Name("airlines", tuple(code for code, airline in airlines().items() if airline.low_cost))
    name: Name = Name("via", airports_of(turn, call)) if call.kind == "place" else call.value
    return name


def as_list(name: Name) -> Name:
    return Name("airlines", _members(name.values[0])) if name.key == "alliance" else name


def _joined(old: Codes | None, new: Codes) -> Codes:
    return tuple(dict.fromkeys((*(old or ()), *new)))


def _less(old: Codes | None, gone: Codes) -> Codes | None:
    return tuple(item for item in old or () if item not in gone) or None


def without_name(filters: Filters, name: Name) -> Filters:
    """Neither wanted nor refused any longer."""
    if name.key == "alliance" and filters.alliance in name.values:
        return filters.without("alliance")
    listed = as_list(name)
    return filters.but(
        **{key: _less(getattr(filters, key), listed.values) for key in (listed.key, f"not_{listed.key}")}
    )


def allowing(filters: Filters, name: Name) -> Filters:
    """No longer refused, and among the wanted where only some are."""
    name = as_list(name)
    refused = getattr(filters, f"not_{name.key}")
    if name.key == "airlines" and filters.alliance and not set(name.values) <= set(_members(filters.alliance)):
        filters = filters.but(airlines=filters.airlines or _members(filters.alliance), alliance=None)
    if (wanted := getattr(filters, name.key)) and not (name.key == "via" and refused):
        filters = filters.but(**{name.key: _joined(wanted, name.values)})
    return filters.but(**{f"not_{name.key}": _less(refused, name.values)})


def _wanting(filters: Filters, names: Sequence[Name]) -> Filters:
    carriers = [name for name in names if name.key in ("airlines", "alliance")]
    if len(carriers) == 1 and carriers[0].key == "alliance":
        alliance = carriers[0].values[0]
        inside = tuple(code for code in filters.airlines or () if code in _members(alliance))
        filters = filters.but(alliance=alliance, airlines=inside or None)
        names = [name for name in names if name not in carriers]
    wanted: dict[str, Codes] = defaultdict(tuple)
    for name in map(as_list, names):
        wanted[name.key] = _joined(wanted[name.key], name.values)
    for key, values in wanted.items():
        filters = filters.but(**{key: values, f"not_{key}": _less(getattr(filters, f"not_{key}"), values)})
    if filters.alliance and not set(wanted["airlines"]) <= set(_members(filters.alliance)):
        filters = filters.without("alliance")
    return filters.without("max_stops") if wanted["via"] and filters.max_stops == 0 else filters


def _refusing(filters: Filters, name: Name) -> Filters:
    key = f"not_{as_list(name).key}"
    return without_name(filters, name).but(**{key: _joined(getattr(filters, key), as_list(name).values)})


def currency_of(turn: Turn, said: str | None, current: str) -> str:
    if said != DOLLAR:
        return said or current
    return next((code for code in (current, turn.profile.currency) if code in DOLLARS), "USD")


def in_currency(turn: Turn, filters: Filters, old: str, new: str) -> Filters:
    """With its amounts converted, never relabelled."""
    for key in AMOUNTS:
        if old != new and (amount := getattr(filters, key)) is not None:
            converted = Money(amount, old).to(new)
            filters = filters.but(**{key: Decimal(round(converted.amount)) if converted else None})
            turn.say(
                None
                if converted
                else f"I have no rate from {old} to {new}, so I dropped the {Money(amount, old)} limit."
            )
    return filters


def named_currency(turn: Turn, calls: Sequence[Call], current: str) -> str:
    """The currency that these calls' amounts are in."""
    said = [
        call.value if call.verb == "Currency" else call.value.currency
        for call in calls
        if call.kind in ("amount", "currency")
    ]
    return currency_of(turn, next(filter(None, said), None), current)


def edit_filters(turn: Turn, filters: Filters, calls: Sequence[Call], travellers: int = 1) -> Filters:
    """Amounts are taken as they stand: the caller has settled their currency."""
    wanted = [call for call in calls if call.verb in ("Only", "Via") and not call.word]
    filters = _wanting(filters, [name_in(turn, call) for call in wanted])
    for call in calls:
        match call.verb:
            case "Only" | "Not" if call.word in _FLAGS:
                filters = filters.but(**{call.word: _FLAGS[call.word]})
            case "Not":
                filters = _refusing(filters, name_in(turn, call))
            case "Under" | "Each":
                filters = filters.but(max_price=call.value.figure * (travellers if call.verb == "Each" else 1))
            case "Saves":
                filters = filters.but(stop_saves=call.value.figure, max_stops=None)
            case "Stops" if not any(other.verb == "Saves" for other in calls):
                filters = filters.but(
                    max_stops=int(call.word), stop_saves=None, via=filters.via if int(call.word) else None
                )
            case "Bags" if travellers > 1 and int(call.word) and _SHARED_BAGS.search(turn.text):
                filters = filters.but(bags=min(MAX_BAGS, math.ceil(int(call.word) / travellers)))
                turn.say(f"Fares count bags for each traveller, so I priced {filters.bags} each.")
            case "Bags" if int(call.word) > MAX_BAGS:
                turn.refuse(f"I can price up to {MAX_BAGS} checked bags each.")
            case "Bags":
                filters = filters.but(bags=int(call.word) or None)
            case "Sort":
                filters = filters.but(sort=None if call.word == "best" else call.word)
            case verb if verb in _LENGTHS:
                filters = filters.but(**{_LENGTHS[verb]: call.value})
                if (filters.min_layover or 0) > (filters.max_layover or 10**6):
                    filters = filters.without("max_layover" if verb == "Minimum" else "min_layover")
    for topic, landing in (("time", False), ("arrival", True)):
        if timed := [call for call in calls if call.verb in TIMES and ("Land" in call.prefixes) == landing]:
            after, before = TOPICS[topic]
            window = edit_window((getattr(filters, after), getattr(filters, before)), timed)
            filters = filters.but(**{after: window[0], before: window[1]})
    return filters


def mentions(filters: Filters, name: Name) -> bool:
    return without_name(filters, name) != filters
