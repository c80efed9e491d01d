"""A card in lines that are short enough not to wrap on a phone."""

from agent.replies.cards import Card

DOT = " · "


def card_parts(card: Card) -> tuple[str, list[str], str]:
    """Its title, its lines and its small print. Airlines are named for each journey only where they differ."""
    airlines = {row.airlines for row in card.rows}
    shared = airlines if len(airlines) == 1 else set()
    facts = (((row.day, row.times), (row.duration, row.stops, *{row.airlines} - shared)) for row in card.rows)
    lines = [DOT.join(line) for journey in facts for line in journey]
    return DOT.join([f"{card.number}. {card.offer.price}", *shared]), lines, DOT.join(card.marks)
