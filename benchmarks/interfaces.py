"""Farebird as a process of its own behind each of its interfaces, worked as a user works it."""

import json
import os
import pty
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import ClassVar

from sqlalchemy import Engine

from benchmarks.fleet import ALONE, environment_for
from benchmarks.served import Served
from storage.database import open_database
from tests.platforms.driver import ChatServer
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer


class Interface(ABC):
    """`stack` stops whatever it launches."""

    lacks: ClassVar[frozenset[str]] = frozenset()
    chats: ClassVar[Sequence[Callable[[], ChatServer]]] = ()

    def __init__(self, stack: ExitStack, folder: Path, demo: bool, **settings: object) -> None:
        self._stack, self._folder, self._demo = stack, folder, demo
        self._servers = [stack.enter_context(chat()) for chat in self.chats]
        self._database = f"sqlite:///{folder}/farebird.db"
        self._environment = environment_for(self._servers, self._database, **settings)

    @contextmanager
    def database(self) -> Iterator[Engine]:
        """Makes it, where no launch has."""
        engine = open_database(self._database)
        yield engine
        engine.dispose()

    @abstractmethod
    def launch(self) -> None: ...

    @abstractmethod
    def send(self, user: str, message: str | Path) -> None:
        """A path is a voice note."""

    @abstractmethod
    def read(self, user: str, words: str) -> None:
        """Returns once the reply is shown, and raises unless it has these words."""

    def account_of(self, user: str) -> str:
        return user

    def _chat(self, *options: str, terminal: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-m", "bot", "chat", *options, *["--demo"] * self._demo]
        process = subprocess.Popen(command, stdin=terminal, stdout=terminal, env=self._environment, cwd=self._folder)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


def _expect(words: str, reply: str) -> None:
    if words not in reply:
        raise RuntimeError(f"expected {words!r} in {reply!r}")


class Terminal(Interface):
    lacks = frozenset({"pictures", "voice", "users"})

    def launch(self) -> None:
        self._screen, theirs = pty.openpty()
        self._stack.callback(os.close, self._screen)
        self._environment |= {"TERM": "xterm-256color", "COLUMNS": "120", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self._chat(terminal=theirs)
        os.close(theirs)
        self._until_prompt(b"Farebird")

    def send(self, user: str, message: str | Path) -> None:
        os.write(self._screen, f"{message}\r".encode())

    def read(self, user: str, words: str) -> None:
        _expect(words, self._until_prompt(b"bot>"))

    def _until_prompt(self, after: bytes) -> str:
        shown = b""
        while b"you>" not in shown.partition(after)[2]:
            shown += os.read(self._screen, 1 << 16)
        return shown.partition(after)[2].decode(errors="replace")


class Json(Interface):
    lacks = frozenset({"pictures"})

    def launch(self) -> None:
        process = self._chat("--json")
        assert process.stdin and process.stdout  # noqa: S101
        self._in, self._out = process.stdin, process.stdout

    def send(self, user: str, message: str | Path) -> None:
        line = {"user": user, "audio" if isinstance(message, Path) else "text": str(message)}
        self._in.write(f"{json.dumps(line)}\n".encode())
        self._in.flush()

    def read(self, user: str, words: str) -> None:
        _expect(words, self._out.readline().decode())


class _Platform(Interface):
    def launch(self) -> None:
        (self._server,) = self._servers
        self._seen: dict[str, int] = {}
        bot = Served(ALONE[0], self._folder / "serve.log", self._environment, self._demo)
        bot.start()
        self._stack.callback(bot.kill)

    def send(self, user: str, message: str | Path) -> None:
        self._seen[user] = len(self._server.chats[user])
        if isinstance(message, Path):
            self._server.speak(user, message.read_bytes())
        else:
            self._server.say(user, message)

    def read(self, user: str, words: str) -> None:
        self._server.wait(user, words, after=self._seen[user])

    def account_of(self, user: str) -> str:
        return f"{self._server.name}:{self._server.id_of(user)}"


class Slack(_Platform):
    chats = (partial(SlackServer, pace=1000),)


class Telegram(_Platform):
    chats = (TelegramServer,)


INTERFACES: dict[str, type[Interface]] = {"terminal": Terminal, "json": Json, "slack": Slack, "telegram": Telegram}
