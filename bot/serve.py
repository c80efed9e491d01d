"""`farebird serve`: starts the roles that were asked for, and stops them at SIGTERM."""

import asyncio
import gc
import signal
import sys
from collections.abc import Collection
from contextlib import AsyncExitStack
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Engine

from adapters.chat.platform import SetupError
from adapters.guides.catalog.errors import CatalogError
from adapters.models.files import ModelError
from bot.health import reporting
from bot.logs import Redactor, start_logging
from bot.metrics import PROVIDER_ERRORS
from bot.serving.platforms import build_platforms
from bot.serving.schedule import Schedule
from bot.serving.service import Service
from bot.settings import Settings
from bot.sources import SourceError, build_sources
from bot.wiring import build_agent
from storage.database import DatabaseError, open_database

ROLES = ("gateway", "worker", "scheduler")
SWITCH_SECONDS = 0.0005
"""An acknowledgement needs the interpreter dozens of times, and by default a busy turn keeps it for 5 ms each time."""


def _sole_holder(engine: Engine, role: str) -> FileLock:
    """On SQLite each role has one process, so that a restart can take over at once."""
    if engine.url.database in (None, "", ":memory:"):
        raise DatabaseError("A database in memory would lose messages. Point FAREBIRD_DATABASE_URL at a file.")
    lock = FileLock(f"{Path(engine.url.database).resolve()}.{role}.lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise DatabaseError(
            f"Another `farebird serve` is the {role} of this SQLite database. Stop it, or use PostgreSQL for several."
        ) from None
    return lock


async def _serve(settings: Settings, roles: Collection[str], demo: bool) -> None:
    platforms = build_platforms(settings) if {"gateway", "worker"} & set(roles) else []
    engine = open_database(settings.database_url)
    async with AsyncExitStack() as stack:
        for role in roles if engine.dialect.name == "sqlite" else ():
            stack.callback(_sole_holder(engine, role).release)
        stack.callback(engine.dispose)
        sources = build_sources(settings, engine, demo=demo, on_failure=lambda name: PROVIDER_ERRORS.labels(name).inc())
        for source in sources.each:
            # A counter that first appears at 1 shows no increase.
            PROVIDER_ERRORS.labels(source.name)
        service = Service(settings, engine, platforms)
        stack.push_async_callback(service.close)
        await service.open()
        agent = build_agent(settings, engine, sources, demo=demo, isolated=True) if "worker" in roles else None
        # What is loaded by now lives as long as the process, and a full collection over it would stall the loop.
        gc.freeze()
        sys.setswitchinterval(SWITCH_SECONDS)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await stack.enter_async_context(reporting(settings, service, stop, works=agent is not None))
        if "scheduler" in roles:
            (schedule := Schedule(engine, sources)).start()
            stack.push_async_callback(asyncio.to_thread, schedule.stop)
        await service.run(stop, listens="gateway" in roles, agent=agent)


def run(settings: Settings, *, demo: bool, roles: Collection[str] = ()) -> None:
    """Blocks until SIGTERM or Ctrl-C. With no `roles` it takes them all."""
    start_logging(settings)
    problem = None
    try:
        asyncio.run(_serve(settings, set(roles or ROLES), demo))
    except* (SetupError, DatabaseError, ModelError, SourceError, CatalogError) as errors:
        problem = str(errors.exceptions[0])
    if problem:
        sys.exit(Redactor(settings)(problem))
