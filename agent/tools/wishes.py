"""Adds and removes the wishes of the trip in hand, for all of it or for one leg."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from agent.tools import filters as editing
from agent.tools.filters import TIMES, TOPICS, allowing, as_list, edit_filters, mentions, name_in, without_name
from agent.tools.legs import Aimed
from agent.tools.route import airports_of, without_airports
from agent.tools.turn import Turn
from agent.travel.search import Filters, Leg, Party, Search
from agent.understanding.calls import Call

_WHOLE_TRIP = ("Sort", "Currency")


def _everywhere(search: Search, change: Callable[[Filters], Filters]) -> Search:
    legs = tuple(leg.but(filters=change(leg.filters)) for leg in search.legs)
    return search.but(filters=change(search.filters), legs=legs)


def _changed(search: Search, legs: Sequence[int], change: Callable[[Filters], Filters]) -> Search:
    """Takes something off the named legs, or off all. A wish for the whole trip then stays with the other legs."""
    if not legs or len(legs) == len(search.legs):
        return _everywhere(search, change)
    after = change(search.filters)
    moving = [
        key for key, value in search.filters.given().items() if getattr(after, key) != value and key != "max_price"
    ]
    for index, leg in enumerate(search.legs):
        own = leg.filters.but(**{key: getattr(search.said(index), key) for key in moving})
        search = search.with_leg(index, filters=change(own) if index in legs else own)
    return search.but(filters=search.filters.without(*moving))


def waiving(turn: Turn, search: Search, keys: Sequence[str]) -> Search:
    held = [key for key in keys if key != "currency" and getattr(turn.profile.filters, key) is not None]
    return search.but(waived=tuple(dict.fromkeys((*search.waived, *held))))


def _drop_topic(turn: Turn, search: Search, each: Aimed, kept: Sequence[str]) -> Search:
    topic = each.call.word
    match topic:
        case "cabin":
            return search.but(cabin="economy" if turn.profile.cabin else None)
        case "party":
            return search.but(party=Party())
        case "dates":
            legs = tuple(Leg(origins=x.origins, destinations=x.destinations, filters=x.filters) for x in search.legs)
            return search.but(legs=legs)
        case "profile":
            return waiving(turn, search, TOPICS["all"])
    spared = {key for word in kept for key in TOPICS.get(word, ())} | {"currency"}
    keys = [key for key in TOPICS.get(topic, ()) if key not in spared]
    if topic == "time" and not any(
        getattr(f, key) for f in (turn.profile.filters, *(x.filters for x in search.legs)) for key in keys
    ):
        keys = list(TOPICS["arrival"])
    search = _changed(search, each.legs, lambda filters: filters.without(*keys))
    if "max_price" in keys:
        search = search.but(price_each=None)
    priced = any(getattr(search.said(leg), key) for leg in range(len(search.legs)) for key in editing.AMOUNTS)
    if "max_price" in keys and not priced:
        search = search.but(filters=search.filters.without("currency"))
    # "Clear my filters" is about this trip's, and leaves the profile in force.
    return search if topic in ("filters", "all") else waiving(turn, search, keys)


def _drop(turn: Turn, search: Search, each: Aimed, kept: Sequence[str]) -> Search:
    call, standing = each.call, turn.profile.filters
    in_force = [standing, *(search.said(leg) for leg in range(len(search.legs)))]
    if call.word and not (call.word == "budget" and any(len(f.not_airlines or ()) > 9 for f in in_force)):
        return _drop_topic(turn, search, each, kept)
    name = name_in(turn, call)
    if not any(mentions(filters, name) for filters in in_force) and call.verb == "Drop" and name.key == "via":
        return without_airports(search, name.values) or search
    change = allowing if call.verb == "Allow" else without_name
    search = _changed(search, each.legs, lambda filters: change(filters, name))
    listed = as_list(name)
    if set(listed.values) & set(getattr(standing, f"not_{listed.key}") or ()):
        search = search.but(allowed=tuple(dict.fromkeys((*search.allowed, *listed.values))))
    changed = change(standing, name).without(f"not_{listed.key}")
    keys = [key for key in (listed.key, "alliance") if getattr(changed, key) != getattr(standing, key)]
    if keys and call.verb == "Allow" and not getattr(search.filters, listed.key):
        search = search.but(filters=search.filters.but(**{listed.key: getattr(changed, listed.key)}))
    return waiving(turn, search, keys)


def _in_currency(turn: Turn, search: Search, calls: Sequence[Call]) -> Search:
    old = turn.profile.currency_for(search)
    dropped = any(call.verb == "Drop" and call.word == "currency" for call in calls)
    new = turn.profile.currency if dropped else editing.named_currency(turn, calls, old)
    if new == old:
        return search
    search = _everywhere(search, lambda filters: editing.in_currency(turn, filters, old, new))
    each = editing.in_currency(turn, Filters(max_price=search.price_each), old, new).max_price
    return search.but(
        filters=search.filters.but(currency=None if new == turn.profile.currency else new), price_each=each
    )


def _for_whole_trip(turn: Turn, search: Search, calls: Sequence[Call]) -> Search:
    """A new value for the trip also replaces the legs' own."""
    size = search.party.size
    keys = [
        key for key in edit_filters(turn, Filters(), calls).given() if key != "max_price" and not key.startswith("not_")
    ]
    legs = tuple(leg.but(filters=leg.filters.without(*keys)) for leg in search.legs)
    search = search.but(filters=edit_filters(turn, search.filters, calls, size), legs=legs)
    for call in calls:
        if call.verb in ("Under", "Each"):
            search = search.but(price_each=call.value.figure if call.verb == "Each" else None)
    return search


def _own_legs(each: Aimed, count: int) -> tuple[int, ...]:
    """The legs that keep a wish as their own; none where it is the trip's."""
    verb = each.call.verb
    if verb in TIMES:
        return each.legs or (each.current,)
    if verb in ("Under", "Each") and count > 1:
        return each.legs
    return () if verb in _WHOLE_TRIP or len(each.legs) == count else each.legs


def _as_drop(each: Aimed) -> Aimed:
    """No bags, and the default order, are the absence of a wish."""
    if (each.call.verb, each.call.word) in (("Bags", "0"), ("Sort", "best")):
        return replace(each, call=Call("Drop", each.call.verb.lower()))
    return each


def edit_wishes(turn: Turn, search: Search, aimed: Sequence[Aimed]) -> Search:
    aimed = [_as_drop(each) for each in aimed]
    kept = [each.call.word for each in aimed if each.call.verb == "Keep"]
    for each in aimed:
        if each.call.verb in ("Drop", "Allow") and each.call.kind not in ("cuisine", "sight"):
            search = _drop(turn, search, each, kept)
    search = _in_currency(turn, search, [each.call for each in aimed])

    groups: dict[int | None, list[Call]] = defaultdict(list)
    for each in aimed:
        call = each.call
        narrowed = (
            without_airports(search, airports_of(turn, call)) if (call.verb, call.kind) == ("Not", "place") else None
        )
        if narrowed:
            search = narrowed
        elif call.verb == "Cabin":
            search = search.but(cabin=call.word)
            turn.say(
                "I search one cabin for the whole trip." if each.legs and len(each.legs) < len(search.legs) else None
            )
        elif call.verb in editing.VERBS:
            for leg in _own_legs(each, len(search.legs)) or (None,):
                groups[leg].append(call)
    for leg, calls in sorted(groups.items(), key=lambda group: group[0] is not None):
        if leg is None:
            search = _for_whole_trip(turn, search, calls)
        else:
            filters = edit_filters(turn, search.legs[leg].filters, calls, search.party.size)
            search = search.with_leg(leg, filters=filters)
            if any(call.verb == "At" and call.typed.lower().startswith(("red", "overnight")) for call in calls):
                search = waiving(turn, _changed(search, [leg], lambda f: f.without("redeye")), ["redeye"])
    if search.price_each is not None:
        search = search.but(filters=search.filters.but(max_price=search.price_each * search.party.size))
    return search
