import asyncio
import threading
from collections import defaultdict
from contextlib import contextmanager

import pytest
from sqlalchemy import func, select

from agent.agent import Agent
from agent.understanding.translator import Translation
from bot.guides import build_guide
from bot.serving.platforms import build_platforms
from bot.serving.service import Service
from bot.settings import Settings
from bot.sources import build_sources
from grammars.clauses import parse
from storage.accounts import SqlAccounts
from storage.database import open_database, reading
from storage.queue import INBOX, OUTBOX
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer
from training.labels import locate, render

CALLS = {
    "boston to denver tomorrow": "From boston To denver On tomorrow",
    "boston to denver in 3 weeks": "From boston To denver On in 3 weeks",
    "boston to miami in 3 weeks": "From boston To miami On in 3 weeks",
    "i live in denver": "Home denver",
    "never spirit": "Always Not spirit",
    "watch it": "Watch",
    "link my accounts": "Link",
    "export my data": "Export",
    "delete my data": "Erase",
    "yes": "Yes",
}


class Phrasebook:
    """Stands in for the model. A test can make a phrase slow, or make it fail."""

    def __init__(self):
        self.before = defaultdict(lambda: lambda: None)
        self.read = []

    def translate(self, context, message):
        self.read.append(text := message.text)
        self.before[text]()
        calls = CALLS.get(text)
        return Translation(render(locate("any", text, parse(calls)))[1] if calls else "Say thanks")

    def hold(self, text):
        """Returns the event that lets it go on."""
        self.before[text] = (gate := threading.Event()).wait
        return gate


class Bot:
    """The real service and adapters, on a thread of this process."""

    def __init__(self, database, telegram, slack):
        self.telegram, self.slack, self.model = telegram, slack, Phrasebook()
        self.database, self.engine = database, open_database(database)
        self.accounts = SqlAccounts(self.engine)

    @contextmanager
    def running(self, *servers, listens=True, works=True, allowed=("ana", "ben"), **changes):
        servers = servers or (self.telegram,)
        given = {name: value for server in servers for name, value in server.settings.items()}
        given["telegram_allowed_users"] = [self.telegram.id_of(name) for name in allowed]
        settings = Settings(_env_file=None, database_url=self.database, **given | changes)
        sources = build_sources(settings, self.engine, demo=True)
        guide = build_guide(settings, sources, demo=True, catalog=None)
        agent = Agent(self.model, sources.chat, guide, self.accounts) if works else None
        loop, stop = asyncio.new_event_loop(), asyncio.Event()

        async def serve():
            service = Service(settings, self.engine, build_platforms(settings))
            await service.open()
            await service.run(stop, listens=listens, agent=agent)
            await service.close()

        thread = threading.Thread(target=loop.run_until_complete, args=[serve()], daemon=True)
        thread.start()
        try:
            yield lambda: loop.call_soon_threadsafe(stop.set)
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join(60)
            loop.close()

    def ask(self, user, text, words="", server=None, group=None):
        """Returns the reply once everything is at rest."""
        server = server or self.telegram
        seen = len(server.chats[group or user])
        server.say(user, text, group)
        self.rest()
        return server.wait(group or user, words, seen, seconds=0)

    def until(self, condition):
        for _ in range(3000):
            if found := condition():
                return found
            threading.Event().wait(0.01)
        raise TimeoutError

    def rest(self):
        self.until(lambda: not (self.telegram.unconfirmed or self.slack.unconfirmed or any(self.depths())))

    def depths(self):
        with reading(self.engine) as connection:
            return INBOX.depth(connection).rows, OUTBOX.depth(connection).rows

    def count(self, table):
        with reading(self.engine) as connection:
            return connection.scalar(select(func.count()).select_from(table))

    def account(self, user, server=None):
        server = server or self.telegram
        return self.accounts.load(f"{server.name}:{server.id_of(user)}")


def _bot(database):
    with TelegramServer() as telegram, SlackServer() as slack:
        yield (bot := Bot(database, telegram, slack))
        bot.engine.dispose()
        assert telegram.violations == slack.violations == []


@pytest.fixture
def bot(database):
    yield from _bot(database)


@pytest.fixture
def each_bot(each_database):
    yield from _bot(each_database)


@pytest.fixture
def shared_bot(postgresql):
    yield from _bot(postgresql)
