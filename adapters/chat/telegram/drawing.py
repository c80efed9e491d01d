"""Lays a reply out for a phone's screen: short lines, and one keyboard under them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil

from telegram import InlineKeyboardButton
from telegram.constants import InlineKeyboardMarkupLimit

from adapters.chat.narrow import card_parts
from adapters.chat.platform import tap_data
from adapters.chat.telegram.pages import Page, lines, paginate, sendable
from agent.replies.buttons import Button
from agent.replies.cards import Card
from agent.replies.reply import Reply, Section

ROW_CHARACTERS = 40
"""About what a phone shows across. A row's buttons share it equally, and a label that is too wide is cut short."""


def draw(reply: Reply, scene: str) -> list[Page]:
    cards = [(str(card.number), _card(card), card.buttons) for card in reply.cards]
    parts = [*cards, *_sections(reply.sections, after=len(cards))]
    several = sum(bool(buttons) for *_, buttons in parts) > 1
    blocks = [[*_plain(reply.opening), *lines(reply.summary or "", "b")]]
    for number, text, buttons in parts:
        labelled = [_numbered(button, number) if several else button for button in buttons]
        blocks.append([*text, *_keys(labelled, scene)])
    blocks.append([*_plain(reply.closing), *(keys for row in reply.buttons for keys in _keys(row, scene))])
    # Telegram has no keyboard without a text.
    return [page if page.html else replace(page, html="Choose one:") for page in paginate(blocks)]


def _plain(texts: Iterable[str]) -> Iterator[Page]:
    return (line for text in texts for line in lines(text))


def _card(card: Card) -> list[Page]:
    title, facts, marks = card_parts(card)
    return [*lines(title, "b"), *_plain(facts), *lines(marks, "i")]


def _sections(sections: Sequence[Section], after: int) -> Iterator[tuple[str, list[Page], tuple[Button, ...]]]:
    """The keyboard is apart from the text, so a section with buttons gets a number unless its title has one."""
    several = after + sum(bool(section.buttons) for section in sections) > 1
    for section in sections:
        after += bool(section.buttons)
        own = re.match(r"((?:[A-Z][a-z]+ )?\d+)[.:,]", section.title)
        title = f"{after}. {section.title}" if section.buttons and several and not own else section.title
        yield own[1] if own else str(after), [*lines(title, "b"), *_plain(section.lines)], section.buttons


def _numbered(button: Button, number: str) -> Button:
    """`number` may have a word before it, as "Day 7" does."""
    # After a label that ends in a figure, as "Under $300" does, the number would read as part of it.
    ends_in_word = button.label[-1:].isalpha() and number.isdecimal()
    return replace(button, label=f"{button.label} {number}" if ends_in_word else f"{number}: {button.label}")


def _keys(buttons: Iterable[Button], scene: str) -> list[Page]:
    """In as few rows as show every label, evenly filled."""
    if not (keys := tuple(key for button in buttons if (key := _key(button, scene)))):
        return []
    widest = max(len(key.text) for key in keys)
    most = min(ROW_CHARACTERS // widest or 1, InlineKeyboardMarkupLimit.BUTTONS_PER_ROW)
    across = ceil(len(keys) / ceil(len(keys) / most))
    return [Page(rows=(keys[at : at + across],)) for at in range(0, len(keys), across)]


def _key(button: Button, scene: str) -> InlineKeyboardButton | None:
    label = sendable(button.label)
    if not button.url:
        return InlineKeyboardButton(label, callback_data=tap_data(scene, button.calls))
    # For one address that it does not like, Telegram refuses the whole message.
    is_web = re.fullmatch(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?", button.url)
    return InlineKeyboardButton(label, url=button.url) if is_web else None
