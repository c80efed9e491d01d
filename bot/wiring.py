"""Puts the agent together from the settings."""

from datetime import datetime
from pathlib import Path

from adapters.fares.cached import CachedFares
from adapters.models.files import ModelError, locate, prepare
from agent.agent import Agent
from agent.travel.fares import FareSource
from agent.understanding.message import recognise
from agent.understanding.translator import Translator
from bot.settings import Settings
from storage.accounts import SqlAccounts
from storage.database import open_database


def clock() -> datetime:
    return datetime.now().astimezone()


def model_file(settings: Settings) -> Path:
    return locate(settings.model) if settings.model else prepare(settings.cache_dir)


def _translator(settings: Settings, path: Path) -> Translator:
    from adapters.models.translators import FewShotTranslator, TunedTranslator

    try:
        return (FewShotTranslator if settings.model else TunedTranslator)(path, settings.threads)
    except ValueError as error:
        raise ModelError(f"{path} is not a model that llama.cpp can load. Replace or delete it.") from error


def _source(settings: Settings, demo: bool) -> FareSource:
    if demo:
        from adapters.fares.demo import DemoFares

        return DemoFares()
    from adapters.fares.google import GoogleFares

    return GoogleFares(str(settings.google_url).rstrip("/"))


def build_agent(settings: Settings, *, demo: bool) -> Agent:
    accounts = SqlAccounts(open_database(settings.database_url))
    translator = _translator(settings, model_file(settings))
    recognise("Boston to Denver on Delta")  # Builds the tables of names now, and not during someone's first turn.
    return Agent(translator, CachedFares(_source(settings, demo)), accounts)
