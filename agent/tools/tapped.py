"""A button's dates and places, which no message spelled, as the values that the tools read."""

from dataclasses import replace
from datetime import date

from agent.understanding.calendar import Days
from agent.understanding.calls import Call
from agent.understanding.message import Mention
from agent.understanding.spans import Span
from agent.world.places import gazetteer


def with_value(call: Call, kind: str, value: object) -> Call:
    return replace(call, word="", mention=Mention(Span(kind, 0, 0, value), call.typed, call.typed))


def spelled_out(call: Call) -> Call:
    """On a button a date is `2027-05-04`, and a place is an airport's code."""
    if call.verb in ("On", "Back") and call.word:
        days = Days(date.fromisoformat(call.word))
        return with_value(call, "date", lambda _: days)
    if call.verb == "To" and (place := gazetteer().codes.get(call.word)):
        return with_value(call, "place", (place,))
    return call
