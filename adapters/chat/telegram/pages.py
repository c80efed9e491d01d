"""Packs lines and buttons into as few messages as Telegram's limits allow. All escaping happens here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from telegram import InlineKeyboardButton
from telegram.constants import InlineKeyboardMarkupLimit, MessageLimit

Row = tuple[InlineKeyboardButton, ...]

_LONG_LINK = re.compile(r"(https?://(?:www\.)?([a-z0-9.-]+)/[!#-;=?-~]{100,}(?<![.,;:!?)]))")
_UNSENDABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Page:
    """A message, or a part of one."""

    html: str = ""
    length: int = 0
    """At least that of the text without its markup, in UTF-16 units."""
    rows: tuple[Row, ...] = ()

    def then(self, other: "Page", gap: str) -> "Page":
        gap *= bool(self.html and other.html)
        return Page(self.html + gap + other.html, self.length + len(gap) + other.length, self.rows + other.rows)

    @property
    def fits(self) -> bool:
        return (
            self.length <= MessageLimit.MAX_TEXT_LENGTH
            and self.html.count("</") <= MessageLimit.MESSAGE_ENTITIES
            and sum(map(len, self.rows)) <= InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER
        )


def sendable(text: str) -> str:
    return _UNSENDABLE.sub(" ", text)


def lines(text: str, style: Literal["b", "i", ""] = "") -> Iterator[Page]:
    for line in sendable(text).splitlines():
        for piece in _pieces(line):
            html = _linked(piece)
            yield Page(f"<{style}>{html}</{style}>" if style else html, _units(piece))


def paginate(blocks: Iterable[Sequence[Page]]) -> list[Page]:
    """A blank line parts the blocks, and one is only split where it is too much for a message of its own."""
    return _packed((part for block in blocks for part in _packed(block, "\n")), "\n\n")


def _packed(parts: Iterable[Page], gap: str) -> list[Page]:
    pages: list[Page] = []
    for part in parts:
        if pages and (longer := pages[-1].then(part, gap)).fits:
            pages[-1] = longer
        else:
            pages.append(part)
    return pages


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _pieces(line: str) -> Iterator[str]:
    """A line too long for a message is cut at a space, where it has one."""
    rest, most = line.rstrip(), MessageLimit.MAX_TEXT_LENGTH
    while rest:
        piece = rest[:most].encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")
        if piece != rest:
            piece = piece.rpartition(" ")[0] or piece
        if piece.strip():
            yield piece
        rest = rest[len(piece) :].lstrip()


def _linked(text: str) -> str:
    """A booking link would fill a phone's screen, so it shows as its site's name."""
    first, *rest = _LONG_LINK.split(text)
    links = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return escape(first, quote=False) + "".join(
        f'<a href="{escape(url)}">{site}</a>{escape(after, quote=False)}' for url, site, after in links
    )
