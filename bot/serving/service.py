"""Runs the gateway and the workers on one event loop, from the first message to a clean stop."""

import asyncio
import logging
from collections.abc import Sequence

from sqlalchemy import Engine

from adapters.chat.platform import Platform, TryLaterError
from adapters.voice.transcriber import Transcriber
from agent.agent import Agent
from bot.serving.access import pairing_notice
from bot.serving.courier import MOST_SENDS, Courier
from bot.serving.gateway import Gateway
from bot.serving.limits import Pace
from bot.serving.pump import Pump
from bot.serving.reading import Reader
from bot.serving.store import Store
from bot.serving.worker import MOST_FRESH_TURNS, MOST_TURNS, Worker
from bot.settings import Settings
from storage.queue import INBOX, OUTBOX
from storage.wakeups import hear

REOPEN_SECONDS = 3
LAST_TURNS_SECONDS, LAST_SENDS_SECONDS = 25, 5

log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: Settings, engine: Engine, platforms: Sequence[Platform]) -> None:
        self._settings, self.store, self.platforms = settings, Store(engine), platforms
        self.opened: dict[str, Platform] = {}
        """One that cannot be reached at the start joins later, and holds up no other."""
        self._handles: dict[str, str] = {}

    async def open(self) -> None:
        """Raises SetupError for a wrong token."""
        for platform in self.platforms:
            await self._open(platform)

    async def close(self) -> None:
        for platform in self.platforms:
            await platform.close()

    async def run(self, stop: asyncio.Event, *, listens: bool, agent: Agent | None) -> None:
        """With an agent it is a worker."""
        gateway = Gateway(self._settings, self.store, self.opened, self._handles) if listens else None
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._attend(platform, gateway)) for platform in self.platforms]
            if agent:
                group.create_task(self._work(stop, agent))
            if agent and self.store.is_shared:
                tasks.append(group.create_task(hear(self.store.engine, self.store.wake)))
            await stop.wait()
            for task in tasks:
                task.cancel()

    async def _open(self, platform: Platform) -> None:
        try:
            self._handles[platform.name] = await platform.open()
        except TryLaterError:
            log.warning("Cannot reach %s yet, and will keep trying", platform.name.title())
        else:
            self.opened[platform.name] = platform

    async def _attend(self, platform: Platform, gateway: Gateway | None) -> None:
        while platform.name not in self.opened:
            await asyncio.sleep(REOPEN_SECONDS)
            await self._open(platform)
        if not gateway:
            return
        handle = self._handles[platform.name]
        is_private = platform.name == "telegram" and not self._settings.telegram_open
        if is_private and (notice := await self.store.write(lambda db: pairing_notice(db, handle))):
            print(notice, flush=True)
        log.info("Listening on %s as @%s", platform.name.title(), handle)
        await platform.listen(gateway.accept)

    async def _work(self, stop: asyncio.Event, agent: Agent) -> None:
        settings, store, pace = self._settings, self.store, Pace()
        reader = Reader(store, Transcriber(settings.whisper_model, settings.cache_dir, settings.threads))
        worker = Worker(store, self.opened, pace, agent, reader, log_messages=settings.log_messages)
        courier = Courier(store, self.opened, pace)
        turns = Pump(store, INBOX, self.opened, worker.handle, most=MOST_TURNS, most_fresh=MOST_FRESH_TURNS)
        sends = Pump(store, OUTBOX, self.opened, courier.handle, most=MOST_SENDS, most_fresh=MOST_SENDS)
        async with asyncio.TaskGroup() as group:
            answering, sending = group.create_task(turns.run()), group.create_task(sends.run())
            await stop.wait()
            log.info("Finishing the turns in hand")
            turns.stop()
            await _wait_out(answering, LAST_TURNS_SECONDS)
            sends.stop(drain=True)
            await _wait_out(sending, LAST_SENDS_SECONDS)


async def _wait_out(pump: asyncio.Task[None], seconds: float) -> None:
    """What is cut off stays in its queue, for another worker or the next start."""
    await asyncio.wait([pump], timeout=seconds)
    pump.cancel()
