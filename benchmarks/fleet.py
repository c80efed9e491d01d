"""`farebird serve` processes on one database, each with its roles, talking to the loopback Slack and Telegram."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import ColumnElement, func, select

from benchmarks.served import Served
from benchmarks.servers import until
from storage.database import open_database, reading
from storage.queue import INBOX, OUTBOX
from storage.tables import Table
from tests.platforms.driver import ChatServer
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer

ALONE = ("gateway worker scheduler",)
PATIENCE_SECONDS = 600


def environment_for(servers: Sequence[ChatServer], database: str, **settings: object) -> dict[str, str]:
    """None of the caller's own tokens or keys."""
    kept = ("FAREBIRD_THREADS", "FAREBIRD_CACHE_DIR", "FAREBIRD_MODEL")
    settings = {"database_url": database, "telegram_open": True, "health_port": 0, **settings}
    return {
        **{name: value for name, value in os.environ.items() if name in kept or "FAREBIRD_" not in name},
        **{name: value for server in servers for name, value in server.environment.items()},
        **{f"FAREBIRD_{name.upper()}": str(value) for name, value in settings.items()},
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "NO_PROXY": "127.0.0.1",
    }


class Fleet:
    def __init__(self, telegram: TelegramServer, slack: SlackServer, database: str, members: list[Served]) -> None:
        self.telegram, self.slack, self.servers = telegram, slack, (telegram, slack)
        self.engine, self.members = open_database(database), members
        self.workers = [member for member in members if "worker" in member.roles]

    def start(self) -> None:
        for member in self.members:
            member.start()
        self.await_ready()

    def await_ready(self) -> None:
        until(lambda: all(member.answers("readyz") for member in self.members), "every process to be ready")
        until(lambda: all(server.listening for server in self.servers), "the gateway to listen")

    def kill(self, *members: Served) -> None:
        """By default all."""
        for member in members or self.members:
            member.kill()
            for server in self.servers if "gateway" in member.roles else ():
                server.disconnect()

    def rest(self) -> None:
        """Returns once every message is confirmed and answered, and every reply sent."""

        def is_at_rest() -> bool:
            for member in self.members:
                member.check()
            is_confirmed = not any(server.unconfirmed for server in self.servers)
            with reading(self.engine) as connection:
                return is_confirmed and not (INBOX.depth(connection).rows or OUTBOX.depth(connection).rows)

        until(is_at_rest, "the queues to empty", PATIENCE_SECONDS)

    def count(self, table: type[Table], *conditions: ColumnElement[bool]) -> int:
        with reading(self.engine) as connection:
            return connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()


@contextmanager
def fleet(
    roles: Sequence[str] = ALONE,
    database: str | None = None,
    *,
    demo: bool = True,
    slack: SlackServer | None = None,
    **settings: object,
) -> Iterator[Fleet]:
    """Started and ready. The default Slack has its rate limits lifted, as they would be what is measured."""
    with TemporaryDirectory() as folder, TelegramServer() as telegram, slack or SlackServer(pace=1000) as slack:
        database = database or f"sqlite:///{folder}/farebird.db"
        environment = environment_for([telegram, slack], database, **settings)
        members = [Served(each, Path(folder, f"{at}.log"), environment, demo) for at, each in enumerate(roles)]
        bots = Fleet(telegram, slack, database, members)
        try:
            bots.start()
            yield bots
        finally:
            bots.kill()
            bots.engine.dispose()
