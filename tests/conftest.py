import os
from datetime import datetime
from uuid import uuid4

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from adapters.chat.protocol import as_json
from adapters.fares.cached import CachedFares
from adapters.fares.demo import DemoFares
from adapters.guides.demo import DemoGuide
from adapters.models.files import prepare
from adapters.models.translators import TunedTranslator
from agent.agent import Agent
from agent.exchange import Request
from agent.understanding.translator import Translation
from bot.settings import Settings
from grammars.clauses import parse
from storage.accounts import SqlAccounts
from storage.database import open_database
from tests.fares.server import Server
from training.labels import locate, render

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

MONDAY = "2027-03-01T09:00:00-05:00"
NOW = datetime.fromisoformat(MONDAY)


class Script:
    """Stands in for the model where a test is about what code does with its calls."""

    line = ""
    rivals = ()

    def translate(self, context, message):
        return Translation(self.line, self.rivals)


class Chat:
    def __init__(self, database, translator=None, source=None, guide=None):
        self.script = Script()
        self.accounts = SqlAccounts(open_database(database))
        self.agent = Agent(
            translator or self.script, CachedFares(source or DemoFares()), guide or DemoGuide(), self.accounts
        )
        self.now = MONDAY
        self.address = None

    def say(self, text, calls=None, user="ana"):
        """`calls` are written as in training/examples, and are only needed without the real model."""
        if calls:
            self.script.line = render(locate("any", text, parse(calls)))[1]
        return self._ask(user, text=text)

    def tap(self, label, answer=None, user="ana"):
        """Taps the first button whose label starts so, on the last answer or on an earlier one."""
        answer = answer or self.answer
        reply = answer.page or answer.reply
        rows = [*(part.buttons for part in (*reply.cards, *reply.sections)), *reply.buttons]
        button = next(button for row in rows for button in row if button.label.startswith(label))
        return self._ask(user, calls=button.calls, scene=answer.scene)

    def _ask(self, user, **request):
        self.answer = self.agent.answer(
            user, Request(datetime.fromisoformat(self.now), address=self.address, **request)
        )
        return as_json(self.answer)


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path}/farebird.db"


@pytest.fixture
def postgresql():
    """The address of an empty database on the server that TEST_POSTGRESQL_URL names."""
    if not (server := os.environ.get("TEST_POSTGRESQL_URL")):
        pytest.skip("TEST_POSTGRESQL_URL is not set; .ci/run starts a server and sets it")
    name, engine = f"test_{uuid4().hex}", create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["database", "postgresql"], ids=["sqlite", "postgresql"])
def each_database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def chat(database):
    return Chat(database)


@pytest.fixture(scope="session")
def model_path():
    return prepare(Settings().cache_dir)


@pytest.fixture(scope="session")
def translator(model_path):
    return TunedTranslator(model_path, Settings().threads)


@pytest.fixture
def real_chat(database, translator):
    return Chat(database, translator)


@pytest.fixture
def google():
    with Server() as server:
        yield server
