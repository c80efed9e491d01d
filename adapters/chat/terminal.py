"""The bot in a terminal, with line editing, a spinner and tables."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain, repeat
from pathlib import Path
from tempfile import mkdtemp

from prompt_toolkit import PromptSession
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from agent.agent import Agent
from agent.exchange import Request
from agent.replies.attachments import File
from agent.replies.cards import Card
from agent.replies.reply import Reply
from agent.replies.small_talk import EXAMPLE

LEAVING = ("quit", "exit", "/quit", "/exit")
HEADINGS = ("#", "Fare", "Airline", "Day", "Flight", "Time", "Stops")
FOLDED = ("Airline", "Stops")

log = logging.getLogger(__name__)


def _indented(line: str, columns: int, style: str = "") -> Padding:
    """Where it is folded, too."""
    return Padding(Text(line, style), (0, 0, 0, columns), expand=False)


def _cells(card: Card) -> list[tuple[str, ...]]:
    heads = chain([(str(card.number), str(card.offer.price))], repeat(("", "")))
    return [(*next(heads), row.airlines, row.day, row.times, row.duration, row.stops) for row in card.rows]


def _listing(cards: list[Card]) -> Iterator[RenderableType]:
    """A table for each card, all with the same columns, as a cell cannot run across them to hold its marks."""
    widths = [max(map(len, column)) for column in zip(HEADINGS, *chain(*map(_cells, cards)), strict=True)]

    def table(rows: list[tuple[str, ...]], style: str = "", fare: Style | str = "") -> Table:
        columns = (Column(no_wrap=name not in FOLDED, style=fare if name == "Fare" else "") for name in HEADINGS)
        grid = Table.grid(*columns, padding=(0, 2, 0, 0))
        for row in rows:
            grid.add_row(*map(Text, map(str.ljust, row, widths)), style=style)
        return grid

    yield table([HEADINGS], "bold")
    for card in cards:
        yield table(_cells(card), fare=Style(bold=True, color="green", link=card.links[0]))
        if card.marks:
            yield _indented("; ".join(card.marks), widths[0] + widths[1] + 4, "cyan")


def _save(file: File) -> Path:
    """In a new folder that only its owner can read, so that nothing is overwritten."""
    path = Path(mkdtemp(prefix="farebird-")) / file.name
    path.write_bytes(file.text.encode())
    return path


def draw(console: Console, reply: Reply) -> None:
    """Everything goes through `Text`, so that nothing from a user or a source is read as markup."""
    lines = [*map(Text, reply.opening), *([Text(reply.summary, "bold")] if reply.summary else [])]
    console.print(Text.assemble(("bot> ", "bold magenta"), Text("\n").join(lines)))
    if reply.cards:
        console.print(*_listing(reply.cards))
    for section in reply.sections:
        console.print(Text(section.title, "bold"), *(_indented(line, 2) for line in section.lines))
    for line, style in (*((line, "") for line in reply.closing), *((hint, "dim") for hint in reply.hints)):
        # A link that is folded to the window's width no longer opens.
        console.print(Text(line, style), soft_wrap="://" in line)
    for file in reply.files:
        console.print(Text(f"Saved as {_save(file)}"))
    console.print()


def _typed() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from sys.stdin
        return
    session: PromptSession[str] = PromptSession([("bold ansicyan", "you> ")])
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield session.prompt()


def chat(agent: Agent, user: str, clock: Callable[[], datetime]) -> None:
    console = Console()
    console.print(Text(f"Farebird. Tell me a trip, such as {EXAMPLE}. Ctrl-D leaves.\n", "dim"))
    for text in _typed():
        if text.strip().lower() in LEAVING:
            return
        try:
            with console.status("Looking") as status:
                request = Request(clock(), text, zone_known=False, progress=lambda line: status.update(Text(line)))
                reply = agent.answer(user, request).reply
        except KeyboardInterrupt:
            console.print("Stopped.\n")
        except Exception:
            log.exception("A turn failed")
            console.print("Something went wrong on my side, and nothing was changed.\n")
        else:
            draw(console, reply)
