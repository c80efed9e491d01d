"""The alerts that docs/watches.md promises, worked out a watch at a time with none of the product's code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal
from zlib import crc32
from zoneinfo import ZoneInfo

Action = Literal["pause", "resume", "stop"] | int
"""A number is a new price to be under."""

Said = tuple[int, str, str, int | None]
"""The hour of the month, the user, the kind of message and its price."""


@dataclass(frozen=True)
class Case:
    user: str
    trip: tuple[str, str, date]
    airport_zone: ZoneInfo
    user_zone: ZoneInfo
    made: int
    """The hour, as are the keys of `actions`. Both come before that hour's tick."""
    below: int | None = None
    percent: int | None = None
    no_united: bool = False
    actions: Mapping[int, Action] = field(default_factory=dict)


def _slot(case: Case, at: datetime, hours: int) -> int:
    """Which of the trip's periods of that length a moment is in."""
    origin, destination, day = case.trip
    return (int(at.timestamp()) - crc32(f"{origin}-{destination}-{day}".encode())) // (3600 * hours)


def _hours_apart(case: Case, at: datetime) -> int:
    days = (case.trip[2] - at.date()).days
    return 1 if days <= 2 else 3 if days <= 7 else 6 if days <= 30 else 12


def _is_news(case: Case, below: int | None, fares: Sequence[int], told: Sequence[int]) -> bool:
    """`fares` are all that count since the threshold was set, this one last. `told` indexes those that were said."""

    def meets(fare: int) -> bool:
        return fare < below if below else 100 * fare <= (100 - (case.percent or 0)) * fares[0]

    deeper = bool(told) and 20 * fares[-1] <= 19 * fares[told[-1]]
    if not (below or case.percent):
        return deeper if told else True
    return meets(fares[-1]) and (not told or deeper or not all(map(meets, fares[told[-1] :])))


def expected(
    case: Case, start: datetime, ticks: Mapping[int, datetime], hours: int, lowest: Callable[[Case, int], int | None]
) -> Iterator[Said]:
    """`ticks` has no entry for an hour when the bot is down, and `lowest` is None while the provider is."""
    below, paused, owed, waiting = case.below, False, False, False
    looked = start + timedelta(hours=case.made)
    fares, told, failures = [lowest(case, case.made) or 0], list[int](), list[datetime]()
    apart, complained = _hours_apart(case, looked), False
    told += [0] * _is_news(case, below, fares, told)

    for hour in range(case.made, hours):
        if (action := case.actions.get(hour)) == "stop":
            return
        if action:
            owed, waiting = True, False
            if isinstance(action, int):
                below, fares, told, failures, complained = action, [], [], [], False
            else:
                paused = action == "pause"
        if not (now := ticks.get(hour)):
            continue
        awake = 8 <= now.astimezone(case.user_zone).hour < 22
        if now.astimezone(case.airport_zone).date() > case.trip[2]:
            if awake:
                yield hour, case.user, "ended", None
                return
            continue
        if waiting:
            # Eight o'clock has come if the user is awake, or if the bot was down for a whole day of theirs.
            due = awake or now - looked > timedelta(hours=12)
        else:
            due = owed or _slot(case, now, apart) > _slot(case, looked, apart)
        if paused or not due:
            continue

        fare = lowest(case, hour)
        looked, apart, owed = now, _hours_apart(case, now) if fare else 1, False
        if fare is None:
            failures.append(now)
            news = not complained and now - failures[0] >= timedelta(hours=24)
            complained |= news and awake
        else:
            failures, complained = [], False
            news = _is_news(case, below, [*fares, fare], told)
            if awake or not news:
                told += [len(fares)] * news
                fares.append(fare)
        waiting = news and not awake
        if news and awake:
            yield hour, case.user, "drop" if fare else "unchecked", fare
