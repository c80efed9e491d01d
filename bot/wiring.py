"""Puts the agent together from the settings."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Engine

from adapters.models.files import locate, prepare
from agent.agent import Agent
from agent.understanding.translator import Translator
from bot.guides import build_guide
from bot.local_model import load_names, local_translator
from bot.settings import Settings
from bot.sources import Sources
from storage.accounts import SqlAccounts


def clock() -> datetime:
    return datetime.now().astimezone()


def model_file(settings: Settings) -> Path:
    return locate(settings.model) if settings.model else prepare(settings.cache_dir)


def build_translator(settings: Settings, *, isolated: bool = False) -> Translator:
    """An `isolated` model has a process of its own."""
    if settings.model_url:
        from adapters.models.server import ServerTranslator

        return ServerTranslator(str(settings.model_url))
    make = partial(local_translator, model_file(settings), settings.threads, tuned=not settings.model)
    if isolated:
        from adapters.models.isolated import IsolatedTranslator

        return IsolatedTranslator(make)
    return make()


def build_agent(settings: Settings, engine: Engine, sources: Sources, *, demo: bool, isolated: bool = False) -> Agent:
    guide = build_guide(settings, sources, demo=demo, catalog=settings.catalog)
    with ThreadPoolExecutor() as pool:
        # While the model's process starts, this one would only wait.
        if isolated:
            pool.submit(load_names)
        translator = build_translator(settings, isolated=isolated)
    load_names()
    return Agent(translator, sources.chat, guide, SqlAccounts(engine))
