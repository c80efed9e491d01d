"""The greeting, and its offer to remember a home airport."""

from dataclasses import replace

from agent.replies.buttons import Button
from agent.replies.small_talk import EXAMPLE, LINES, PLAN_EXAMPLE
from agent.tools.turn import Turn

EXAMPLES = (EXAMPLE, '"Watch NYC to LA on May 9, under $250"', PLAN_EXAMPLE)
MOST_HOME_AIRPORTS = 6


def greet(turn: Turn, started: bool) -> list[str]:
    """The lines that close a user's first reply on a chat platform, or the reply to /start."""
    if turn.on_home_page or turn.errand or not (started or (turn.address and not turn.before.turns)):
        return []
    turn.notes[:] = [note for note in turn.notes if note not in LINES["hello"]]
    lines = ["Hi, I'm Farebird! Talk to me as you would to a travel agent:", *(f"- {each}" for each in EXAMPLES)]
    if turn.profile.home or turn.in_group or turn.awaiting:
        return lines
    if not turn.search:
        turn.awaiting = "home"
        return [*lines, "Which airport or city do you usually fly from? I'll remember it as your home."]
    if 0 < len(origins := turn.search.legs[0].origins) <= MOST_HOME_AIRPORTS:
        turn.buttons.append([Button(f"Make {'/'.join(origins)} my home", "Home")])
    return [*lines, 'Tell me your home airport ("I live in Denver"), and you can leave out where from.']


def read_home_answer(turn: Turn) -> None:
    if turn.before.awaiting == "home" and [call.verb for call in turn.calls] in (["Place"], ["From"]):
        turn.calls = [replace(turn.calls[0], verb="Home", prefixes=())]
