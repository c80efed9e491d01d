"""Which flight of a list someone means."""

from collections.abc import Sequence

from agent.shopping.demands import Judged
from agent.shopping.ranking import cheapest, fastest
from agent.tools.filters import as_list, name_in
from agent.tools.turn import Turn
from agent.travel.offers import Offer
from agent.understanding.calls import Call
from agent.world.aircraft import is_a


def _involves(offer: Offer, values: Sequence[str]) -> bool:
    return any(
        value in (segment.airline, segment.origin, segment.destination)
        or ((value.islower() or value.isdigit()) and is_a(segment.aircraft or "", value))
        for journey in offer.journeys
        for segment in journey.segments
        for value in values
    )


def number_meant(turn: Turn, call: Call, shown: Sequence[Judged]) -> int | None:
    if call.word.isdigit():
        return int(call.word) if 0 < int(call.word) <= len(shown) else None
    if call.mention:
        values = as_list(name_in(turn, call)).values
        return next((number for number, each in enumerate(shown, 1) if _involves(each.offer, values)), None)
    picks = {"last": shown[-1], "cheapest": cheapest(shown), "fastest": fastest(shown)}
    return shown.index(picks.get(call.word, shown[0])) + 1
