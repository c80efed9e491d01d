"""The rules on when a service may be called: its pace, its budget, and the pauses after it fails."""

import math
from dataclasses import dataclass, field, replace
from itertools import accumulate

BUDGET_DAYS = 31
_DAY = 86_400
_KEPT_FOR_PEOPLE = 0.2
"""The last part of the budget, which background calls never touch."""
_SPENT_AT_ONCE = 0.5
"""The part of their share that background calls may spend in one go. The rest comes day by day."""
_FAILURES_TO_PAUSE = 3
LONGEST_TURN = 900
"""How many seconds the time that a caller names may lag behind."""


@dataclass(frozen=True, slots=True)
class Limits:
    """Times are in seconds."""

    interval: float = 1
    burst: int = 8
    budget: int | None = None
    """Calls in any 31 days."""
    background_share: float = 0.5
    longest_wait: float = 30
    timeout: float = 30
    max_bytes: int = 24_000_000
    retries: tuple[float, ...] = (2, 4)
    after_refusal: tuple[float, float] = (120, 3600)
    after_outage: tuple[float, float] = (30, 600)
    """The first pause, which doubles each time, and the longest."""


@dataclass(slots=True)
class Standing:
    """Where we stand with one service. It is stored by its field names, and times are seconds on its own clock."""

    ahead: float = 0
    """How far a simulation's clock is from the machine's."""
    named: float = 0
    """The latest time that the simulation has named."""
    full_at: float = 0
    """When a whole burst may go again."""
    paused_until: float = 0
    problem: str = ""
    pauses: int = 0
    failures: int = 0
    """Both since the last answer."""
    trial_until: float = 0
    """Set while one call finds out whether a failing service is back."""
    calls: dict[str, tuple[int, int]] = field(default_factory=dict)
    """All calls and background calls, by the day's number."""

    @property
    def is_down(self) -> bool:
        return self.failures >= _FAILURES_TO_PAUSE

    def moved_to(self, named: float, clock: float) -> "Standing":
        """A simulation's clock runs on from the times that it names. One that goes back starts afresh."""
        if not self.named or named < self.named - LONGEST_TURN:
            return Standing(ahead=named - clock, named=named)
        return replace(self, ahead=max(self.ahead, named - clock), named=max(self.named, named))

    def delay(self, at: float, limits: Limits, background: bool) -> float:
        """How long until the pace allows a call. Background calls leave half of the burst to people."""
        burst = math.ceil(limits.burst / 2) if background else limits.burst
        return max(0, round(self.full_at - at - (burst - 1) * limits.interval, 3))

    def can_afford(self, at: float, limits: Limits, background: bool) -> bool:
        if limits.budget is None:
            return True
        days = [self.calls.get(str(int(at // _DAY) - back), (0, 0)) for back in range(BUDGET_DAYS)]
        spent = sum(calls for calls, _ in days)
        if not background:
            return spent < limits.budget
        share = limits.budget * limits.background_share
        return spent + 1 <= limits.budget * (1 - _KEPT_FOR_PEOPLE) and all(
            calls + 1 <= share * (_SPENT_AT_ONCE + (1 - _SPENT_AT_ONCE) * length / BUDGET_DAYS)
            for length, calls in enumerate(accumulate(calls for _, calls in days), 1)
        )

    def book(self, at: float, delay: float, limits: Limits, background: bool) -> None:
        self.full_at = max(self.full_at, at) + limits.interval
        self.count(at, 1, background)
        if self.is_down:
            self.trial_until = at + delay + limits.timeout

    def count(self, at: float, calls: int, background: bool) -> None:
        today = int(at // _DAY)
        everyone, behind = self.calls.get(str(today), (0, 0))
        self.calls = {day: counts for day, counts in self.calls.items() if today - int(day) < BUDGET_DAYS}
        self.calls[str(today)] = (max(0, everyone + calls), max(0, behind + calls * background))

    def pause(self, at: float, problem: str, bounds: tuple[float, float], seconds: float | None = None) -> None:
        # Calls that were in flight together fail together, and count once.
        if at >= self.paused_until:
            first, longest = bounds
            wanted = first * 2 ** min(self.pauses, 16) if seconds is None else max(1, seconds)
            self.paused_until, self.problem, self.pauses = at + min(wanted, longest), problem, self.pauses + 1

    def failed(self, at: float, problem: str, limits: Limits, *, hung: bool) -> None:
        self.failures += _FAILURES_TO_PAUSE if hung else 1
        if self.is_down:
            self.pause(at, problem, limits.after_outage)

    def answered(self, at: float) -> None:
        """Forgets past failures, unless this answer was already on its way when the pause began."""
        if at >= self.paused_until:
            self.pauses = self.failures = 0
