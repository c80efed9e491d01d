"""`undo`, `reset`, answers to the bot's questions, and `write` for everything that changes nothing."""

import re
from dataclasses import replace

from agent.phrases import counted
from agent.replies import small_talk
from agent.replies.profile import profile_words
from agent.tools.turn import Turn
from agent.understanding.calls import Call
from grammars.gbnf import SLOTS

_SLOT_NAMES = {"place": "place", "airline": "airline or aircraft", "stay": "length of stay", "length": "length of time"}
_FRESH_START = re.compile(
    r"\W*(?:(?!not? )\w+\W+)?(?:new|another|different|separate) (?:trip|search|plan) ?[:,.-]", re.IGNORECASE
)


def read_fresh_start(turn: Turn) -> None:
    """ "New trip: Atlanta on Friday" keeps nothing, though it names only one end."""
    if turn.has("To", "Place", "Visit") and not turn.has("Reset", "Keep") and _FRESH_START.match(turn.text):
        turn.calls.insert(0, Call("Reset"))


def refuse_unknown(turn: Turn) -> None:
    """Takes out the calls whose value is no place, date or name that we know."""
    for call in list(turn.calls):
        unknown = call.kind == "place" and not call.value
        if not (unknown or call.is_unreadable):
            continue
        turn.calls.remove(call)
        kind = SLOTS[call.verb][0]
        if call.verb == "Old":
            continue
        if unknown:
            turn.refuse(f'I don\'t know "{call.typed}".' + " Try a nearby city or an airport code." * (kind == "place"))
        else:
            turn.refuse(f"I couldn't make out the {_SLOT_NAMES.get(kind, kind)} in that.")
        if call.verb in ("From", "To"):
            # The rest of the message was about a trip to there, not about the one in hand.
            if turn.has("From", "To"):
                turn.search = None
            elif turn.search and not turn.search.missing:
                turn.calls.clear()
                return


def go_back(turn: Turn, *, goes_on: bool) -> bool:
    """Whether the last change was undone. `goes_on` says that the message also starts something."""
    if turn.take("Reset"):
        turn.search = turn.planning = None
        turn.ran("reset", *([] if turn.calls or goes_on else ["Starting over. Where would you like to fly?"]))
    elif turn.take("Undo"):
        if not turn.before.history:
            turn.ran("undo", "There is nothing to undo.")
            return False
        last = turn.before.history[-1]
        restored = [
            last.profile != turn.profile and profile_words(last.profile),
            last.watches != turn.watches and f"You have {counted(len(last.watches), 'watch', 'watches')}.",
            (turn.search or turn.planning) and not (last.search or last.planning) and "There is no search now.",
        ]
        turn.reply.private |= any(restored[:2])
        turn.search, turn.profile, turn.watches = last.search, last.profile, last.watches
        turn.planning = last.planning
        turn.ran("undo", " ".join(["Undone.", *(words for words in restored if words)]))
        return True
    return False


def _chosen(turn: Turn) -> int | None:
    if not turn.before.choices:
        return None
    if tapped := turn.take("Choose"):
        return int(tapped[0].word)
    # The model cannot see whether the numbers on screen are flights or choices.
    numbered = (call for call in turn.calls if call.verb in ("Pick", "Show") and call.word.isdigit())
    if not turn.before.shown and (pick := next(numbered, None)):
        turn.calls.remove(pick)
        return int(pick.word)
    for call in (call for call in turn.calls if call.verb in ("Place", "From", "To") and call.kind == "place"):
        # "Alabama", in answer to "Which Birmingham?"
        named = [n for n, choice in enumerate(turn.before.choices, 1) if f", {call.value[0].label} (" in choice.text]
        if len(named) == 1:
            turn.calls.remove(call)
            return named[0]
    return 1 if turn.take("Yes") else None


def answer(turn: Turn) -> None:
    choices = turn.before.choices
    if (number := _chosen(turn)) is None:
        turn.calls = [replace(call, verb="Show") if call.verb == "Pick" else call for call in turn.calls]
    elif 1 <= number <= len(choices):
        turn.search = choices[number - 1].search
        turn.ran("filter_flights" if choices[number - 1].changes else "find_flights")
    else:
        turn.refuse(f"There is no option {number}.")
        turn.choices = list(choices)
    if (words := turn.take("Yes", "No")) and not turn.calls and not turn.tools:
        turn.ran("write", small_talk.line("no" if words[0].verb == "No" and turn.search else "ok", turn.before.turns))


def write(turn: Turn) -> None:
    for call in turn.take("Say"):
        if call.word in ("booking", "extras") or not (turn.tools or turn.calls):
            turn.ran("write", small_talk.line(call.word, turn.before.turns))
