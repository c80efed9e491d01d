"""The database as the event loop sees it: each transaction is a function that runs on another thread."""

import asyncio
import logging
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TypeVar

from sqlalchemy import Connection, Engine

from bot.metrics import DATABASE_ERRORS
from storage.database import OUTAGES, reading
from storage.queue import INBOX, OUTBOX

RETRY_SECONDS = 1
UNWELL_SECONDS = 5
POSTGRESQL_WRITERS = 4

T = TypeVar("T")
Work = Callable[[Connection], T]
log = logging.getLogger(__name__)


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_shared = engine.dialect.name == "postgresql"
        """Whether other workers may be using it."""
        self.news = {queue.name: asyncio.Event() for queue in (INBOX, OUTBOX)}
        # Writers that meet at SQLite's lock sleep for up to 100 ms at a time, so they wait in line here instead.
        self._writers = ThreadPoolExecutor(2 * POSTGRESQL_WRITERS if self.is_shared else 1, "write")
        self._line = asyncio.Semaphore(POSTGRESQL_WRITERS if self.is_shared else 1)
        self._readers = ThreadPoolExecutor(2, "read")
        self._failed = -math.inf

    @property
    def has_just_failed(self) -> bool:
        """A write that changes nothing works even on a full disk, so one success is no sign of health."""
        return monotonic() - self._failed < UNWELL_SECONDS

    def wake(self, queue: str) -> None:
        self.news[queue].set()

    async def read(self, work: Work[T]) -> T:
        def run() -> T:
            with reading(self.engine) as connection:
                return work(connection)

        return await asyncio.wrap_future(self._readers.submit(run))

    async def write_now(self, work: Work[T]) -> T:
        """Ahead of the line, and only one try: for what a platform is waiting to have confirmed."""

        def run() -> T:
            with self.engine.begin() as connection:
                return work(connection)

        try:
            return await asyncio.wrap_future(self._writers.submit(run))
        except OUTAGES as error:
            if not self.has_just_failed:
                log.error("Waiting for the database: %s", getattr(error, "orig", error))
            self._failed = monotonic()
            DATABASE_ERRORS.inc()
            raise

    async def write(self, work: Work[T]) -> T:
        """Waits out a restart or a full disk. A commit can work and still raise, so `work` must bear repeating."""
        while True:
            try:
                async with self._line:
                    return await self.write_now(work)
            except OUTAGES:
                await asyncio.sleep(RETRY_SECONDS)
