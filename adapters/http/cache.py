"""Keeps answers while they are fresh, and lets callers that want the same one share a single call."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from datetime import datetime, timedelta
from typing import Generic, Protocol, TypeVar

from cachetools import LRUCache

V = TypeVar("V")


class Store(Protocol[V]):
    """A slower place for answers, which outlives the process."""

    def get(self, key: Hashable) -> tuple[datetime, V] | None: ...

    def put(self, key: Hashable, seen: datetime, answer: V) -> None: ...


class Cache(Generic[V]):
    def __init__(
        self,
        fresh_for: timedelta,
        room: int,
        size: Callable[[V], int] = lambda _: 1,
        store: Store[V] | None = None,
        dated: Callable[[V], datetime | None] = lambda _: None,
    ) -> None:
        """`dated` gives the time of an answer that was made from older ones, so that it goes stale with them."""
        self._fresh_for, self._store, self._dated = fresh_for, store, dated
        self._kept: LRUCache[Hashable, tuple[datetime, V]] = LRUCache(room, lambda kept: min(room, size(kept[1])))
        self._in_flight: dict[tuple[Hashable, bool], Future[V]] = {}
        self._lock = threading.Lock()

    def in_memory(self, key: Hashable, now: datetime) -> V | None:
        with self._lock:
            return self._fresh(self._kept.get(key), now)

    def stored(self, key: Hashable, now: datetime) -> V | None:
        kept = self._store.get(key) if self._store else None
        if kept and (answer := self._fresh(kept, now)) is not None:
            with self._lock:
                self._kept[key] = kept
            return answer
        return None

    def answer(self, key: Hashable, now: datetime, ask: Callable[[], V], background: bool = False) -> V:
        """A failure is passed on to all who wait for it, and never kept.

        Nobody else joins a background call, which may have to wait long for its turn, or find its budget spent.
        """
        with self._lock:
            if (answer := self._fresh(self._kept.get(key), now)) is not None:
                return answer
            mine: Future[V] = Future()
            first = self._in_flight.get((key, False)) or self._in_flight.setdefault((key, background), mine)
        if first is mine:
            try:
                mine.set_result(self._load(key, now, ask))
            except BaseException as error:
                mine.set_exception(error)
            with self._lock:
                del self._in_flight[key, background]
        return first.result()

    def _load(self, key: Hashable, now: datetime, ask: Callable[[], V]) -> V:
        if (answer := self.stored(key, now)) is None:
            answer = ask()
            seen = self._dated(answer) or now
            with self._lock:
                self._kept[key] = (seen, answer)
            if self._store:
                self._store.put(key, seen, answer)
        return answer

    def _fresh(self, kept: tuple[datetime, V] | None, now: datetime) -> V | None:
        # A message that waited in the queue is older than an answer that came meanwhile.
        return kept[1] if kept and abs(now - kept[0]) < self._fresh_for else None
