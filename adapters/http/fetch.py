"""Makes one request on httpx, within a limit of time and of size."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from cachetools import cached

from adapters.http.errors import CallError, NoAnswerError, RefusedError, TimedOutError, UnreadableError

if TYPE_CHECKING:
    import httpx

UNREACHABLE = "can't be reached"
_THREAD = "farebird-http"


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    """A GET, or with `json` or `form` a POST. It has no repr, since any part may hold a key."""

    url: str
    parameters: Mapping[str, str | int] | None = None
    headers: Mapping[str, str] | None = None
    json: object = None
    form: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Page:
    status: int
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)
    """By their lower-case names."""
    url: str = ""
    """Where the redirects ended, for a client that follows them."""

    def check(self) -> None:
        """Raises the CallError that the status stands for."""
        if self.status == HTTPStatus.UNAUTHORIZED:
            raise RefusedError("does not accept this bot's key")
        if self.status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
            raise RefusedError(seconds=_seconds(self.headers.get("retry-after") or self.headers.get("ratelimit-reset")))
        if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NoAnswerError
        if self.status not in (HTTPStatus.OK, HTTPStatus.CREATED):
            raise CallError(f"rejected the search (HTTP {self.status})")

    def json(self) -> Any:  # noqa: ANN401
        self.check()
        return json.loads(self.text)


def _seconds(header: str | None) -> float | None:
    """How long to wait, from a number of seconds or an HTTP date."""
    with suppress(ValueError, OverflowError):
        if header:
            return float(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    return None


def fetch(request: Request, timeout: float, max_bytes: int) -> Page:
    """Raises a CallError where no whole reply came in time. Follows no redirect, which would take the key along."""
    loop, client = _client()
    return asyncio.run_coroutine_threadsafe(_fetch(client, request, timeout, max_bytes), loop).result()


@cached({}, condition=threading.Condition())
def _client() -> tuple[asyncio.AbstractEventLoop, "httpx.AsyncClient"]:
    # httpx times each read alone, so a dripping reply would never end. Only a task can be stopped at a deadline.
    import httpx

    # httpx logs each address in full, key and all.
    logging.getLogger("httpx").addFilter(lambda record: record.threadName != _THREAD)
    client = httpx.AsyncClient(timeout=None, headers={"User-Agent": "Farebird"})  # noqa: S113
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
    return loop, client


async def _fetch(client: "httpx.AsyncClient", request: Request, timeout: float, max_bytes: int) -> Page:
    import httpx

    method = "GET" if request.json is None and request.form is None else "POST"
    body = bytearray()
    try:
        async with (
            asyncio.timeout(timeout),
            client.stream(
                method,
                request.url,
                params=request.parameters,
                headers=request.headers,
                json=request.json,
                data=request.form,
            ) as reply,
        ):
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    raise UnreadableError
    except TimeoutError:
        raise TimedOutError from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise NoAnswerError(UNREACHABLE) from None
    return Page(reply.status_code, body.decode(errors="replace"), dict(reply.headers))
