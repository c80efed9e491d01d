"""The two ways that Slack's deliveries reach the app: a websocket that we open, or signed requests to our port."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier

from adapters.chat.listening import listening
from adapters.chat.platform import FAILURES, BadTokenError, RejectedError, SetupError, TryLaterError, UnreachableError
from adapters.chat.slack.api import Api

PATH = "/slack/events"
CONNECT_SECONDS = 10
CHECK_SECONDS = 0.5
LONGEST_PAUSE = 30
APP_REFUSED = (
    "Slack refused FAREBIRD_SLACK_APP_TOKEN. Open your app at https://api.slack.com/apps and, under Basic Information, "
    "generate an app-level token (xapp-...) with the scope connections:write, or run `farebird init`."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SocketMode:
    token: str = field(repr=False)

    async def check(self, api: Api) -> None:
        try:
            await api.call("apps.connections.open", app_token=self.token)
        except (BadTokenError, RejectedError, UnreachableError):
            raise SetupError(APP_REFUSED) from None

    async def run(self, api: Api, app: AsyncApp) -> None:
        """Starts afresh after each break: left alone, the SDK retries one address for ever, though it expires."""
        pause = 1.0
        while True:
            try:
                await self._hold(api, app)
            except (*FAILURES, TimeoutError) as error:
                wait = (isinstance(error, TryLaterError) and error.seconds) or pause
                log.warning("Could not connect to Slack; trying again in %.0f s", wait)
                await asyncio.sleep(wait)
                pause = min(2 * pause, LONGEST_PAUSE)
            else:
                pause = 1.0

    async def _hold(self, api: Api, app: AsyncApp) -> None:
        ticket = await api.call("apps.connections.open", app_token=self.token)
        handler = AsyncSocketModeHandler(app, self.token)
        handler.client.wss_uri, handler.client.proxy = ticket["url"], api.client.proxy
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await handler.connect_async()  # type: ignore[no-untyped-call]
            await asyncio.sleep(CHECK_SECONDS)
            while await handler.client.is_connected():
                await asyncio.sleep(CHECK_SECONDS)
        finally:
            await handler.close_async()  # type: ignore[no-untyped-call]


@dataclass(frozen=True, slots=True)
class SignedHttp:
    secret: str = field(repr=False)
    host: str
    port: int

    async def check(self, api: Api) -> None:
        """Only a delivery can show whether the secret is right."""

    async def run(self, api: Api, app: AsyncApp) -> None:
        async with listening([web.post(PATH, partial(self._serve, app))], self.host, self.port, "FAREBIRD_SLACK_PORT"):
            await asyncio.Event().wait()

    async def _serve(self, app: AsyncApp, request: web.Request) -> web.Response:
        signed = False
        # The verifier raises for a header or a body of the wrong form.
        with suppress(ValueError, TypeError, OverflowError):
            signed = SignatureVerifier(self.secret).is_valid_request(await request.read(), dict(request.headers))
        if not signed:
            raise web.HTTPUnauthorized
        return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))
