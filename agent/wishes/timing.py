"""Wishes about the time of day."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import ClassVar

from agent.phrases import listed
from agent.travel.offers import Journey, Segment
from agent.wishes.base import Bend, JourneyWish

FIRST_DEPARTURE = time(5)
DEAD_OF_NIGHT = time(2)
PARTS_OF_DAY = {
    (time(5), time(8)): "early morning",
    (time(5), time(11, 59)): "morning",
    (time(12), time(17, 59)): "afternoon",
    (time(18), time(23, 59)): "evening",
    (time(20), time(23, 59)): "night",
}


def _minutes_from(start: time, end: time) -> int:
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % (24 * 60)


@dataclass(frozen=True)
class _Window(JourneyWish):
    """From `after` to `before`, inclusive, and across midnight where `before` is the earlier."""

    verb: ClassVar[str]
    doing: ClassVar[str]
    after: time | None
    before: time | None

    @abstractmethod
    def clock(self, journey: Journey) -> time: ...

    def words(self) -> str:
        if self.after and self.before:
            part = PARTS_OF_DAY.get((self.after, self.before))
            if part:
                return f"{self.doing} {'at' if part == 'night' else 'in the'} {part}"
            return f"{self.doing} {self.after:%H:%M}-{self.before:%H:%M}"
        return f"{self.doing} after {self.after:%H:%M}" if self.after else f"{self.doing} by {self.before:%H:%M}"

    def holds(self, journey: Journey) -> bool:
        return _inside(self.clock(journey), self.after, self.before)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        after, before, size = self.after, self.before, 0
        clocks = [self.clock(journey) for journey in journeys if not self.holds(journey)]
        for clock in clocks:
            if not _inside(clock, after, before):
                early = _minutes_from(clock, after) if after else 24 * 60
                late = _minutes_from(before, clock) if before else 24 * 60
                after, before = (clock, before) if early < late else (after, clock)
                size += min(early, late)
        words = f"{self.verb} at {listed(dict.fromkeys(f'{clock:%H:%M}' for clock in clocks))}"
        return Bend(words, dict(zip(self.keys, (after, before), strict=True)), size)


def _inside(clock: time, after: time | None, before: time | None) -> bool:
    start = after or time.min
    return _minutes_from(start, clock) <= _minutes_from(start, before or time.max)


@dataclass(frozen=True)
class Departs(_Window):
    keys = ("depart_after", "depart_before")
    verb, doing = "leave", "leaving"

    def clock(self, journey: Journey) -> time:
        return journey.departs.time()


@dataclass(frozen=True)
class Arrives(_Window):
    keys = ("arrive_after", "arrive_before")
    verb, doing = "land", "landing"

    def clock(self, journey: Journey) -> time:
        return journey.arrives.time()

    def _is_a_day_late(self, journey: Journey) -> bool:
        """`before` is a deadline: it means the first day on which a journey this long could make it."""
        if not self.before or journey.arrives.date() <= journey.departs.date():
            return False
        wraps = self.after is not None and self.after > self.before
        first = datetime.combine(journey.departs, FIRST_DEPARTURE, journey.departs.tzinfo)
        deadline = datetime.combine(journey.arrives - timedelta(days=1), self.before, journey.arrives.tzinfo)
        return not wraps and first.timestamp() + 60 * journey.minutes <= deadline.timestamp()

    def holds(self, journey: Journey) -> bool:
        return super().holds(journey) and not self._is_a_day_late(journey)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        bend = super().admitting(journeys)
        looser = Arrives(*bend.changes.values())  # type: ignore[arg-type]
        if late := next((journey for journey in journeys if not looser.holds(journey)), None):
            return Bend(f"land at {late.arrives:%H:%M} on {late.arrives:%A}", size=24 * 60)
        return bend


def _flies_through_the_night(segment: Segment) -> bool:
    night = datetime.combine(segment.departs, DEAD_OF_NIGHT, segment.departs.tzinfo)
    if segment.departs.time() >= DEAD_OF_NIGHT:
        night += timedelta(days=1)
    return night.timestamp() < segment.arrives.timestamp()


@dataclass(frozen=True)
class NoRedeye(JourneyWish):
    keys = ("redeye",)
    allowed: bool = False

    def words(self) -> str:
        return "no red-eyes"

    def holds(self, journey: Journey) -> bool:
        return not any(map(_flies_through_the_night, journey.segments))

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        return Bend("take a red-eye")
