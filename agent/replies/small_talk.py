"""What to say when a message is not about flights, or asks for what Farebird cannot do."""

EXAMPLE = '"Boston to Lisbon next Friday for a week, nonstop"'
LINES = {
    "hello": ("Hello! Where would you like to fly?", f"Hi! Tell me a trip, such as {EXAMPLE}.", "Hey! Where to?"),
    "thanks": ("You're welcome.", "Any time.", "Glad to help."),
    "bye": ("Safe travels!", "Bye for now.", "Have a good trip!"),
    "ok": ("All right.", "OK. I'm here when you need me.", "Sure thing."),
    "help": (
        f"I'm Farebird, and I find flights. Tell me a trip, such as {EXAMPLE}, then refine it: "
        '"under $600", "no United", "details of the second", "undo". '
        'I remember standing wishes ("I live in Denver", "I never take red-eyes").',
    ),
    "sorry": (
        'Sorry about that. Say "undo" to take back my last change, or tell me what to fix.',
        'My apologies. Tell me what\'s wrong, or say "start over".',
    ),
    "other": (
        "That's outside what I know, but I can find you a flight.",
        "I only do flights, I'm afraid. Anywhere you'd like to go?",
        "I can't help with that one. Flights, I can.",
    ),
    "booking": ("I can't see or change bookings. The airline can, with your booking code.",),
    "extras": ("I can't search by seats, meals, wifi, pets or miles. The airline's booking page shows those.",),
}
NOT_YET = {
    "Plan": "I can't plan stays, meals or sights yet, only the flights.",
    "Calendar": "I can't make calendar files yet.",
    "Export": 'I can\'t export your data from the chat yet. "Show my profile" and "list my watches" show what I keep.',
    "Erase": 'I can\'t delete everything from the chat yet. Try "forget my profile" and "stop all watches".',
    "Link": "There are no other accounts to link yet.",
}


def line(kind: str, turns: int) -> str:
    """The wording moves on with each turn."""
    return LINES[kind][turns % len(LINES[kind])]
