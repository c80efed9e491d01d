"""`farebird serve --demo` as a process of its own, talking to the loopback Slack and Telegram."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.database import open_database, reading
from storage.queue import INBOX, OUTBOX
from tests.platforms.driver import ChatServer

PATIENCE_SECONDS = 600


class Served:
    def __init__(self, folder: Path, servers: Sequence[ChatServer], database: str | None = None) -> None:
        self.servers, self.log = servers, folder / "serve.log"
        database = database or f"sqlite:///{folder}/farebird.db"
        self.engine = open_database(database)
        self._folder = folder
        kept = ("FAREBIRD_THREADS", "FAREBIRD_CACHE_DIR", "FAREBIRD_MODEL")
        self.environment = {
            **{name: value for name, value in os.environ.items() if name in kept or "FAREBIRD_" not in name},
            **{name: value for server in servers for name, value in server.environment.items()},
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "NO_PROXY": "127.0.0.1",
            "FAREBIRD_DATABASE_URL": database,
            "FAREBIRD_TELEGRAM_OPEN": "true",
            "FAREBIRD_HEALTH_PORT": "0",
        }

    def start(self) -> None:
        """Returns once it listens on every platform."""
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", "bot", "serve", "--demo"]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self._folder, stdout=log, stderr=log)
        while not all(server.listening for server in self.servers):
            self._check()
            time.sleep(0.05)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        for server in self.servers:
            server.disconnect()

    def rest(self) -> None:
        """Returns once every message is confirmed and answered, and every reply sent."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self._check()
            is_confirmed = not any(server.unconfirmed for server in self.servers)
            with reading(self.engine) as connection:
                if is_confirmed and not (INBOX.depth(connection).rows or OUTBOX.depth(connection).rows):
                    return
            time.sleep(0.1)
        raise TimeoutError(self.log.read_text()[-2000:])

    def _check(self) -> None:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text()[-2000:])


@contextmanager
def served(servers: Sequence[ChatServer], database: str | None = None) -> Iterator[Served]:
    with TemporaryDirectory() as folder:
        bot = Served(Path(folder), servers, database)
        try:
            bot.start()
            yield bot
        finally:
            bot.kill()
            bot.engine.dispose()
