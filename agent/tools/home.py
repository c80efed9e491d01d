"""Spells out "home", which the model cannot know, as the place that it stands for."""

import re

from agent.account import Account
from agent.understanding.message import find_spans
from agent.world.destinations import city_name

_AS_AN_END = re.compile(
    r"\b(?:(from|to) (?:my |our )?|((?:get|fly|take) (?:me|us)) )home\b(?! ?(?:airport|town))", re.I
)


def with_home(text: str, account: Account) -> str:
    """Only where it is an end of a one-way trip: elsewhere "home" means the return."""
    home, search = account.profile.home, account.conversation.search
    if not (home and (match := _AS_AN_END.search(text))):
        return text
    places = [span for span in find_spans(text) if span.kind == "place" and span.sure]
    is_origin = (match[1] or "").lower() == "from"
    if is_origin:
        # "I work from home".
        is_end = len(places) < 2 and not re.search(r"\b(?:work\w*|away|far) $", text[: match.start()])
    else:
        is_end = len(places) == 1 and not re.search(r"\bto $", text[: places[0].start], re.I)
        is_end |= not places and bool(search and "to" in search.missing and search.legs[0].origins != home)
    name = city_name(home) if len(home) > 1 else home[0]
    return text[: match.start()] + f"{match[1] or f'{match[2]} to'} {name}" + text[match.end() :] if is_end else text
