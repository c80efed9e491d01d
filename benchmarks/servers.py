"""A PostgreSQL and a llama-server of a benchmark's own, which it may stop and start."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import httpx

from adapters.models.files import prepare
from bot.settings import Settings

T = TypeVar("T")


def until(condition: Callable[[], T | None], what: str, seconds: float = 300) -> T:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return found


def status_of(url: str) -> int | None:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, verify=False, timeout=30).status_code  # noqa: S501
    return None


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _program(name: str) -> str:
    # Debian keeps PostgreSQL's programs off the PATH.
    if not (found := shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)):
        raise SystemExit(f"This needs {name} on the PATH.")
    return str(found)


class Postgres:
    def __init__(self, folder: Path) -> None:
        # It refuses to run as root.
        self._folder, self._port, self._user = folder, _free_port(), "nobody" if os.geteuid() == 0 else None
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")

    def _run(self, name: str, *options: str, check: bool = True) -> None:
        command = [_program(name), "--pgdata=data", *options]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=check)

    def start(self) -> None:
        self._run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {self._port} -k ''")

    def kill(self) -> None:
        """With no checkpoint, as in a crash."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)


class LlamaServer:
    def __init__(self, threads: int = 1) -> None:
        self.url = f"http://127.0.0.1:{(port := _free_port())}"
        options = f"--port {port} --threads {threads} --parallel 4 --ctx-size 5120 --cache-ram 0"
        self._command = [_program("llama-server"), "--model", str(prepare(Settings().cache_dir)), *options.split()]

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        until(lambda: status_of(f"{self.url}/health") == httpx.codes.OK, "llama-server to start")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


Server = TypeVar("Server", Postgres, LlamaServer)


@contextmanager
def running(server: Server) -> Iterator[Server]:
    try:
        server.start()
        yield server
    finally:
        server.kill()


@contextmanager
def postgres() -> Iterator[Postgres]:
    with TemporaryDirectory() as folder, running(Postgres(Path(folder))) as server:
        yield server
