"""Checks a translation against its message: what it leaves out, and what no sensible line would say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from agent.understanding.calls import Call, read_calls
from agent.understanding.grounds import ungrounded
from agent.understanding.message import Mention, Message

# What each fault costs a line, in the units of its log-probability.
OVERLOOKED = 2.5
UNREADABLE = 3.0
NONSENSE = 3.0

_TAKEN_BACK = re.compile(
    r"\W+(?:(?:oh|or) )?(?:no|sorry|wait|oops|i meant?|make (?:it|that)|rather|actually)\b", re.IGNORECASE
)
_FIGURES = ("amount", "length", "time")
_ONCE_A_LEG = ("On", "Back", "Until", "Adults", "Infants", "Stops", "Bags", "Cabin", "Sort", "Under", "Each")
# What a wish for a whole trip is usually worded with. These have no span, so nothing else would show one to be missing.
_CUES = {
    ("Rule", "pets"): r"\b(?:pets?|dogs?|cats?)\b",
    ("Rule", "smoking"): r"\bsmok\w+",
    ("Rule", "parties"): r"\bparties\b|\bparty[- ](?:friendly|allowed)",
    ("Rule", "visitors"): r"\bvisitors?\b",
    ("Rule", "children"): r"\b(?:child|children|kid)[- ]friendly|\b(?:children|kids) (?:under|below)",
    ("Room", ""): r"\b(?:entire|private|shared|unshared) (?:room|home|apartment|accommodation|lodging)s?\b",
    ("Adults Party", ""): r"\b(?:(?:group|party) of (?:[2-9]|two)\b|(?:[2-9]|two) (?:people|travell?ers|adults|of us))",
    ("Stops Saves Fixed", ""): r"\bnon-?stop\b|\bdirect flights?",
    ("Cities", ""): r"\b(?:[2-9]|two) (?:\w+ )?cities",
    ("Avoid Go Fixed", ""): r"\bself[- ]driv\w+",
}
_CHEAPEST = re.compile(r"\b(?:cheapest|least expensive|lowest(?= (?:\w+ ){0,2}(?:fare|price)))")
_FLYING_TO = re.compile(r"(?i)\b(?:flights?|fly|flying|tickets?) to $")
_PLANNING = {"Plan", "Cities", "Room", "Rule", "Eat", "See", "Avoid", "Go"}


def _is_clear_wish(mention: Mention, verbs: set[str]) -> bool:
    kind = mention.span.kind
    if kind == "stay":
        is_age = "month" in mention.shown and verbs & {"Infants", "Age"}
        in_weeks = mention.shown in ("a week", "two weeks") and "To" in verbs and "Plan" not in verbs
        is_counted = in_weeks or mention.shown[0].isdigit()
        return is_counted and not (is_age or verbs & {"Shift", "Flex"})
    if kind in _FIGURES and verbs & {"Drop", "Forget"} and verbs <= {"Drop", "Forget", "Sort"}:
        return False  # "Forget the 8am rule".
    return mention.span.sure or (kind == "cuisine" and "Eat" in verbs and mention.typed.istitle())


def _is_corrected(message: Message, mention: Mention, used: Sequence[Mention]) -> bool:
    """ "On Monday, no sorry, Tuesday"."""
    slip = _TAKEN_BACK.match(message.text, mention.span.end)
    later = (other.span for other in used if other.span.kind == mention.span.kind)
    return bool(slip and any(0 <= span.start - slip.end() <= 25 for span in later))


def _unmet_cues(message: Message, calls: Sequence[Call]) -> Iterator[str]:
    used = {call.verb for call in calls}
    if (
        used >= {"From", "To"}
        and not used & {"Sort", "Watch", *_PLANNING}
        and (match := _CHEAPEST.search(message.shown))
    ):
        yield match[0]
    if _PLANNING & used:
        for (verbs, word), cue in _CUES.items():
            is_met = any(
                call.verb == "Drop" or (call.verb in verbs.split() and word in ("", call.word)) for call in calls
            )
            if not is_met and (match := re.search(cue, message.shown)):
                yield match[0]


def overlooked(message: Message, calls: Sequence[Call]) -> list[str]:
    """The clear wishes of a message that no call used."""
    used, verbs = [call.mention for call in calls if call.mention], {call.verb for call in calls}
    unused = (
        mention.typed
        for mention in message.mentions
        if _is_clear_wish(mention, verbs)
        and not _is_corrected(message, mention, used)
        and not any(mention.span.overlaps(other.span) or mention.shown == other.shown for other in used)
    )
    return list(dict.fromkeys([*unused, *_unmet_cues(message, calls)]))


def _nonsense(message: Message, calls: Sequence[Call]) -> int:
    verbs = Counter(call.verb for call in calls)
    if "Plan" in verbs:
        # A long request may well say a thing twice.
        calls = list({(call.verb, call.typed): call for call in calls}.values())
    leg, slots, uses = 0, Counter[object](), Counter[object]()
    for call in calls:
        leg += call.verb == "Then"
        slots[leg, call.prefixes, call.verb, None if call.verb in _ONCE_A_LEG else call.typed] += 1
        if call.mention and call.mention.span.sure:
            uses[leg, call.prefixes[:1], call.mention.shown] += 1
    figures = [(call.kind, call.mention.span) for call in calls if call.mention and call.kind in _FIGURES]
    wanted = (call.mention.span.start for call in calls if call.mention and call.verb in ("On", "To", "From", "Place"))
    origins = (call.mention.span.start for call in calls if call.mention and call.verb == "From")
    return sum(
        (
            any(_FLYING_TO.search(message.text, 0, start) for start in origins),
            sum(one != other and a.overlaps(b) for (one, a), (other, b) in combinations(figures, 2)),
            bool(verbs["Old"]) and any(message.text[:start].lower().endswith(" not ") for start in wanted),
            sum(count - 1 for count in (*slots.values(), *uses.values())),
            bool(verbs["Old"]) and not any(verbs[verb] for verb in ("From", "To", "Place", "On", "Back")),
            bool(verbs["Stops"]) and Call("Avoid", "fly") in calls,
            verbs["To"] > 1 and any(call.word == "anywhere" for call in calls),
            len(calls) > 1 and any(call.verb == "Say" and call.word not in ("booking", "extras") for call in calls),
        )
    )


def implausibility(message: Message, line: str) -> float:
    calls = read_calls(line, message)
    unreadable = sum(call.is_unreadable or (call.kind == "place" and not call.value) / 2 for call in calls)
    senseless = _nonsense(message, calls) + len(ungrounded(message, calls))
    return OVERLOOKED * len(overlooked(message, calls)) + UNREADABLE * unreadable + NONSENSE * senseless
