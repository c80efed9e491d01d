"""What a watch says of its own accord."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.agent import DEMO_NOTICE
from agent.replies.cards import book_buttons, book_hints, booking_links, card
from agent.replies.reply import Reply
from agent.shopping.demands import Judged
from agent.travel.fares import FareSource
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.watch import Price, Watch
from agent.watching.check import Finding
from agent.watching.history import chart_of
from agent.watching.outcome import Outcome
from agent.watching.rules import Kind, limit_of
from agent.watching.timing import user_zone
from agent.watching.words import buttons, threshold_words, trip_words


@dataclass(frozen=True, slots=True)
class Alert:
    user: str
    watch: Watch
    profile: Profile
    kind: Kind
    price: Money | None
    reply: Reply


def _headline(outcome: Outcome, fare: Money) -> str:
    was, threshold = outcome.verdict.was, outcome.due.watch.threshold
    if was and was.currency == fare.currency and was.amount > fare.amount:
        news = f"Fare drop: now {fare}, down from {was}."
    else:
        news = f"Fare alert: now {fare}."
    if (paid := threshold.paid and threshold.paid.to(fare.currency)) and paid.amount > fare.amount:
        saved = Money(paid.amount - fare.amount, fare.currency)
        return f"{news} That is {saved} less than the {threshold.paid} you paid. Check your ticket's change fees first."
    return f"{news} You asked to hear of {threshold_words(threshold)}."


def _drop(
    outcome: Outcome, finding: Finding, best: Judged, fare: Money, history: Sequence[Price], source: FareSource
) -> Reply:
    watch, profile = outcome.due.watch, outcome.due.profile
    links = booking_links(best.offer, watch.search, profile, source)
    limit = limit_of(watch.threshold, outcome.verdict.standing.first)
    prices = [*(price for price in history if price.seen < outcome.now), Price(outcome.now, fare)]
    return Reply(
        opening=[_headline(outcome, fare)],
        cards=[card(1, best, [], links, outcome.now, book_buttons(links))],
        closing=[*finding.notes, *[DEMO_NOTICE] * source.is_demo],
        hints=book_hints(links),
        buttons=[list(buttons(watch))],
        pictures=[chart_of(watch.search, prices, fare.currency, user_zone(watch, profile), limit, finding.typical)],
    )


def alert_for(outcome: Outcome, kind: Kind, history: Sequence[Price], source: FareSource) -> Alert:
    due, finding, fare = outcome.due, outcome.finding, outcome.verdict.fare
    trip = trip_words(due.watch, due.profile, outcome.now.astimezone(user_zone(due.watch, due.profile)).date())
    if finding and finding.best and fare:
        reply = replace(_drop(outcome, finding, finding.best, fare, history, source), summary=trip)
    elif finding:
        why = finding.failure or "its fares are in a currency that I can't convert"
        plan = "I'll check it when there is room, maybe days apart" if finding.spent else "I'll keep trying"
        reply = Reply(
            [f"I haven't been able to check this watch for a day: {why}. {plan}."],
            trip,
            buttons=[list(buttons(due.watch))],
        )
    else:
        reply = Reply(["This watch has ended, as its date has passed. Tell me your next trip to watch that."], trip)
    return Alert(due.user, due.watch, due.profile, kind, fare, reply)
