"""The `farebird` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

app = typer.Typer(
    help="A travel agent that finds real flights in a conversation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
model = typer.Typer(help="The language model.", no_args_is_help=True)
app.add_typer(model, name="model")


@contextmanager
def _starting() -> Iterator[None]:
    """Turns what can go wrong at the start into one line each."""
    # Modules and tables live as long as the process, so the collector would only walk them again and again.
    gc.disable()
    from pydantic import ValidationError

    from adapters.models.files import ModelError
    from storage.database import DatabaseError

    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    try:
        yield
    except ValidationError as error:
        sys.exit(
            "\n".join(f"FAREBIRD_{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        )
    except (DatabaseError, ModelError) as error:
        sys.exit(str(error))
    gc.freeze()
    gc.enable()


@app.command()
def chat(
    demo: Annotated[bool, typer.Option("--demo", help="Use invented, offline fares.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Read and write one JSON object a line.")] = False,
    database: Annotated[str | None, typer.Option(metavar="URL", help="In place of FAREBIRD_DATABASE_URL.")] = None,
    user: Annotated[str, typer.Option(help="Whose profile and conversation to use in the terminal.")] = "me",
) -> None:
    """Talk to Farebird."""
    with _starting():
        from bot.settings import Settings
        from bot.wiring import build_agent, clock

        agent = build_agent(Settings(database_url=database) if database else Settings(), demo=demo)
    if json:
        from adapters.chat.json_lines import serve

        serve(agent, sys.stdin.buffer, sys.stdout, clock)
    else:
        from adapters.chat import terminal

        terminal.chat(agent, user, clock)


@model.command()
def prepare() -> None:
    """Download and build the model unless it is cached, and print its path."""
    with _starting():
        from bot.settings import Settings
        from bot.wiring import model_file

        typer.echo(model_file(Settings()))
