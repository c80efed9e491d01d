"""The greeting, and its offer to remember a home airport."""

from dataclasses import replace

from agent.replies.buttons import Button
from agent.replies.small_talk import EXAMPLE, LINES, PLAN_EXAMPLE
from agent.replies.summary import airport_words
from agent.tools.turn import Turn

EXAMPLES = (EXAMPLE, '"Watch NYC to LA on May 9, under $250"', PLAN_EXAMPLE)
MOST_HOME_AIRPORTS = 6


def greet(turn: Turn, started: bool) -> None:
    """Opens a user's first reply on a chat platform, and the reply to /start. A trip needs no examples."""
    if turn.on_home_page or turn.errand or not (started or turn.is_first):
        return
    reply, needs_home = turn.reply, not (turn.profile.home or turn.in_group or turn.awaiting)
    reply.opening = [note for note in reply.opening if note not in LINES["hello"]]
    if reply.summary:
        reply.opening.insert(0, 'Hi, I\'m Farebird! Say "help" to see what I can do.')
    else:
        reply.closing += ["Hi, I'm Farebird! Talk to me as you would to a travel agent:", *(f"- {e}" for e in EXAMPLES)]
    if needs_home and not (turn.search or reply.summary):
        turn.awaiting = "home"
        reply.closing.append("Which airport or city do you usually fly from? I'll remember it as your home.")
    elif needs_home and turn.search and 0 < len(origins := turn.search.legs[0].origins) <= MOST_HOME_AIRPORTS:
        reply.buttons.append([Button(f"Make {airport_words(origins)} my home", "Home")])


def read_home_answer(turn: Turn) -> None:
    if turn.before.awaiting == "home" and [call.verb for call in turn.calls] in (["Place"], ["From"]):
        turn.calls = [replace(turn.calls[0], verb="Home", prefixes=())]
