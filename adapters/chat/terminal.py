"""The bot in a terminal, with line editing, a spinner and tables."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from prompt_toolkit import PromptSession
from rich import box
from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from agent.agent import Agent
from agent.exchange import Request
from agent.replies.attachments import File
from agent.replies.cards import Card
from agent.replies.reply import Reply
from agent.replies.small_talk import EXAMPLE

LEAVING = ("quit", "exit", "/quit", "/exit")

log = logging.getLogger(__name__)


def _table(cards: list[Card]) -> Table:
    table = Table(
        "#",
        "Fare",
        "Airline",
        "Day",
        "Flight",
        "Time",
        "Stops",
        box=box.SIMPLE_HEAD,
        padding=(0, 1, 0, 0),
        show_edge=False,
    )
    for column in (0, 1, 3, 4, 5):
        table.columns[column].no_wrap = True
    for card in cards:
        price = Text(str(card.offer.price), Style(bold=True, color="green", link=card.links[0]))
        for at, row in enumerate(card.rows):
            head = (Text(str(card.number)), price) if at == 0 else (Text(), Text())
            stops = Text(row.stops)
            if card.marks and at == len(card.rows) - 1:
                stops.append("\n" + "; ".join(card.marks), "cyan")
            table.add_row(*head, *map(Text, (row.airlines, row.day, row.times, row.duration)), stops)
    return table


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
        console.print(_table(reply.cards))
    for section in reply.sections:
        console.print(Text(section.title, "bold"), *(Text(f"  {line}") for line in section.lines), sep="\n")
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
