from datetime import datetime

import pytest
from hypothesis import settings

from adapters.chat.protocol import as_json
from adapters.fares.cached import CachedFares
from adapters.fares.demo import DemoFares
from adapters.models.files import prepare
from adapters.models.translators import TunedTranslator
from agent.agent import Agent
from agent.understanding.translator import Translation
from bot.settings import Settings
from grammars.clauses import parse
from storage.accounts import SqlAccounts
from storage.database import open_database
from tests.fares.google_server import GoogleServer
from training.labels import locate, render

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

MONDAY = "2027-03-01T09:00:00-05:00"


class Script:
    """Stands in for the model where a test is about what code does with its calls."""

    line = ""
    confidence = 1.0

    def translate(self, context, message):
        return Translation(self.line, self.confidence)


class Chat:
    def __init__(self, database, translator=None, source=None):
        self.script = Script()
        accounts = SqlAccounts(open_database(database))
        self.agent = Agent(translator or self.script, CachedFares(source or DemoFares()), accounts)
        self.now = MONDAY

    def say(self, text, calls=None, user="ana"):
        """`calls` are written as in training/examples, and are only needed without the real model."""
        if calls:
            self.script.line = render(locate("any", text, parse(calls)))[1]
        return as_json(self.agent.answer(user, text, datetime.fromisoformat(self.now)))


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path}/farebird.db"


@pytest.fixture
def chat(database):
    return Chat(database)


@pytest.fixture(scope="session")
def model_path():
    return prepare(Settings().cache_dir)


@pytest.fixture(scope="session")
def translator(model_path):
    return TunedTranslator(model_path, threads=2)


@pytest.fixture
def real_chat(database, translator):
    return Chat(database, translator)


@pytest.fixture
def google():
    with GoogleServer() as server:
        yield server
