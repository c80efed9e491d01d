"""Opens the database, and brings its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, inspect, make_url, select, text

MIGRATIONS = Path(__file__).parent / "migrations"
REVISIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""What a restart, a full disk or a held lock raises. The same statement may work later."""

# A server that has vanished is noticed in half a minute, and not after the system's two hours.
_POSTGRESQL = {"connect_timeout": "5", "keepalives_idle": "10", "keepalives_interval": "5", "tcp_user_timeout": "30000"}


class DatabaseError(Exception):
    """The database cannot be used. The message says why."""


def reading(engine: Engine) -> Connection:
    """For `with`, where nothing is written. On SQLite any other connection takes the one write lock."""
    return engine.connect().execution_options(only_reads=True)


def lock(connection: Connection, name: str) -> None:
    """Holds a name until the transaction ends. A writer on SQLite holds them all already."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and then writes would otherwise fail at once if another had written in between.
    connection.exec_driver_sql("BEGIN" if connection.get_execution_options().get("only_reads") else "BEGIN IMMEDIATE")


def _tune_sqlite(connection: SqliteConnection, _: object) -> None:
    # The driver's own transactions leave out schema changes, so that a broken-off migration would stay half done.
    connection.isolation_level = None
    connection.executescript(
        "PRAGMA busy_timeout=10000; PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
    )


def parse_address(address: str) -> URL:
    """Its error quotes nothing, as any part of a misread address may be the password."""
    with suppress(exc.ArgumentError, ValueError):
        if "@" not in ((url := make_url(address)).host or ""):
            return url
    raise DatabaseError(
        "Could not open the database: its address must be like sqlite:////path/to/file or "
        "postgresql://user:password@host/name, with %40 for an @ in the password."
    )


def _engine(url: URL) -> Engine:
    if url.get_backend_name() in ("postgresql", "postgres"):
        url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL, **url.query})
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, pool_size=10, max_overflow=5)
    engine = create_engine(url, hide_parameters=True)
    if url.get_backend_name() == "sqlite":
        if url.database and url.database != ":memory:" and not Path(url.database).exists():
            Path(url.database).parent.mkdir(parents=True, exist_ok=True)
            Path(url.database).touch(mode=0o600)
        event.listen(engine, "connect", _tune_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


@contextmanager
def engine_for(url: URL) -> Iterator[Engine]:
    """For the database as it is, with no migration."""
    engine = _engine(url)
    try:
        yield engine
    finally:
        engine.dispose()


def revision_of(connection: Connection) -> str | None:
    """None for a new database. Raises DatabaseError for one that is newer than this release."""
    versioned = inspect(connection).has_table("alembic_version")
    current: str | None = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if current and current not in REVISIONS:
        raise DatabaseError("This database was written by a newer Farebird. Upgrade Farebird to open it.")
    return current


def migrate(connection: Connection, revision: str = REVISIONS[-1]) -> None:
    lock(connection, "migrations")
    if revision_of(connection) != revision:
        # Slow to import, and most starts have nothing to migrate.
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)


def open_database(address: str) -> Engine:
    try:
        engine = _engine(parse_address(address))
        with engine.begin() as connection:
            migrate(connection)
    except (exc.SQLAlchemyError, OSError, ImportError) as error:
        raise DatabaseError(f"Could not open the database: {getattr(error, 'orig', error)}") from error
    return engine
