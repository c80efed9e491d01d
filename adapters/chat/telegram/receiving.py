"""Takes in updates, by polling or by webhook, and confirms each only once it has been accepted."""

import asyncio
import hmac
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from aiohttp import web

from adapters.chat.listening import listening
from adapters.chat.platform import FAILURES, BadTokenError, RejectedError, SetupError
from adapters.chat.telegram.api import KINDS, Api

POLL_SECONDS = 25
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 15
OFFSET_LIFE_SECONDS = 24 * 3600
"""After an idle week Telegram numbers updates afresh, perhaps from below an old offset."""
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"  # noqa: S105

Take = Callable[[dict[str, Any]], Awaitable[None]]
T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Webhook:
    url: str
    """The public address, which a proxy with a certificate forwards to `host` and `port`."""
    secret: str | None = field(repr=False)
    host: str
    port: int


def _described(error: Exception) -> str:
    if isinstance(error, BadTokenError):
        return "the token is no longer accepted; get a new one from @BotFather and run `farebird init`"
    if str(error).startswith("Conflict"):
        return "another program is using this bot's token and takes some of its messages; stop it"
    # Another's message, such as a database's, could quote what the user wrote.
    return f"{type(error).__name__}: {error}" if "adapters.chat" in type(error).__module__ else type(error).__name__


async def persist(doing: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until it works, with ever longer pauses. Only a wrong setting ends it."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        try:
            return await attempt()
        except SetupError:
            raise
        except Exception as error:
            wait = getattr(error, "seconds", None) or pause
            log.warning("Could not %s, and will try again in %.1f s: %s", doing, wait, _described(error))
        await asyncio.sleep(wait)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


async def poll(api: Api, take: Take) -> None:
    offset, moved, has_polled = None, monotonic(), False

    async def take_batch() -> None:
        nonlocal offset, moved, has_polled
        if not has_polled:
            # There is seldom one to delete, so whether this failure matters is left for the poll to show.
            with suppress(*FAILURES), api.calling() as bot:
                await bot.delete_webhook()
        batch = await api.updates(offset if monotonic() - moved < OFFSET_LIFE_SECONDS else None, POLL_SECONDS)
        has_polled = True
        for update in batch:
            await take(update)
            offset, moved = update["update_id"] + 1, monotonic()

    while True:
        await persist("take in Telegram's messages", take_batch)


async def serve(api: Api, take: Take, webhook: Webhook, secret: str) -> None:
    async def receive(request: web.Request) -> web.Response:
        if not hmac.compare_digest(request.headers.get(SECRET_HEADER, "").encode(errors="replace"), secret.encode()):
            raise web.HTTPForbidden
        try:
            update = dict(await request.json())
        except (ValueError, TypeError):
            raise web.HTTPBadRequest from None
        try:
            await take(update)
        except Exception as error:
            log.warning("Could not take in a message, which Telegram will send again: %s", _described(error))
            raise web.HTTPServiceUnavailable from None
        return web.Response()

    async def register() -> None:
        try:
            with api.calling() as bot:
                await bot.set_webhook(webhook.url, allowed_updates=KINDS, secret_token=secret)
        except RejectedError as error:
            raise SetupError(
                f"Telegram refused FAREBIRD_TELEGRAM_WEBHOOK_URL ({error}). It needs a public https address on port "
                "443, 80, 88 or 8443. Unset it to use polling."
            ) from None

    anywhere = web.post("/{path:.*}", receive)  # A proxy may keep the public path or strip it.
    async with listening([anywhere], webhook.host, webhook.port, "FAREBIRD_TELEGRAM_WEBHOOK_PORT"):
        await persist("register the Telegram webhook", register)
        await asyncio.Event().wait()
