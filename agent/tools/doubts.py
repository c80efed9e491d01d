"""Decides whether to ask if a message was understood. A rival reading only counts where it would do something else."""

import re
from collections.abc import Callable

from agent.phrases import listed
from agent.tools import steering, watches
from agent.tools.new_watch import edit_watched_trip
from agent.tools.profile import edit_profile
from agent.tools.turn import Turn
from agent.travel.search import Search
from agent.understanding.audit import overlooked
from agent.understanding.calls import Call, read_calls
from agent.understanding.grounds import ungrounded
from agent.understanding.message import Message
from agent.understanding.translator import Translation

UNNAMED = "that one"
_ANOTHER = re.compile(r"\b(?:s?he|flies|hates|lives|prefers)\b")
_MEANT_TO_LAST = re.compile(r"\b(?:i|we|remember|save|note|file|profile|default|future|forward|now on|standing)\b")


def _outcome(turn: Turn) -> dict[str, object]:
    """What the turn's calls would change, by the words for each part. Nothing is looked up."""
    steering.read_fresh_start(turn)
    steering.refuse_unknown(turn)
    steering.go_back(turn, goes_on=False)
    turn.wanted_watch = turn.before.wanted_watch
    edit_profile(turn)
    watches.edit_watches(turn)
    if not (turn.planning or turn.has("Plan")):
        edit_watched_trip(turn)
    search = turn.search or Search()
    others = {(call.verb, call.typed, call.prefixes) for call in turn.calls if call.verb not in ("Say", "Yes", "No")}
    return {
        "what to remember": turn.profile,
        "the watch": (turn.watches, turn.wanted_watch),
        "the route": (search.anywhere, [(set(leg.origins), set(leg.destinations)) for leg in search.legs]),
        "the dates": [(leg.date, leg.until, leg.weekdays, leg.stay) for leg in search.legs],
        "who is flying": search.party,
        "the cabin": search.cabin or turn.profile.cabin or "economy",
        "your wishes": ([search.said(leg) for leg in range(len(search.legs))], search.waived, search.allowed),
        UNNAMED: others,
    }


def _is_anothers_habit(message: Message, calls: list[Call]) -> bool:
    """Someone who books for one person wants it remembered, and someone who books for many does not."""
    is_stored = any(call.verb == "Home" or "Always" in call.prefixes for call in calls)
    return is_stored and bool(_ANOTHER.search(message.shown)) and not _MEANT_TO_LAST.search(message.shown)


def question(
    new_turn: Callable[[list[Call]], Turn], message: Message, calls: list[Call], translation: Translation
) -> str | None:
    if unused := overlooked(message, calls):
        quoted = listed(f'"{words}"' for words in unused)
        return f"I didn't use {quoted}. What did you mean by it?"
    if _is_anothers_habit(message, calls):
        return 'I saved that for all your trips. Is it only for this one? Then say "undo", and name the wish alone.'
    # `Place` leaves it to code which end is meant, so a leaning to `From` or `To` is no doubt about it.
    lines = [line for line in translation.rivals if re.sub(r"\b(?:From|To)\b", "Place", line) != translation.line]
    taken = _outcome(new_turn(calls)) if lines else {}
    rivals = (_outcome(new_turn(read_calls(line, message))) for line in lines)
    unnamed = UNNAMED if translation.unsure or ungrounded(message, calls) else None
    part = next((part for rival in rivals for part in taken if taken[part] != rival[part]), unnamed)
    return part and f'I wasn\'t sure about {part}. What, if anything, should I correct? You can also say "undo".'
