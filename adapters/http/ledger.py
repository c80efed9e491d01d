"""Where the standing with each service is kept."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol


class Ledger(Protocol):
    def open(self, service: str) -> AbstractContextManager[dict[str, Any]]:
        """The service's entry, which nobody else can open meanwhile. What is changed in it is kept."""


class MemoryLedger:
    """For one process."""

    def __init__(self) -> None:
        self._entries: dict[str, dict[str, Any]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def open(self, service: str) -> Iterator[dict[str, Any]]:
        with self._lock:
            yield self._entries.setdefault(service, {})
