"""Finds the fares in a results page, and tells a page with no flights from one with no answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

from adapters.fares.google.rows import read_row
from adapters.fares.reading import read_fares, with_typical
from adapters.http.errors import NoAnswerError
from agent.travel.fares import FareQuery, Fares

_PAYLOAD = re.compile(r"AF_initDataCallback\(\{key: 'ds:1',[^\[]{0,200}?data:\s*")


def read_page(page: str, query: FareQuery) -> Fares:
    boards = [(_rows(payload), payload) for payload in _payloads(page)]
    if not boards:
        raise NoAnswerError
    rows, payload = max(boards, key=lambda board: len(board[0]))
    fares = read_fares(rows, lambda row: read_row(row, query), complete=False)
    return with_typical(fares, lambda: (payload[5][4][1], payload[5][5][1]))


def _payloads(page: str) -> Iterator[list[Any]]:
    for match in _PAYLOAD.finditer(page):
        try:
            payload, _ = json.JSONDecoder().raw_decode(page, match.end())
        except (ValueError, RecursionError):
            continue
        # An error has its code first, where results have a header.
        if isinstance(payload, list) and len(payload) > 3 and not isinstance(payload[0], int):
            yield payload


def _rows(payload: list[Any]) -> list[Any]:
    """The top flights, then the others."""
    return [row for block in payload[2:4] if block for row in block[0] or ()]
