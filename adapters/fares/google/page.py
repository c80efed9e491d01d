"""Finds the fares in a results page, and tells a page with no flights from one with no answer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from adapters.fares.google.rows import MALFORMED, read_row
from agent.travel.fares import FareQuery, Fares
from agent.travel.offers import Offer

_PAYLOAD = re.compile(r"AF_initDataCallback\(\{key: 'ds:1',[^\[]{0,200}?data:\s*")


class NoAnswerError(Exception):
    """The page holds an error or no results, as happens now and then to a sound request."""


class UnreadableError(Exception):
    """The page has results in a form that this code does not know."""


def read_page(page: str, query: FareQuery) -> Fares:
    boards = [(_rows(payload), payload) for payload in _payloads(page)]
    if not boards:
        raise NoAnswerError
    rows, payload = max(boards, key=lambda board: len(board[0]))

    readings: list[Offer | None] = []
    for row in rows:
        with suppress(*MALFORMED):
            readings.append(read_row(row, query))
    offers = tuple(dict.fromkeys(offer for offer in readings if offer))
    if not offers and len(readings) < len(rows):
        raise UnreadableError
    return Fares(offers, complete=False, unpriced=readings.count(None), typical=_typical(payload) if offers else None)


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
    try:
        return [row for block in payload[2:4] if block for row in block[0] or ()]
    except MALFORMED as error:
        raise UnreadableError from error


def _typical(payload: list[Any]) -> tuple[int, int] | None:
    try:
        low, high = int(payload[5][4][1]), int(payload[5][5][1])
    except MALFORMED:
        return None
    return (low, high) if 0 < low <= high else None
