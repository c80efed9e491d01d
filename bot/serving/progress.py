"""The passing message that shows a slow turn is under way, and that its reply then replaces."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from adapters.chat.platform import FAILURES, Platform
from agent.address import Address
from bot.serving.limits import Pace
from bot.serving.pump import happens
from bot.serving.store import Store
from storage.database import OUTAGES
from storage.outbox import lane_of
from storage.queue import INBOX, OUTBOX, Job

SEARCHING = "Searching..."
FIRST_SECONDS, EDIT_SECONDS = 0.4, 1.5


class Progress:
    def __init__(self, store: Store, pace: Pace, platform: Platform, address: Address, job: Job) -> None:
        self._store, self._pace, self._platform, self._address, self._job = store, pace, platform, address, job
        self.placeholder = job.placeholder
        self._text = SEARCHING
        self._shown = SEARCHING if job.placeholder else None

    def tell(self, text: str) -> None:
        """From any thread. Only the latest is shown."""
        self._text = text

    @asynccontextmanager
    async def showing(self) -> AsyncIterator[None]:
        over = asyncio.Event()

        async def follow() -> None:
            first = FIRST_SECONDS if self._job.body.get("tap") else max(FIRST_SECONDS, self._platform.typing_seconds)
            while not await happens(over, EDIT_SECONDS if self._shown else first):
                await self.show(self._text)

        following = asyncio.create_task(follow())
        try:
            yield
        finally:
            # A post that is on its way has to be waited for, or nothing would replace it.
            over.set()
            await following

    async def show(self, text: str) -> None:
        address = self._address
        if text == self._shown or address.surface == "home" or self._pace.is_busy(address):
            return
        with suppress(*FAILURES, *OUTAGES):
            # Posted before an earlier reply, it would put this turn's reply above that one.
            if not self.placeholder and await self._store.read(partial(OUTBOX.has, lane=lane_of(address))):
                return
            self._shown, earlier = text, self.placeholder
            self._pace.book(address)
            self.placeholder = await self._platform.show_progress(address, text, earlier)
            if self.placeholder != earlier:
                await self._store.write(partial(INBOX.amend, job=self._job, placeholder=self.placeholder))
