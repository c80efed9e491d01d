"""Whether a fare is worth an alert, given what the user has been told."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from agent.travel.money import Money
from agent.travel.search import Value
from agent.travel.watch import Start, Threshold

CLEAR_DROP_PERCENT = 5
PATIENCE = timedelta(days=1)

Kind = Literal["drop", "unchecked", "ended"]


class Standing(Value):
    """What a watch remembers between checks. Its amounts are all in one currency."""

    trip: str = ""
    """What the fares below were fares of."""
    wishes: tuple[str, ...] = ()
    """The profile's part in that."""
    first: Money | None = None
    """The fare that a percentage is taken of."""
    last: Money | None = None
    told: Money | None = None
    """The fare that the user last heard of. None again once it has gone back over the threshold."""
    awaited: bool = False
    """Whether no flight has fitted so far, so that the first to do so is news."""
    failing_since: datetime | None = None
    failure_told: bool = False
    shortage_told: bool = False
    """A short budget comes back every few days, and is only news the first time."""
    in_line_since: datetime | None = None
    """While the budget is short, since when it has had none of it."""


@dataclass(frozen=True, slots=True)
class Verdict:
    standing: Standing
    kind: Kind | None = None
    """What there is to tell, if anything."""
    fare: Money | None = None
    """For the history: the lowest fare, where the check can be trusted on it."""
    was: Money | None = None


def _less(fare: Money, percent: int) -> Money:
    return Money(round(fare.amount * (100 - percent) / Decimal(100), 2), fare.currency)


def currency_of(threshold: Threshold, standing: Standing) -> str | None:
    known = threshold.below or standing.first
    return known.currency if known else None


def _limits(threshold: Threshold, first: Money | None) -> tuple[Money | None, Money | None]:
    """What a fare must be under, and what it must be at or under. Either will do."""
    below, paid = threshold.below, threshold.paid
    if not threshold.percent:
        return below, None
    base = paid.to(below.currency) if paid and below else first
    return None if below == paid else below, _less(base, threshold.percent) if base else None


def limit_of(threshold: Threshold, first: Money | None) -> Money | None:
    return max(filter(None, _limits(threshold, first)), key=lambda limit: limit.amount, default=None)


def is_met(threshold: Threshold, first: Money | None, fare: Money) -> bool:
    under, at_most = _limits(threshold, first)
    return bool((under and fare.amount < under.amount) or (at_most and fare.amount <= at_most.amount))


def begun(threshold: Threshold, start: Start | None) -> Standing:
    """The reply that set the threshold gave the fare, and so counts as the first alert."""
    if not start:
        return Standing()
    return judge_fare(threshold, Standing(), start.trip, start.wishes, start.fare).standing


def judge_fare(
    threshold: Threshold, standing: Standing, trip: str, wishes: tuple[str, ...], fare: Money | None
) -> Verdict:
    """After a whole check. `fare` is in the currency of `currency_of`, and None where no flight fits."""
    has_limit = bool(threshold.below or threshold.percent)
    no_dearer = fare and standing.first and fare.amount <= standing.first.amount
    if standing.trip != trip and not (no_dearer and set(standing.wishes) < set(wishes)):
        # The profile now admits other flights, whose being cheaper is no drop, or has ruled out the cheap ones.
        standing = standing.but(first=None, last=None, told=standing.told if threshold.below else None)
    standing = standing.but(trip=trip, wishes=wishes, failing_since=None, failure_told=False)
    if not fare:
        return Verdict(standing.but(told=None if has_limit else standing.told, awaited=not standing.first))

    first, told = standing.first or fare, standing.told
    met = is_met(threshold, first, fare)
    if told:
        news = (met or not has_limit) and fare.amount <= _less(told, CLEAR_DROP_PERCENT).amount
    else:
        news = met or (standing.awaited and not threshold.below)
    if has_limit and not met:
        told = None
    elif news or not told:
        told = fare
    after = standing.but(first=first, last=fare, told=told, awaited=False)
    was = standing.told or (standing.first if threshold.percent and not threshold.below else standing.last)
    return Verdict(after, "drop" if news else None, fare, was)


def judge_failure(standing: Standing, now: datetime, *, spent: bool) -> Verdict:
    since = standing.failing_since or now
    if now - since < PATIENCE or standing.failure_told or (spent and standing.shortage_told):
        return Verdict(standing.but(failing_since=since))
    return Verdict(standing.but(failure_told=True, shortage_told=spent or standing.shortage_told), "unchecked")
