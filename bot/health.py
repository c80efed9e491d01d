"""/healthz, /readyz and /metrics. They answer on the loop that does the work, so a stuck process gives no answer."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import select

from adapters.chat.listening import listening
from adapters.chat.platform import SetupError
from bot.metrics import QUEUE_AGE, QUEUE_DEPTH
from bot.serving.service import Service
from bot.settings import Settings
from storage.database import OUTAGES
from storage.queue import INBOX, OUTBOX, Queue

CHECK_SECONDS = 3

log = logging.getLogger(__name__)


class _Pages:
    def __init__(self, service: Service, stop: asyncio.Event, model: httpx.AsyncClient | None) -> None:
        self._service, self._store, self._stop, self._model = service, service.store, stop, model

    async def alive(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(self, _: web.Request) -> web.Response:
        checks = {
            "running": not self._stop.is_set(),
            "database": await self._has_database(),
            **{platform.name: platform.name in self._service.opened for platform in self._service.platforms},
        }
        if self._model:
            checks["model"] = False
            with suppress(httpx.HTTPError):
                checks["model"] = (await self._model.get("health")).is_success
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(self, _: web.Request) -> web.Response:
        await asyncio.gather(self._measure(INBOX), self._measure(OUTBOX))
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _has_database(self) -> bool:
        with suppress(TimeoutError, *OUTAGES):
            await asyncio.wait_for(self._store.read(lambda db: db.scalar(select(1))), CHECK_SECONDS)
            return not self._store.has_just_failed
        return False

    async def _measure(self, queue: Queue) -> None:
        """Without the database the depth is unknown, and the other metrics are wanted all the more."""
        rows = oldest = math.nan
        with suppress(TimeoutError, *OUTAGES):
            rows, oldest = await asyncio.wait_for(self._store.read(queue.depth), CHECK_SECONDS)
        QUEUE_DEPTH.labels(queue.name).set(rows)
        QUEUE_AGE.labels(queue.name).set(oldest)


@asynccontextmanager
async def reporting(settings: Settings, service: Service, stop: asyncio.Event, *, works: bool) -> AsyncIterator[None]:
    """A port that is taken costs only these pages."""
    async with AsyncExitStack() as stack:
        model, host = None, settings.listen_host
        if works and (url := settings.model_url):
            model = await stack.enter_async_context(httpx.AsyncClient(base_url=str(url), timeout=CHECK_SECONDS))
        pages = _Pages(service, stop, model)
        routes = web.get("/healthz", pages.alive), web.get("/readyz", pages.ready), web.get("/metrics", pages.metrics)
        try:
            port = await stack.enter_async_context(
                listening(routes, host, settings.health_port, "FAREBIRD_HEALTH_PORT")
            )
        except SetupError as error:
            log.warning("This process has no health or metrics. %s", error)
        else:
            log.info("Health and metrics are on %s", host, extra={"health_port": port})
        yield
