"""`farebird doctor`: tries each thing that the bot depends on, and says how to mend what fails."""

import asyncio
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Literal

from dotenv import dotenv_values
from sqlalchemy import Engine, make_url

from adapters.chat.platform import SetupError
from adapters.guides.catalog import CatalogError, CatalogGuide
from adapters.models.files import ModelError, model_name
from adapters.models.isolated import ModelCrashedError
from adapters.models.server import ServerTranslator
from agent.travel.fares import FareQuery, FareSource, FaresUnavailableError
from agent.travel.search import Party
from agent.understanding.message import recognise
from agent.understanding.prompt import Context
from agent.understanding.translator import ModelUnavailableError, TooLongError
from bot.init import FILE
from bot.logs import Redactor
from bot.serving.platforms import check_tokens, wanted_platforms
from bot.settings import Settings
from bot.sources import SourceError, build_sources
from bot.wiring import build_translator, clock
from storage.database import OUTAGES, DatabaseError, open_database, reading
from storage.queue import INBOX

STALLED_SECONDS = 300
MEND_DATABASE = (
    "FAREBIRD_DATABASE_URL must be sqlite:////path/to/file in a folder that you can write to, "
    "or postgresql://user:password@host/name of a database that exists on a running server."
)
MEND_SERVER = 'Start it with this release\'s model: llama-server --model "$(farebird model prepare)"'

Verdict = Literal["ok", "note", "FAIL"]
Result = tuple[Verdict, str]


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    verdict: Verdict
    words: str


def _variables() -> Iterator[Result]:
    known = [f"FAREBIRD_{name.upper()}" for name in Settings.model_fields]
    given = {name.upper() for name in (*os.environ, *dotenv_values(FILE))}
    yield "ok", f"read from the environment{f' and {FILE.resolve()}' * FILE.is_file()}"
    for name in sorted(given.difference(known)):
        if name.startswith("FAREBIRD_"):
            nearest = get_close_matches(name, known, 1, 0.8)
            yield "note", f"{name} is not a setting. " + (f"Did you mean {nearest[0]}?" if nearest else "Remove it.")
    if FILE.is_file() and FILE.stat().st_mode & 0o077:
        yield "note", f"Others can read {FILE}. Run: chmod 600 {FILE}"


def _database(address: str, engine: Engine) -> Iterator[Result]:
    yield "ok", make_url(address).set(query={}).render_as_string()
    with reading(engine) as connection:
        waiting = INBOX.depth(connection)
    if waiting.oldest_seconds > STALLED_SECONDS:
        minutes = int(waiting.oldest_seconds // 60)
        yield "note", f"A message has waited {minutes} minutes. Is a `farebird serve` running as a worker?"


def _model(settings: Settings) -> Iterator[Result]:
    try:
        translator = build_translator(settings, isolated=True)
        if isinstance(translator, ServerTranslator) and (served := translator.model_file()) != model_name():
            yield "FAIL", f"llama-server has {served}, and this release needs {model_name()}. {MEND_SERVER}"
            return
        translator.translate(Context(), recognise("Boston to Denver tomorrow"))
    except ModelUnavailableError as error:
        yield "FAIL", f"{error}. {MEND_SERVER}"
    except (ModelCrashedError, TooLongError) as error:
        why = str(error) or "its context is too short for a message"
        yield "FAIL", f"The model does not run: {why}. Delete its file, and reinstall Farebird on this machine."
    else:
        where = "on llama-server" if settings.model_url else "here"
        yield "ok", f"{Path(settings.model or model_name()).name} translated a message {where}"


def _tokens(platform: str, settings: Settings) -> Iterator[Result]:
    yield "ok", f"the bot is @{asyncio.run(check_tokens(platform, settings))}"


def _search(source: FareSource) -> Iterator[Result]:
    now, name = clock(), source.name.upper()
    query = FareQuery(("JFK",), ("LHR",), now.date() + timedelta(30), None, Party(), "economy", "USD")
    try:
        found = len(source.fares(query, now).offers)
        problem = "It found no flight from JFK to LHR"
    except FaresUnavailableError as error:
        found, problem = 0, str(error)
    if found:
        yield "ok", f"{found} flights from JFK to LHR on {query.day}"
    else:
        settings = [f"FAREBIRD_{name}_{each}" for each in ["KEY"] * (name != "GOOGLE") + ["URL", "BUDGET"]]
        yield "FAIL", f"{problem}. Check the network, {', '.join(settings)}; or choose others with FAREBIRD_FARES."


def _catalog(folder: Path) -> Iterator[Result]:
    CatalogGuide(folder.expanduser())
    yield "ok", f"read {folder}"


def _checked(subject: str, check: Callable[[], Iterator[Result]]) -> Iterator[Finding]:
    try:
        yield from (Finding(subject, *result) for result in check())
    except (CatalogError, ModelError, SetupError) as error:
        yield Finding(subject, "FAIL", str(error))
    except OUTAGES as error:
        yield Finding(subject, "FAIL", f"{getattr(error, 'orig', error)}. Check the database and its disk.")


def examine(settings: Settings, *, demo: bool) -> Iterator[Finding]:
    yield from _checked("settings", _variables)
    try:
        engine = open_database(settings.database_url)
    except DatabaseError as error:
        yield Finding("database", "FAIL", f"{error}\n{MEND_DATABASE}" if error.__cause__ else str(error))
        # The sources keep their budgets in a database, and are worth trying all the same.
        engine = open_database("sqlite://")
    else:
        yield from _checked("database", partial(_database, settings.database_url, engine))
    yield from _checked("model", partial(_model, settings))
    if not (platforms := wanted_platforms(settings)):
        yield Finding("chats", "note", "No token is set, and `farebird serve` needs one. Run `farebird init`.")
    for platform in platforms:
        yield from _checked(platform, partial(_tokens, platform, settings))
    try:
        sources = build_sources(settings, engine, demo=demo)
    except SourceError as error:
        yield Finding("fares", "FAIL", str(error))
    else:
        for source in sources.each:
            yield from _checked(source.name, partial(_search, source))
    if settings.catalog:
        yield from _checked("catalog", partial(_catalog, settings.catalog))
    engine.dispose()


def run(settings: Settings, *, demo: bool) -> bool:
    """Prints each finding as it is made, and says whether nothing failed."""
    redact, is_well = Redactor(settings), True
    for finding in examine(settings, demo=demo):
        words = redact(finding.words).replace("\n", "\n" + " " * 16)
        print(f"{finding.verdict:<6}{finding.subject:<10}{words}", flush=True)
        is_well &= finding.verdict != "FAIL"
    return is_well
