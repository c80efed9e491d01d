"""One `farebird serve` as a process of its own."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.servers import status_of, until


class Served:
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
