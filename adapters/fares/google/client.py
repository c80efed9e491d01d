"""Asks Google Flights for fares, and notices when it objects."""

from datetime import datetime
from http import HTTPStatus
from urllib.parse import urlsplit

from adapters.fares.google.download import download
from adapters.fares.google.page import read_page
from adapters.fares.google.rows import SOURCE
from adapters.fares.google.token import results_url
from adapters.fares.live import LiveSource
from adapters.http.errors import CallError, RefusedError
from adapters.http.fetch import Page, Request
from agent.travel.fares import FareQuery, Fares


class GoogleFares(LiveSource):
    name = SOURCE
    label = "Google"

    def _ask(self, query: FareQuery, now: datetime) -> Fares:
        request = Request(results_url(self._base_url, query))
        return self._line.call(request, lambda page: _read(page, query), now, download)


def _read(page: Page, query: FareQuery) -> Fares:
    if urlsplit(page.url).path.startswith("/sorry/") or page.status == HTTPStatus.UNAUTHORIZED:
        raise RefusedError
    try:
        page.check()
        return read_page(page.text, query)
    except CallError:
        # Looked for only now, since a good page's scripts may hold any words.
        if "unusual traffic" in page.text.lower():
            raise RefusedError from None
        raise
