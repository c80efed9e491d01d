"""Turns what was said about the time of day into a window."""

from collections.abc import Sequence
from datetime import time

from agent.understanding.calls import Call
from agent.understanding.recognise.times import LAST_MINUTE, NOON, Clock, PartOfDay

AROUND = 60
SMALL_HOURS_END = 5 * 60 - 1
FIRST_MORNING_HOUR = 8 * 60
"""With no am or pm, 8 to 11 are in the morning and 12 to 7 are not."""

Window = tuple[time | None, time | None]


def _time(minute: int | None) -> time | None:
    return None if minute is None else time(*divmod(minute % (2 * NOON), 60))


def _minute(clock: Clock, part: PartOfDay | None = None) -> int:
    if clock.half_known:
        return clock.minute
    late = part.first >= NOON or clock.minute < AROUND if part else clock.minute < FIRST_MORNING_HOUR
    return clock.minute + NOON * late


def _between(start: Clock, end: Clock, part: PartOfDay | None) -> tuple[int, int]:
    """ "6 to 8pm", "9 to 5", "6 to 9": an unsaid half of the day is the one that makes the shorter span."""
    first, last = _minute(start, part), _minute(end, part)
    if not start.half_known and end.half_known:
        first = last - (last - start.minute) % NOON
    elif not end.half_known:
        last = first + ((end.minute - first) % NOON or NOON)
    return first, last


def _narrowed(window: Window, bound: Clock | PartOfDay | None) -> PartOfDay | None:
    """The window in force, where it tells which half of the day a bound is in: "evening", then "after 8"."""
    if not (window[0] and window[1] and isinstance(bound, Clock)):
        return None
    part = PartOfDay(*(clock.hour * 60 + clock.minute for clock in (window[0], window[1])))
    return part if part.first + AROUND < _minute(bound, part) < part.last else None


def _start_after(part: PartOfDay) -> int:
    """ "After lunch" is from its end, but "after dark" from its start."""
    return part.first if part.last == LAST_MINUTE else (part.last + 1) // 60 * 60


def edit_window(window: Window, calls: Sequence[Call]) -> Window:
    """`calls` are one message's `After`, `Before` and `At` for this window."""
    values = {call.verb: call.value for call in calls}
    parts = [call.value for call in calls if call.verb == "At" and isinstance(call.value, PartOfDay)]
    part = PartOfDay(min(p.first for p in parts), max(p.last for p in parts)) if parts else None
    clocks = [_minute(call.value, part) for call in calls if call.verb == "At" and isinstance(call.value, Clock)]
    first, last = (
        (min(clocks) - AROUND, max(clocks) + AROUND) if clocks else (part.first, part.last) if part else (None, None)
    )

    after, before = values.get("After"), values.get("Before")
    if not part and not (after and before):
        part = _narrowed(window, after or before)
    if isinstance(after, Clock) and isinstance(before, Clock):
        first, last = _between(after, before, part)
    else:
        if after:
            first = _minute(after, part) if isinstance(after, Clock) else _start_after(after)
        if before:
            last = _minute(before, part) if isinstance(before, Clock) else before.first - 1
        if first is not None and last is not None and first > last and (bool(after) != bool(before)) and last:
            first, last = (first, None) if after else (None, last)
    if last is not None and last % (2 * NOON) == 0:
        last = LAST_MINUTE
    if first == 0 and last is None:
        last = SMALL_HOURS_END

    start, end = _time(first), _time(last)
    # A new bound leaves the other in place, unless the two would no longer make a window.
    if start and not end and window[1] and window[1] > start:
        end = window[1]
    elif end and not start and window[0] and window[0] < end:
        start = window[0]
    return start, end
