"""Puts the agent together from the settings."""

from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Engine

from adapters.models.files import ModelError, locate, prepare
from agent.agent import Agent
from agent.understanding.message import recognise
from agent.understanding.translator import Translator
from bot.guides import build_guide
from bot.settings import Settings
from bot.sources import Sources
from storage.accounts import SqlAccounts


def clock() -> datetime:
    return datetime.now().astimezone()


def model_file(settings: Settings) -> Path:
    return locate(settings.model) if settings.model else prepare(settings.cache_dir)


def _load_names() -> None:
    """Builds the tables of names now, and not during someone's first turn."""
    recognise("Boston to Denver on Delta")


def _local_translator(path: Path, threads: int, *, tuned: bool) -> Translator:
    from adapters.models.translators import FewShotTranslator, TunedTranslator

    _load_names()
    try:
        return (TunedTranslator if tuned else FewShotTranslator)(path, threads)
    except ValueError as error:
        raise ModelError(f"{path} is not a model that llama.cpp can load. Replace or delete it.") from error


def build_translator(settings: Settings, *, isolated: bool = False) -> Translator:
    """An `isolated` model has a process of its own."""
    if settings.model_url:
        from adapters.models.server import ServerTranslator

        return ServerTranslator(str(settings.model_url))
    make = partial(_local_translator, model_file(settings), settings.threads, tuned=not settings.model)
    if isolated:
        from adapters.models.isolated import IsolatedTranslator

        return IsolatedTranslator(make)
    return make()


def build_agent(settings: Settings, engine: Engine, sources: Sources, *, demo: bool, isolated: bool = False) -> Agent:
    guide = build_guide(settings, sources, demo=demo, catalog=settings.catalog)
    translator = build_translator(settings, isolated=isolated)
    _load_names()
    return Agent(translator, sources.chat, guide, SqlAccounts(engine))
