import socket

import pytest

from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer


def _kept_to_its_rules(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with server:
        yield server
    assert not server.violations


@pytest.fixture
def slack(monkeypatch):
    yield from _kept_to_its_rules(SlackServer(), monkeypatch)


@pytest.fixture
def telegram(monkeypatch):
    yield from _kept_to_its_rules(TelegramServer(), monkeypatch)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
