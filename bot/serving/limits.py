"""Rates: how much a user may ask of us, and we of a platform."""

from collections.abc import Callable
from time import monotonic

from cachetools import LRUCache

from agent.address import Address

MOST_KEYS = 100_000


class Limit:
    """For each key, `burst` at once and then one every `seconds`."""

    def __init__(self, burst: int, seconds: float, clock: Callable[[], float] = monotonic) -> None:
        self._slack, self._seconds, self._clock = (burst - 1) * seconds, seconds, clock
        self._rested: LRUCache[str, float] = LRUCache(MOST_KEYS)

    def wait(self, key: str = "") -> float:
        """The seconds until the next is allowed."""
        return max(0, self._rested[key] - self._slack - self._clock()) if key in self._rested else 0

    def take(self, key: str = "") -> None:
        now = self._clock()
        self._rested[key] = max(self._rested.get(key, now), now) + self._seconds

    def allows(self, key: str = "") -> bool:
        """Takes one if there is one."""
        if allowed := not self.wait(key):
            self.take(key)
        return allowed

    def hold(self, key: str, seconds: float) -> None:
        self._rested[key] = max(self._rested.get(key, 0), self._clock() + seconds + self._slack)


class Pace:
    """Keeps one process within what the platforms ask for. Beyond that they answer 429, and are obeyed."""

    def __init__(self) -> None:
        # Both take a message a second in a chat and allow bursts. Telegram takes 20 a minute in a group, 30 a second.
        self._chats, self._telegram_groups, self._telegram = Limit(60, 1), Limit(10, 3), Limit(15, 1 / 25)

    def _chat(self, address: Address) -> tuple[Limit, str]:
        is_slow = (address.platform, address.surface) == ("telegram", "group")
        return self._telegram_groups if is_slow else self._chats, f"{address.platform}:{address.id}"

    def wait(self, address: Address) -> float:
        """The seconds until this chat takes another message."""
        limit, chat = self._chat(address)
        return limit.wait(chat)

    def book(self, address: Address) -> float:
        """Counts a message, and returns the seconds until its turn among those to all chats."""
        limit, chat = self._chat(address)
        limit.take(chat)
        if address.platform != "telegram":
            return 0
        seconds = self._telegram.wait()
        self._telegram.take()
        return seconds

    def is_busy(self, address: Address) -> bool:
        """Whether a message that is not needed would delay one that is."""
        return bool(self.wait(address) or (address.platform == "telegram" and self._telegram.wait()))

    def hold(self, address: Address, seconds: float) -> None:
        limit, chat = self._chat(address)
        limit.hold(chat, seconds)
