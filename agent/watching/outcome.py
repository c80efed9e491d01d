"""What becomes of a watch that is due."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.watch import Watch
from agent.watching.check import Finding
from agent.watching.rules import Standing, Verdict, currency_of, judge_failure, judge_fare
from agent.watching.timing import end_of, next_check, next_in_line, quiet_until, user_zone


@dataclass(frozen=True, slots=True)
class Due:
    user: str
    watch: Watch
    profile: Profile
    standing: Standing


@dataclass(frozen=True, slots=True)
class Outcome:
    due: Due
    verdict: Verdict
    now: datetime
    next_check: datetime
    finding: Finding | None = None


def fare_in(finding: Finding, currency: str | None) -> Money | None:
    price = finding.best.offer.price if finding.best else None
    return price.to(currency) if price and currency else price


def _judge(due: Due, finding: Finding, now: datetime) -> Verdict:
    fare = fare_in(finding, currency_of(due.watch.threshold, due.standing))
    verdict = judge_fare(due.watch.threshold, due.standing, finding.trip, finding.wishes, fare)
    # Part of a check can prove a drop, but not a rise: the lowest fare may be in the part that failed.
    trusted = verdict.kind == "drop" if finding.failure else bool(fare or not finding.best)
    return verdict if trusted else judge_failure(due.standing, now, spent=finding.spent)


def settle(due: Due, look: Callable[[Due], Finding], now: datetime) -> Outcome:
    search = due.watch.search
    morning, end = quiet_until(now, user_zone(due.watch, due.profile)), end_of(search)
    if now >= end:
        return Outcome(due, Verdict(due.standing, None if morning else "ended"), now, morning or now)
    if due.watch.paused:
        return Outcome(due, Verdict(due.standing), now, end)
    finding = look(due)
    verdict = _judge(due, finding, now)
    if verdict.kind and morning:
        # Nothing is held but the time, so the morning's check decides afresh.
        standing = due.standing.but(failing_since=None, failure_told=False) if verdict.fare else due.standing
        return Outcome(due, Verdict(standing, fare=verdict.fare), now, morning, finding)
    # One that got some calls goes to the back of the line, or a check too dear to finish would take them all, daily.
    since = ((not finding.answered and due.standing.in_line_since) or now.astimezone(UTC)) if finding.spent else None
    verdict = replace(verdict, standing=verdict.standing.but(in_line_since=since))
    again = next_in_line(now) if since else next_check(search, now, soon=finding.outage)
    return Outcome(due, verdict, now, again, finding)
