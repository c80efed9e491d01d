"""What to say when a message is not about flights, or asks for what Farebird cannot do."""

EXAMPLE = '"Boston to Lisbon next Friday for a week, nonstop"'
PLAN_EXAMPLE = '"Plan 5 days in Italy from London in May, two cities, for two, £2,000"'
LINES = {
    "hello": ("Hello! Where would you like to fly?", f"Hi! Tell me a trip, such as {EXAMPLE}.", "Hey! Where to?"),
    "thanks": ("You're welcome.", "Any time.", "Glad to help."),
    "bye": ("Safe travels!", "Bye for now.", "Have a good trip!"),
    "ok": ("All right.", "OK. I'm here when you need me.", "Sure thing."),
    "no": ('All right. Tell me what to change, or say "undo".',),
    "help": (
        "I'm Farebird, a travel agent. I can:\n"
        f'- find flights: {EXAMPLE}, then "under $600", "no United", "details of the second", "undo"\n'
        '- look around: "Denver to anywhere under $300, any weekend in June"\n'
        '- watch a fare: "tell me if this drops 10%", "list my watches"\n'
        f"- plan a whole trip: {PLAN_EXAMPLE}\n"
        '- remember: "I live in Denver", "I never take red-eyes", "show my profile"\n'
        'You can also say "link my accounts", "export my data" or "delete my data".',
    ),
    "sorry": (
        'Sorry about that. Say "undo" to take back my last change, or tell me what to fix.',
        'My apologies. Tell me what\'s wrong, or say "start over".',
    ),
    "other": (
        "That's outside what I know, but I can find you a flight.",
        "I only know flights, fares and trip plans, I'm afraid. Anywhere you'd like to go?",
        "I can't help with that, but I can find flights, watch fares and plan trips.",
    ),
    "booking": ("I can't see or change bookings. The airline can, with your booking code.",),
    "extras": ("I can't search by seats, meals, assistance, pets, discounts or miles. Ask the airline when you book.",),
}


def line(kind: str, turns: int) -> str:
    """The wording moves on with each turn."""
    return LINES[kind][turns % len(LINES[kind])]
