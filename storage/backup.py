"""Takes a database as it stands at one moment, while it is in use, and changes nothing in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, exc

from storage.copy import copy_rows
from storage.database import DatabaseError, engine_for, migrate, parse_address, revision_of


@contextmanager
def _failing_as(doing: str) -> Iterator[None]:
    try:
        yield
    except (exc.SQLAlchemyError, sqlite3.Error, OSError, ImportError) as error:
        raise DatabaseError(f"Could not {doing}: {getattr(error, 'orig', error)}") from error


def _file_address(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def _snapshot(source: URL, path: Path) -> None:
    path.touch(0o600)
    if source.get_backend_name() == "sqlite":
        if not (file := Path(source.database or "")).is_file():
            raise DatabaseError(f"There is no database at {file}. Check FAREBIRD_DATABASE_URL.")
        with closing(sqlite3.connect(file, timeout=10)) as original, closing(sqlite3.connect(path)) as copy:
            original.backup(copy)
        return
    with engine_for(source) as server, engine_for(_file_address(path)) as file_engine:
        one_moment = server.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        with one_moment.begin() as reading, file_engine.begin() as writing:
            if not (revision := revision_of(reading)):
                raise DatabaseError("Farebird has never used this database. Check FAREBIRD_DATABASE_URL.")
            migrate(writing, revision)
            copy_rows(reading, writing)


def back_up(address: str, target: Path) -> None:
    """Either kind of database becomes one SQLite file, which appears whole or not at all."""
    if os.path.lexists(target):
        raise DatabaseError(f"{target} exists. Name a new file for the backup.")
    with _failing_as(f"back up to {target}"), TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
        _snapshot(parse_address(address), partial := Path(folder) / "farebird.db")
        with closing(sqlite3.connect(partial)) as connection:
            # So that it can be read where nothing may be written beside it.
            connection.execute("PRAGMA journal_mode=DELETE")
        partial.rename(target)


def copy_database(source: str, target: str) -> dict[str, int]:
    """All or nothing. An older source is brought up to date on the way, and itself stays as it is."""
    if (url := parse_address(target)).get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise DatabaseError("A copy in memory would be gone at once. Name a file, as in sqlite:////path/to/file.")
    with _failing_as("copy the database"), TemporaryDirectory() as folder:
        _snapshot(parse_address(source), path := Path(folder) / "farebird.db")
        with engine_for(_file_address(path)) as snapshot, snapshot.begin() as reading:
            migrate(reading)
            with engine_for(url) as engine, engine.begin() as writing:
                migrate(writing)
                return copy_rows(reading, writing)
