"""Opens the database, and brings its schema up to date."""

from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError

MIGRATIONS = Path(__file__).parent / "migrations"


class DatabaseError(Exception):
    """The database cannot be used. The message says why."""


def _tune_sqlite(connection: SqliteConnection, _: object) -> None:
    # The driver's own transactions leave out schema changes, so that a broken-off migration would stay half done.
    connection.isolation_level = None
    connection.executescript("PRAGMA busy_timeout=10000; PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON")


def _engine(address: str) -> Engine:
    url = make_url(address)
    engine = create_engine(url, hide_parameters=True)
    if url.get_backend_name() == "sqlite":
        if url.database and url.database != ":memory:" and not Path(url.database).exists():
            Path(url.database).parent.mkdir(parents=True, exist_ok=True)
            Path(url.database).touch(mode=0o600)
        event.listen(engine, "connect", _tune_sqlite)
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine


def _migrate(connection: Connection) -> None:
    known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
    versioned = inspect(connection).has_table("alembic_version")
    current = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if current and current not in known:
        raise DatabaseError("This database was written by a newer Farebird. Upgrade Farebird to open it.")
    if current != known[-1]:
        # Slow to import, and most starts have nothing to migrate.
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def open_database(address: str) -> Engine:
    try:
        engine = _engine(address)
        with engine.begin() as connection:
            _migrate(connection)
    except (SQLAlchemyError, OSError, ImportError) as error:
        raise DatabaseError(f"Could not open the database: {getattr(error, 'orig', error)}") from error
    return engine
