"""A search whose fare someone wants to hear about."""

from agent.travel.money import Money
from agent.travel.search import Search, Value

MAX_WATCHES = 50


class Threshold(Value):
    """With neither a price nor a percentage, any drop counts."""

    below: Money | None = None
    percent: int | None = None
    flights: tuple[str, ...] = ()
    """The one offer to watch, where it is not the whole search."""


class Watch(Value):
    id: int
    """Counted for each user."""
    search: Search
    threshold: Threshold = Threshold()
    paused: bool = False
