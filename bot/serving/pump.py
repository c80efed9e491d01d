"""Drains a queue: claims rows, runs a task for each, and keeps their leases alive."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

from bot.serving.store import Store
from storage.queue import LEASE, Job, Queue

POLL_SECONDS = 0.5
"""For leases and waits that run out. A new row wakes the pump at once."""
FRESH_SECONDS = 0.2
MOST_TRIES = 10

log = logging.getLogger(__name__)


async def happens(event: asyncio.Event, within: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(within):
            await event.wait()
    return event.is_set()


class _Running(NamedTuple):
    task: asyncio.Task[None]
    since: float


class Pump:
    """Runs up to `most` jobs, of which `most_fresh` may have only just begun.

    A job that takes longer is mostly waiting. Holding the fresh ones to a few leaves the interpreter to the gateway,
    and a backlog to other workers.
    """

    def __init__(
        self,
        store: Store,
        queue: Queue,
        platforms: Collection[str],
        handle: Callable[[Job], Awaitable[None]],
        *,
        most: int,
        most_fresh: int,
    ) -> None:
        self._store, self._queue, self._platforms, self._handle = store, queue, platforms, handle
        self._most, self._most_fresh = most, most_fresh
        self._holder = uuid4().hex
        self._in_hand: dict[int, _Running] = {}
        self._is_stopping, self._takes_more = False, True

    async def run(self) -> None:
        if not self._store.is_shared:
            await self._store.write(self._queue.take_over)
        renewing, news = asyncio.create_task(self._renew()), self._store.news[self._queue.name]
        try:
            while True:
                news.clear()
                if self._takes_more:
                    await self._claim()
                if self._is_stopping and not (self._in_hand or news.is_set()):
                    return
                await happens(news, FRESH_SECONDS if self._in_hand else POLL_SECONDS)
        finally:
            renewing.cancel()
            for each in self._in_hand.values():
                each.task.cancel()

    def stop(self, *, drain: bool = False) -> None:
        """Makes `run` return after the jobs in hand, or with `drain` once nothing more is due."""
        self._is_stopping, self._takes_more = True, drain
        self._store.wake(self._queue.name)

    async def _claim(self) -> None:
        fresh = sum(monotonic() - each.since < FRESH_SECONDS for each in self._in_hand.values())
        if (room := min(self._most - len(self._in_hand), self._most_fresh - fresh)) <= 0:
            return
        platforms, in_hand = list(self._platforms), list(self._in_hand)
        jobs = await self._store.write(lambda db: self._queue.claim(db, self._holder, platforms, room, in_hand))
        for job in jobs:
            self._in_hand[job.id] = _Running(asyncio.create_task(self._work(job)), monotonic())

    async def _work(self, job: Job) -> None:
        try:
            await self._handle(job)
        except Exception:
            # It comes round again when its lease ends, but must not hold up its lane for ever.
            log.exception("Could not handle row %d of the %s", job.id, self._queue.name)
            if job.tries >= MOST_TRIES:
                await self._store.write(partial(self._queue.finish, job=job))
        finally:
            del self._in_hand[job.id]
            self._store.wake(self._queue.name)

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(LEASE.total_seconds() / 4)
            if self._in_hand:
                await self._store.write(partial(self._queue.renew, holder=self._holder, ids=list(self._in_hand)))
