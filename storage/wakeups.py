"""Hears from PostgreSQL when any process adds to a queue."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import psycopg
from sqlalchemy import Engine

from storage.queue import INBOX, OUTBOX

RECONNECT_SECONDS = 1


async def hear(engine: Engine, wake: Callable[[str], None]) -> None:
    """Runs until it is cancelled. What is added during an outage is found by the queues' own polling."""
    _, parameters = engine.dialect.create_connect_args(engine.url)
    while True:
        with suppress(psycopg.OperationalError):
            async with await psycopg.AsyncConnection.connect(autocommit=True, **parameters) as connection:
                await connection.execute(f"LISTEN {INBOX.name}; LISTEN {OUTBOX.name}")
                async for notice in connection.notifies():
                    wake(notice.channel)
        await asyncio.sleep(RECONNECT_SECONDS)
