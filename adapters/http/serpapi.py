"""What SerpApi's engines for flights, hotels and places have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus
from typing import Any, TypeVar

from adapters.http.errors import NoAnswerError, RefusedError
from adapters.http.fetch import Page, Request
from adapters.http.line import Line

T = TypeVar("T")
Body = dict[str, Any]


@dataclass(frozen=True, slots=True)
class SerpApi:
    base_url: str
    key: str = field(repr=False)
    line: Line

    def search(self, parameters: Mapping[str, str | int], read: Callable[[Body], T], now: datetime | None = None) -> T:
        """Raises ServiceError. Where there are no results, `read` gets a body with `error` set and no lists."""
        request = Request(f"{self.base_url}/search.json", {**parameters, "api_key": self.key})
        return self.line.call(request, lambda page: read(_body(page)), now)


def _body(page: Page) -> Body:
    if page.status == HTTPStatus.TOO_MANY_REQUESTS and "run out of searches" in page.text:
        raise RefusedError("has no searches left on this bot's plan", seconds=3600)
    body: Body = page.json()
    # No results and a failed search both come as HTTP 200 with an error.
    if (error := body.get("error")) and "returned any results" not in error:
        states = body.get("search_information", {}).values()
        if "Fully empty" not in states:
            raise NoAnswerError
    return body
