"""Adds and removes a trip's legs, and works out which leg each call is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.tools.turn import Turn
from agent.travel.search import MAX_LEGS, Leg, Search
from agent.understanding.calls import Call


@dataclass(frozen=True, slots=True)
class Aimed:
    call: Call
    legs: tuple[int, ...]
    """The legs that its prefix names; none without one."""
    current: int
    """The leg that the message had come to."""

    @property
    def leg(self) -> int:
        return self.legs[0] if self.legs else self.current


def with_return(search: Search) -> Search:
    first, last = search.legs[0], search.legs[-1]
    if search.returns or (len(search.legs) > 1 and last.destinations and last.destinations == first.origins):
        return search.but(returns=True)
    return search.but(legs=(*search.legs, Leg(origins=last.destinations, destinations=first.origins)), returns=True)


def _one_way(search: Search) -> Search:
    legs = search.legs[:-1] if search.returns else search.legs[:1]
    return search.but(legs=legs, returns=False).with_leg(-1, stay=None)


def without_legs(search: Search, aimed: Sequence[Aimed]) -> Search:
    """After `Drop leg` the other legs stay as they are, and the gap is crossed over land."""
    last = len(search.legs) - 1
    gone = {each.leg if each.legs else last for each in aimed if each.call.word == "leg"}
    legs = [leg.but(stay=None) if at + 1 in gone else leg for at, leg in enumerate(search.legs) if at not in gone]
    return search.but(legs=tuple(legs), returns=search.returns and not gone & {0, last}) if legs else search


def _with_leg_after(search: Search, index: int) -> Search:
    legs = list(search.legs)
    legs[index] = legs[index].but(stay=None)
    legs.insert(index + 1, Leg(origins=legs[index].destinations))
    if index + 2 < len(legs):
        legs[index + 2] = legs[index + 2].but(origins=())
    return search.but(legs=tuple(legs))


def _without_idle_thens(calls: list[Call]) -> list[Call]:
    """A `Then` makes a leg only where a destination follows it, and so not in "then home"."""
    legs: list[list[Call]] = [[]]
    for call in calls:
        if call.verb == "Then":
            legs.append([])
        legs[-1].append(call)
    kept, *later = legs
    for then, *rest in later:
        verbs = [call.verb for call in rest]
        if not {"To", "Place"} & set(verbs):
            kept += rest
        elif verbs[0] == "Back":
            kept += [then, replace(rest[0], verb="On"), *rest[1:]]  # "Then on the 18th Athens back to Rome".
        else:
            kept += [then, *rest]
    return kept


def _is_homeward(call: Call, is_last_stay: bool) -> bool:
    wished = "Return" in call.prefixes and call.verb not in ("Drop", "Allow")
    return call.verb in ("Back", "Round") or is_last_stay or wished


def lay_out(turn: Turn, search: Search, calls: list[Call]) -> tuple[Search, list[Aimed]]:
    """The search with as many legs as the calls need, and the calls with their legs."""
    calls = _without_idle_thens(calls)
    verbs = [call.verb for call in calls]
    if "Single" in verbs and not {"Back", "Then"} & set(verbs):
        search = _one_way(search)
    current = 0
    if "Then" in verbs:
        if {"From", "To", "Place"} & set(verbs[: verbs.index("Then")]):
            search = _one_way(search.but(returns=False))
        else:
            current = len(search.legs) - 1 - search.returns
    currents = []
    for call in calls:
        if call.verb == "Then":
            if len(search.legs) >= MAX_LEGS:
                turn.refuse(f"I can search up to {MAX_LEGS} legs at once, so I stopped there.")
                break
            search, current = _with_leg_after(search, current), current + 1
        currents.append(current)
    calls = calls[: len(currents)]
    last = len(search.legs) - 1
    stays_last = [
        c.verb == "Stay" and at == last and "Single" not in verbs for c, at in zip(calls, currents, strict=True)
    ]
    open_ended = len(search.legs) > 1 and "Then" not in verbs and "Back" not in verbs and "Round" not in verbs
    if any(map(_is_homeward, calls, stays_last)) and not open_ended:
        search = with_return(search)

    aimed = []
    for call, at in zip(calls, currents, strict=True):
        legs = _named(call, len(search.legs))
        if legs and legs[0] >= len(search.legs):
            name = "return" if "Return" in call.prefixes else f"leg {legs[0] + 1}"
            turn.refuse(f"This trip has no {name}.")
        else:
            aimed.append(Aimed(call, legs, at))
    return search, aimed


def _named(call: Call, count: int) -> tuple[int, ...]:
    if call.verb == "Back" or "Return" in call.prefixes:
        return (max(1, count - 1),)
    if "Both" in call.prefixes:
        return tuple(range(count))
    if "Out" in call.prefixes:
        return (0,)
    return tuple(int(prefix[-1]) - 1 for prefix in call.prefixes if prefix.startswith("Leg"))
