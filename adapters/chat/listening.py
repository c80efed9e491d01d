"""A port of our own, for a platform's deliveries or an operator's probes."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web

from adapters.chat.platform import SetupError

LAST_REQUESTS_SECONDS = 3


@asynccontextmanager
async def listening(routes: Iterable[web.RouteDef], host: str, port: int, setting: str) -> AsyncIterator[int]:
    """Gives the port that it got. Raises SetupError, which names the port's `setting`, where it is taken."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=LAST_REQUESTS_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SetupError(
                f"Could not listen on {host}:{port} ({error.strerror}). Set {setting} to a free port."
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
