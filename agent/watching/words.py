"""A watch in words, with its buttons."""

from collections.abc import Callable, Sequence
from datetime import date

from agent.phrases import day, listed
from agent.replies.buttons import Button
from agent.replies.reply import Section
from agent.replies.summary import search_words
from agent.travel.profile import Profile
from agent.travel.search import Filters
from agent.travel.watch import Price, Threshold, Watch

Prices = Callable[[str], Sequence[Price]]

PERCENTS = (5, 10, 20)
HOW_TO_WATCH = 'After a search, say "tell me if it drops".'


def threshold_words(threshold: Threshold) -> str:
    below, paid, percent = threshold.below, threshold.paid, threshold.percent
    if paid and below == paid:
        words = f"a fare {f'{percent}% ' if percent else ''}below the {paid} you paid"
    else:
        drops = [below and f"a fare below {below}", percent and f"a drop of {percent}%"]
        words = " or ".join(drop for drop in drops if drop) or "a new low"
    return f"{words} on {listed(flights.split()[0] for flights in threshold.flights)}" if threshold.flights else words


def trip_words(watch: Watch, profile: Profile, today: date) -> str:
    """With none of the profile's wishes, as a group may read it."""
    search = watch.search.but(filters=watch.search.filters.without("sort"))
    return search_words(search, Profile(filters=Filters(currency=profile.filters.currency)), today)


def watch_words(watch: Watch, profile: Profile, today: date) -> str:
    return f"{trip_words(watch, profile, today)}, for {threshold_words(watch.threshold)}" + " (paused)" * watch.paused


def buttons(watch: Watch) -> tuple[Button, ...]:
    verbs = ("Resume" if watch.paused else "Pause", "Change", "Stop")
    return (Button("See flights", f"Find #{watch.id}"), *(Button(verb, f"{verb} #{watch.id}") for verb in verbs))


def threshold_buttons(watch: Watch) -> list[Button]:
    drops = [Button(f"Down {percent}%", f"Change #{watch.id} Percent {percent}") for percent in PERCENTS]
    return [*drops, Button("Any new low", f"Change #{watch.id} Drop price")]


def _last_seen(watch: Watch, prices: Prices) -> list[str]:
    if not (start := watch.start):
        return []
    seen = [*([Price(start.seen, start.fare)] if start.fare else []), *prices(start.trip)[-1:]]
    if not (last := max(seen, key=lambda price: price.seen, default=None)):
        return ["No flight has fitted your wishes yet"]
    fare = last.fare.to(watch.threshold.below.currency) if watch.threshold.below else None
    return [f"Last seen at {fare or last.fare} on {day(last.seen.astimezone(start.seen.tzinfo).date())}"]


def sections(watches: Sequence[Watch], profile: Profile, today: date, prices: Prices | None = None) -> list[Section]:
    return [
        Section(
            f"{number}. {trip_words(watch, profile, today)}",
            (
                f"For {threshold_words(watch.threshold)}" + " (paused)" * watch.paused,
                *(_last_seen(watch, prices) if prices else ()),
            ),
            buttons(watch),
        )
        for number, watch in enumerate(watches, 1)
    ]
