"""Spells out "home", which the model cannot know, as the place that it stands for."""

import re

from agent.account import Account
from agent.understanding.message import find_spans

_AS_AN_END = re.compile(
    r"\b(?:(from|to) (?:my |our )?|((?:get|fly|take) (?:me|us)) )home\b(?! ?(?:airport|town))", re.I
)
_NO_START = re.compile(r"(?i)\b(?:work\w*|remotely|away|far|hours?|minutes|miles|km) $")
_WHERE_ONE_IS = re.compile(r"(?i)\b(?:from|in|at) $")


def with_home(text: str, account: Account) -> str:
    """Only where it is an end of the first leg: elsewhere "home" means the return."""
    home, search = account.profile.home, account.conversation.search
    if not (home and (match := _AS_AN_END.search(text))):
        return text
    places = [span for span in find_spans(text) if span.kind == "place" and span.sure]
    if (match[1] or "").lower() == "from":
        if re.search(r"(?i)\bplan\b", text):
            return text[: match.start()].rstrip() + text[match.end() :]  # A plan starts from home anyway.
        is_end = len(places) < 2 and not _NO_START.search(text, 0, match.start())
    elif places:
        is_route = (places[0].start, places[0].end + 1) == (0, match.start()) and "my" not in match[0]
        is_end = len(places) == 1 and (is_route or bool(_WHERE_ONE_IS.search(text, 0, places[0].start)))
    else:
        is_end = bool(search and "to" in search.missing and search.legs[0].origins != home)
    spelled = f"{match[1] or f'{match[2]} to'} {' or '.join(home)}"
    return text[: match.start()] + spelled + text[match.end() :] if is_end else text
