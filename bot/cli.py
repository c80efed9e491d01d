"""The `farebird` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.settings import Settings

app = typer.Typer(
    help="A travel agent that finds real flights in a conversation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
model = typer.Typer(help="The language model.", no_args_is_help=True)
watches = typer.Typer(help="Fare watches.", no_args_is_help=True)
db = typer.Typer(help="The database.", no_args_is_help=True)
app.add_typer(db, name="db")
app.add_typer(model, name="model")
app.add_typer(watches, name="watches")

Demo = Annotated[bool, typer.Option("--demo", help="Use invented, offline fares and places.")]
Database = Annotated[str | None, typer.Option(metavar="URL", help="In place of FAREBIRD_DATABASE_URL.")]
Catalog = Annotated[Path | None, typer.Option(metavar="DIR", help="Plan trips from a folder of CSV tables.")]


class Role(StrEnum):
    gateway = "gateway"
    worker = "worker"
    scheduler = "scheduler"


@contextmanager
def _settings(**options: object) -> Iterator["Settings"]:
    """Reads the settings under the options given, and turns what a user can mend into one line each."""
    from pydantic import ValidationError

    from adapters.guides.catalog.errors import CatalogError
    from adapters.models.files import ModelError
    from bot.settings import Settings
    from bot.sources import SourceError
    from storage.database import DatabaseError

    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    try:
        yield Settings().model_copy(update={name: value for name, value in options.items() if value})
    except ValidationError as error:
        sys.exit(
            "\n".join(f"FAREBIRD_{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        )
    except (CatalogError, DatabaseError, ModelError, SourceError) as error:
        sys.exit(str(error))


@contextmanager
def _starting(**options: object) -> Iterator["Settings"]:
    # Modules and tables live as long as the process, so the collector would only walk them again and again.
    gc.disable()
    with _settings(**options) as settings:
        yield settings
    gc.freeze()
    # A search makes thousands of offers that outlive it and few cycles, so collecting every 700 objects finds nothing.
    gc.set_threshold(50_000, 20, 20)
    gc.enable()


@app.command()
def init() -> None:
    """Get the chat tokens, check them and write .env."""
    with _settings():
        from bot.init import run

        run()


@app.command()
def serve(
    demo: Demo = False,
    database: Database = None,
    catalog: Catalog = None,
    role: Annotated[list[Role] | None, typer.Option(help="Run only this part; may be repeated.")] = None,
) -> None:
    """Run the bot on each platform that has tokens."""
    with _starting(database_url=database, catalog=catalog) as settings:
        from bot.serve import run
    run(settings, demo=demo, roles=[each.value for each in role or ()])


@app.command()
def chat(
    demo: Demo = False,
    json: Annotated[bool, typer.Option("--json", help="Read and write one JSON object a line.")] = False,
    database: Database = None,
    catalog: Catalog = None,
    user: Annotated[str, typer.Option(help="Whose profile and conversation to use in the terminal.")] = "me",
) -> None:
    """Talk to Farebird."""
    with _starting(database_url=database, catalog=catalog) as settings:
        from bot.sources import build_sources
        from bot.wiring import build_agent, clock
        from storage.database import open_database

        engine = open_database(settings.database_url)
        sources = build_sources(settings, engine, demo=demo)
        agent = build_agent(settings, engine, sources, demo=demo)
    if json:
        from adapters.chat.json_lines import JsonLines
        from adapters.voice.transcriber import Transcriber
        from bot.ticks import Ticker

        ticker = Ticker(engine, sources.watches)
        transcriber = Transcriber(settings.whisper_model, settings.cache_dir, settings.threads)
        protocol = JsonLines(agent, clock, lambda at: ticker.run(lambda: at, "local"), transcriber.transcribe)
        protocol.serve(sys.stdin.buffer, sys.stdout)
    else:
        from adapters.chat import terminal

        terminal.chat(agent, user, clock)


@app.command()
def doctor(demo: Demo = False, database: Database = None, catalog: Catalog = None) -> None:
    """Check the settings, database, model, tokens and sources, and say how to mend what fails."""
    with _starting(database_url=database, catalog=catalog) as settings:
        from bot.doctor import run
    if not run(settings, demo=demo):
        raise typer.Exit(1)


@db.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")], database: Database = None) -> None:
    """Write the database, SQLite or PostgreSQL, to one SQLite file. The bot may be running."""
    with _settings(database_url=database) as settings:
        from storage.backup import back_up

        back_up(settings.database_url, file)
    typer.echo(f"Backed up to {file}, which only you can read.")


@db.command()
def copy(
    target: Annotated[str, typer.Argument(help="The address of an empty database, such as postgresql://host/name.")],
    database: Database = None,
) -> None:
    """Copy everything to another database, to move to PostgreSQL or to restore a backup. Stop the bot first."""
    with _settings(database_url=database) as settings:
        from storage.backup import copy_database

        counts = copy_database(settings.database_url, target)
    typer.echo("\n".join(f"{rows:>9,}  {table}" for table, rows in counts.items()))
    typer.echo("Copied. Set FAREBIRD_DATABASE_URL to the new database, and start the bot again.")


@watches.command("run")
def run_watches(demo: Demo = False, database: Database = None) -> None:
    """Check the watches that are due, once. Prints the alerts of those made outside Slack and Telegram."""
    with _starting(database_url=database) as settings:
        from bot.sources import build_sources
        from bot.ticks import Ticker
        from bot.wiring import clock
        from storage.database import open_database

        engine = open_database(settings.database_url)
        sources = build_sources(settings, engine, demo=demo)
    for alert in Ticker(engine, sources.watches).run(clock, "all"):
        if not alert.watch.address:
            typer.echo(f"For {alert.user}: {alert.reply.text}\n")
    sources.prune(clock())


@model.command()
def prepare(voice: Annotated[bool, typer.Option("--voice", help="Also the one for voice notes.")] = False) -> None:
    """Download and build the model unless it is cached, and print its path."""
    with _starting() as settings:
        from bot.wiring import model_file

        typer.echo(model_file(settings))
    if voice:
        from adapters.voice.errors import VoiceError
        from adapters.voice.transcriber import Transcriber

        try:
            Transcriber(settings.whisper_model, settings.cache_dir, settings.threads).warm()
        except VoiceError as error:
            sys.exit(f"Could not prepare the model for voice notes. Users would be told: {error}")
