"""Requests to Slack, with its failures turned into those of the port."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any
from urllib.request import proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from adapters.chat.platform import BadTokenError, RejectedError, TryLaterError, UnreachableError

Json = dict[str, Any]

REQUEST_SECONDS = 30
BAD_TOKEN = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
PASSING = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
GONE = {
    "channel_not_found",
    "not_in_channel",
    "is_archived",
    "restricted_action",
    "restricted_action_read_only_channel",
    "messages_tab_disabled",
    "user_not_found",
    "user_disabled",
}

log = logging.getLogger(__name__)
library_log = logging.getLogger("slack_bolt")
# Below this level both libraries log whole payloads, with people's words in them.
library_log.setLevel(logging.WARNING)


def _failure(status: int, code: str, retry_after: str) -> Exception:
    if code in BAD_TOKEN:
        log.error("Slack refused a token (%s)", code)
        return BadTokenError()
    if status in (408, 429) or status >= 500 or code in PASSING or (status, code) == (200, ""):
        return TryLaterError(float(retry_after) if retry_after.isdecimal() else None)
    return UnreachableError(code) if code in GONE else RejectedError(code or f"HTTP {status}")


@contextmanager
def _translated() -> Iterator[None]:
    """The causes are left off, as they quote requests and responses."""
    try:
        yield
    except SlackApiError as error:
        response = error.response
        if not isinstance(response, AsyncSlackResponse):
            raise TryLaterError from None
        code = response.data.get("error", "") if isinstance(response.data, dict) else ""
        raise _failure(response.status_code, code, response.headers.get("Retry-After", "")) from None
    except (aiohttp.ClientError, SlackRequestError, OSError):
        raise TryLaterError from None
    except ValueError:
        raise RejectedError("malformed request") from None


class Api:
    def __init__(self, token: str, url: str) -> None:
        self._url = URL(url)
        self._paused_until: dict[str, float] = {}
        self.client = AsyncWebClient(token, url, logger=library_log, retry_handlers=[])
        if proxy_bypass(self._url.host or ""):
            # The SDK reads HTTPS_PROXY but not NO_PROXY.
            self.client.proxy = None

    def open(self) -> aiohttp.ClientSession:
        """Without a session of ours, the SDK would make a new connection for each request."""
        if not self.client.session or self.client.session.closed:
            self.client.session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS))
        return self.client.session

    async def call(self, method: str, **arguments: object) -> AsyncSlackResponse:
        """A method that Slack has told us to wait with fails here until the time is up."""
        if (left := self._paused_until.get(method, 0) - monotonic()) > 0:
            raise TryLaterError(left)
        try:
            with _translated():
                response: AsyncSlackResponse = await getattr(self.client, method.replace(".", "_"))(**arguments)
        except TryLaterError as error:
            # Posting is limited for each channel, and all else for the workspace.
            if error.seconds and method != "chat.postMessage":
                self._paused_until[method] = monotonic() + error.seconds
            raise
        return response

    async def download(self, link: str, most_bytes: int) -> bytes:
        """Only a file over the limit is rejected; one that cannot be had is unreachable."""
        content = bytearray()
        with _translated():
            url = URL(link)
            homes = {("https", f"files.{self._url.host}", 443), (self._url.scheme, self._url.host, self._url.port)}
            if (url.scheme, url.host, url.port) not in homes:
                raise UnreachableError("the file is not on Slack's file host")
            bearer = {"Authorization": f"Bearer {self.client.token}"}
            async with self.open().get(url, headers=bearer, proxy=self.client.proxy, allow_redirects=False) as got:
                if got.status == 429 or got.status >= 500:
                    raise _failure(got.status, "", got.headers.get("Retry-After", ""))
                if got.status != 200 or got.content_type == "text/html":
                    log.warning("Slack withheld a file (HTTP %d); the app may lack the files:read scope", got.status)
                    raise UnreachableError("the file was withheld")
                async for chunk in got.content.iter_any():
                    content += chunk
                    if len(content) > most_bytes:
                        raise RejectedError("the file is too large")
        return bytes(content)

    async def close(self) -> None:
        if self.client.session:
            await self.client.session.close()
