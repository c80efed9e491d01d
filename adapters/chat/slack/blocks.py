"""A reply as Block Kit, within Slack's limits."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from uuid import uuid4

from adapters.chat.narrow import card_parts
from adapters.chat.platform import tap_data
from adapters.chat.slack.api import Json
from agent.replies.buttons import Button
from agent.replies.reply import Reply

MESSAGE_BLOCKS = 50
HOME_BLOCKS = 100
MESSAGE_CHARACTERS = 12_000
"""Of all its blocks together. The limit is not documented, and refusals start near 13,000."""
TEXT_CHARACTERS = 3000
LABEL_CHARACTERS = 75
URL_CHARACTERS = 3000
ROW_BUTTONS = 25
TYPED_CHARACTERS = 1000
MENTION_ME = "Mention me when you reply, as I see nothing else in a channel."

_MARKUP = re.compile(r"[*_~`]|^\s*>|:[a-z+-][\w+-]*:")
_LINK = re.compile(r"(?:^|(?<=: ))https://([\w.-]+)(?:[/?][^\s<>|]*)?$", re.ASCII)


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def notification(reply: Reply) -> str:
    """For where blocks are not drawn: a phone's lock screen, a screen reader."""
    text = escape(replace(reply, hints=[]).text)
    return re.sub(r"&\w*$", "", text.encode()[:TEXT_CHARACTERS].decode(errors="ignore"))


def messages(reply: Reply, scene: str, *, in_channel: bool = False) -> list[list[Json]]:
    """The blocks of each message that the reply needs."""
    tip = _small_print(MENTION_ME) if in_channel and reply.summary else []
    return _batches([*_blocks(reply, scene), *tip], MESSAGE_BLOCKS)


def home(reply: Reply, scene: str) -> Json:
    box = {
        "type": "input",
        # Slack keeps what was typed in a block for as long as its id stays the same.
        "block_id": uuid4().hex,
        "dispatch_action": True,
        "label": _plain("Change anything"),
        "element": {
            "type": "plain_text_input",
            "action_id": "words",
            "placeholder": _plain("I live in Denver and always fly nonstop"),
            "max_length": TYPED_CHARACTERS,
            "dispatch_action_config": {"trigger_actions_on": ["on_enter_pressed"]},
        },
    }
    # A question and its buttons stay together at the top, however long the page.
    news, page = Reply(reply.opening, buttons=reply.buttons), replace(reply, opening=[], buttons=[])
    blocks = [box, *_blocks(news, scene), {"type": "divider"}, *_blocks(page, scene)]
    if len(blocks) > HOME_BLOCKS:
        blocks[HOME_BLOCKS - 1 :] = _small_print("That is all that fits here. Ask me for the rest under Messages.")
    return {"type": "home", "blocks": blocks}


def _blocks(reply: Reply, scene: str) -> Iterator[Json]:
    yield from _passage(reply.opening)
    yield from _passage([], title=reply.summary or "")
    for card in reply.cards:
        title, lines, marks = card_parts(card)
        yield {"type": "divider"}
        yield from _passage(lines, title)
        yield from _small_print(marks)
        yield from _buttons(card.buttons, scene)
    if reply.cards:
        yield {"type": "divider"}
    for section in reply.sections:
        yield from _passage(section.lines, section.title)
        yield from _buttons(section.buttons, scene)
    yield from _passage(reply.closing)
    for row in reply.buttons:
        yield from _buttons(row, scene)


def _passage(paragraphs: Iterable[str], title: str = "") -> Iterator[Json]:
    """mrkdwn has no escape for its own signs, so a line with one of them is sent as plain text."""
    lines = [(line, _mrkdwn(line.strip(), "*{}*")) for line in title.splitlines()]
    lines += [(line, _mrkdwn(line, "{}")) for line in "\n".join(paragraphs).splitlines()]
    for literal, run in groupby(lines, key=lambda pair: pair[1] is None):
        for text in _pieces(marked or line for line, marked in run):
            content = _plain(text) if literal else {"type": "mrkdwn", "text": text, "verbatim": True}
            yield {"type": "section", "text": content}


def _mrkdwn(line: str, style: str) -> str | None:
    """A link that ends the line is labelled with its host."""
    link = _LINK.search(line)
    words = line[: link.start()] if link else line
    marked = style.format(escape(words) + (f"<{escape(link[0])}|{link[1]}>" if link else "")) if line else ""
    return None if _MARKUP.search(words) or len(marked) > TEXT_CHARACTERS else marked


def _pieces(lines: Iterable[str]) -> list[str]:
    """Cut between lines, and inside one only where it is too long by itself."""
    pieces: list[str] = []
    for line in lines:
        if pieces and len(pieces[-1]) + len(line) < TEXT_CHARACTERS:
            pieces[-1] += f"\n{line}"
        else:
            pieces += [line[start : start + TEXT_CHARACTERS] for start in range(0, len(line), TEXT_CHARACTERS)]
    return [piece for piece in pieces if piece.strip()]


def _small_print(text: str) -> list[Json]:
    return [{"type": "context", "elements": [_plain(piece)]} for piece in _pieces([text])]


def _buttons(buttons: Iterable[Button], scene: str) -> list[Json]:
    elements = (
        {
            "type": "button",
            "action_id": f"button-{index}",
            "text": _plain(_shortened(button.label)),
            **({"url": button.url} if button.url else {"value": tap_data(scene, button.calls)}),
        }
        for index, button in enumerate(buttons)
        if len(button.url) <= URL_CHARACTERS
    )
    return [{"type": "actions", "elements": row} for row in _batches(elements, ROW_BUTTONS)]


def _shortened(label: str) -> str:
    return label if len(label) <= LABEL_CHARACTERS else label[: LABEL_CHARACTERS - 1] + "…"


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _batches(items: Iterable[Json], most: int) -> list[list[Json]]:
    batches: list[list[Json]] = []
    room = 0
    for item in items:
        size = len(json.dumps(item, ensure_ascii=False))
        if size > room or len(batches[-1]) == most:
            batches.append([])
            room = MESSAGE_CHARACTERS
        batches[-1].append(item)
        room -= size
    return batches
