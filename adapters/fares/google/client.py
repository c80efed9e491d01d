"""Asks Google Flights for fares, retrying what is worth retrying and stopping when it objects."""

import time
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from urllib.parse import urlsplit

from adapters.fares.google.download import Page, TimedOutError, TooLargeError, download
from adapters.fares.google.page import NoAnswerError, UnreadableError, read_page
from adapters.fares.google.rows import SOURCE
from adapters.fares.google.token import GOOGLE, booking_link, results_url
from adapters.fares.pacing import Limits, Pacer
from agent.travel.fares import FareQuery, Fares, FaresUnavailableError
from agent.travel.offers import Journey
from agent.travel.search import Cabin, Party

_RETRY_SECONDS = (2, 4)


class GoogleFares:
    """Share one between threads, since it holds the pace of requests."""

    name = SOURCE
    is_demo = False
    calls_per_search = 5
    calls_at_once = 4

    def __init__(
        self,
        base_url: str = GOOGLE,
        *,
        timeout: float = 30,
        max_bytes: int = 24_000_000,
        limits: Limits | None = None,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._base_url = base_url.rstrip("/")
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._sleep = sleep
        self._pacer = Pacer("Google", clock, sleep, limits)

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        pauses = iter(_RETRY_SECONDS)
        while True:
            try:
                return self._ask(query)
            except (NoAnswerError, ConnectionError) as error:
                if (seconds := next(pauses, None)) is None:
                    problem = "gave no answer" if isinstance(error, NoAnswerError) else "can't be reached"
                    raise FaresUnavailableError(f"Google {problem}; try again in a minute") from error
                self._sleep(seconds)
            # Not retried: someone is waiting, and has already waited long.
            except TimedOutError as error:
                raise FaresUnavailableError("Google took too long to answer; try again in a minute") from error
            except (TooLargeError, UnreadableError) as error:
                raise FaresUnavailableError("Google sent a page that I can't read") from error

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        return booking_link(journeys, party, cabin, currency)

    def _ask(self, query: FareQuery) -> Fares:
        self._pacer.wait()
        page = download(results_url(self._base_url, query), self._timeout, self._max_bytes)
        if _is_refusal(page):
            raise self._pacer.refused()
        if page.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NoAnswerError
        if page.status != HTTPStatus.OK:
            raise FaresUnavailableError(f"Google rejected the search (HTTP {page.status})")
        try:
            fares = read_page(page.text, query)
        except NoAnswerError:
            # Looked for only now, since a good page's scripts may hold any words.
            if "unusual traffic" in page.text.lower():
                raise self._pacer.refused() from None
            raise
        self._pacer.answered()
        return fares


def _is_refusal(page: Page) -> bool:
    return (
        page.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.FORBIDDEN)
        or urlsplit(page.url).path.startswith("/sorry/")
        or (page.status != HTTPStatus.OK and "unusual traffic" in page.text.lower())
    )
