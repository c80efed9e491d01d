"""Several `farebird serve` processes on one database, each with its roles."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import ColumnElement, func, select

from benchmarks.served import Served
from benchmarks.servers import status_of, until
from storage.database import reading
from storage.tables import Table
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer

ALONE = ("gateway worker scheduler",)


class Member:
    def __init__(self, roles: str, log: Path, environment: Mapping[str, str], demo: bool) -> None:
        self.roles, self.log, self._environment = roles, log, environment
        options = [*["--demo"] * demo, *(f"--role={role}" for role in roles.split())]
        self._command = [sys.executable, "-m", "bot", "serve", *options]

    def start(self) -> None:
        """Returns at once."""
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                self._command, env=self._environment, cwd=self.log.parent, stdout=log, stderr=log, process_group=0
            )

    def kill(self) -> None:
        """Its model's process too."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def check(self) -> None:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text()[-3000:])

    def _url(self, page: str) -> str:
        def announced() -> re.Match[bytes] | None:
            self.check()
            return re.search(rb'"health_port": (\d+)', self.log.read_bytes()[self._log_start :])

        return f"http://127.0.0.1:{until(announced, 'a process to start')[1].decode()}/{page}"

    def answers(self, page: str) -> bool:
        return status_of(self._url(page)) == httpx.codes.OK

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have these labels."""
        families = text_string_to_metric_families(httpx.get(self._url("metrics"), trust_env=False, timeout=30).text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


class Fleet(Served):
    def __init__(
        self,
        folder: Path,
        chats: tuple[TelegramServer, SlackServer],
        database: str | None,
        roles: Sequence[str],
        demo: bool,
    ) -> None:
        super().__init__(folder, chats, database)
        self.telegram, self.slack = chats
        self.members = [Member(each, folder / f"{at}.log", self.environment, demo) for at, each in enumerate(roles)]
        self.workers = [member for member in self.members if "worker" in member.roles]
        self.log = self.workers[0].log

    def start(self) -> None:
        for member in self.members:
            member.start()
        self.await_ready()

    def await_ready(self) -> None:
        until(lambda: all(member.answers("readyz") for member in self.members), "every process to be ready")
        until(lambda: all(server.listening for server in self.servers), "the gateway to listen")

    def kill(self) -> None:
        for member in self.members:
            member.kill()

    def restart(self, member: Member) -> None:
        member.kill()
        for server in self.servers if "gateway" in member.roles else ():
            server.disconnect()
        member.start()

    def count(self, table: type[Table], *conditions: ColumnElement[bool]) -> int:
        with reading(self.engine) as connection:
            return connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()

    def _check(self) -> None:
        for member in self.members:
            member.check()


@contextmanager
def fleet(
    roles: Sequence[str] = ALONE, database: str | None = None, *, demo: bool = True, **settings: object
) -> Iterator[Fleet]:
    """Started and ready. Slack's rate limits are lifted, as they would be what is measured."""
    with TemporaryDirectory() as folder, TelegramServer() as telegram, SlackServer(pace=1000) as slack:
        bots = Fleet(Path(folder), (telegram, slack), database, roles, demo)
        bots.environment.update({f"FAREBIRD_{name.upper()}": str(value) for name, value in settings.items()})
        try:
            bots.start()
            yield bots
        finally:
            bots.kill()
            bots.engine.dispose()
