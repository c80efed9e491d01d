"""Says whether the lowest fare is a good one, by the source's usual range and our own history. It never forecasts."""

from collections.abc import Sequence
from datetime import UTC
from statistics import median_low

from agent.phrases import counted, day
from agent.replies.buttons import Button
from agent.shopping.ranking import cheapest
from agent.tools.results import Listing
from agent.tools.turn import Turn
from agent.travel.money import Money
from agent.travel.watch import Price
from agent.watching.history import chart_of, trip_of

ENOUGH_DAYS = 3


def _by_range(price: Money, low: Money, high: Money) -> str:
    verdict = "below" if price.amount < low.amount else "above" if price.amount > high.amount else "within"
    return f"The lowest fare, {price}, is {verdict} the usual {low} to {high} for this route."


def _by_history(turn: Turn, price: Money, history: Sequence[Price]) -> str:
    amounts = [each.fare.amount for each in history]
    low, usual, high = (Money(pick(amounts), price.currency) for pick in (min, median_low, max))
    seen = f"In {counted(len(amounts), 'check')} since {day(history[0].seen.astimezone(turn.now.tzinfo).date())}"
    if low == high == price:
        return f"{seen} it hasn't moved."
    if price.amount <= low.amount:
        verdict = "the lowest I've seen"
    elif price.amount >= high.amount:
        verdict = "the highest I've seen"
    else:
        verdict = "typical" if price == usual else f"on the {'low' if price.amount < usual.amount else 'high'} side"
    span = f"has run from {low} to {high}, typically {usual}" if low != high else f"has always been {low}"
    return f"{seen} it {span}, so {price} is {verdict}."


def judge_price(turn: Turn, listing: Listing) -> None:
    if not (results := listing.look_up()):
        return
    if not results.matches:
        listing.explain(results)
        return
    price = cheapest(results.matches).offer.price
    typical = results.typical if results.typical and results.typical[0].currency == price.currency else None
    stored = turn.prices(trip_of(listing.search, turn.profile, listing.source.is_demo))
    history = [Price(p.seen, fare) for p in stored if p.seen <= turn.now and (fare := p.fare.to(price.currency))]

    turn.reply.closing.append(_by_range(price, *typical) if typical else f"The lowest fare is {price}.")
    if len({each.seen.astimezone(turn.now.tzinfo).date() for each in history}) >= ENOUGH_DAYS:
        turn.reply.closing.append(_by_history(turn, price, history))
        points, zone = [*history, Price(turn.now, price)], turn.now.tzinfo or UTC
        turn.reply.pictures.append(chart_of(listing.search, points, price.currency, zone, None, typical))
        return
    if not typical:
        turn.reply.closing.append("I have too little on this route to say whether that is good.")
    if not turn.is_watching(listing.search):
        turn.reply.hints.append('Say "watch it" and I\'ll keep track of its price.')
        turn.reply.buttons.append([Button("Watch this fare", "Watch")])
