"""Who is travelling."""

import re
from collections import Counter
from collections.abc import Sequence

from agent.tools.turn import Turn
from agent.travel.search import MAX_TRAVELLERS, Party
from agent.understanding.calls import Call

GROUPS = {"Adults": "adults", "Kids": "children", "Infants": "infants"}
VERBS = (*GROUPS, "Age", "Party")
OF_AGE = 18


def _group(age: int) -> str:
    return "infants" if age < 2 else "children" if age < 12 else "adults"


def edit_party(turn: Turn, party: Party, calls: Sequence[Call]) -> Party:
    calls = [call for call in calls if call.verb in VERBS]
    totals = {call.verb: int(call.word) for call in calls if call.verb != "Age" and call.word.isdigit()}
    ages = [int(call.word) for call in calls if call.verb == "Age"]
    if totals == {"Adults": len(ages)} and min(ages, default=0) >= OF_AGE:
        ages = []  # "He's 19, one ticket".
    if (
        len(calls) == 1
        and party.size in totals.values()
        and re.search(r"\ball (?:\w+ )?of us(?!.*adult)", turn.text.lower())
    ):
        return party
    counts = Counter(party.model_dump())
    if "Party" in totals or (ages and "Adults" in totals):
        counts["children"] = counts["infants"] = 0
    for call in calls:
        if group := GROUPS.get(call.verb):
            # "Two kids, 4 and 13" counts the same children twice.
            counted = len(ages) if call.verb == "Kids" else 0
            counts[group] = max(0, int(call.word) - counted if call.word.isdigit() else counts[group] + int(call.word))
    counts.update(map(_group, ages))
    if totals.get("Party") == 1:
        counts["adults"] = 1  # "Just me and the baby".
    elif "Party" in totals:
        counts["adults"] = totals["Party"] - counts["children"] - counts["infants"]

    changed = Party(**counts)
    if changed.size > MAX_TRAVELLERS:
        turn.refuse(
            f"I can search for up to {MAX_TRAVELLERS} travellers, not {changed.size}. "
            "For a bigger group, ask the airline's group desk."
        )
    elif changed.adults < 1:
        turn.refuse("I need at least one adult in the party.")
    elif changed.infants > changed.adults:
        turn.refuse("Each infant needs an adult's lap. Count the others as children, with a seat of their own.")
    else:
        return changed
    return party
