from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from agent.account import Account
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Watch
from storage.accounts import SqlAccounts
from storage.database import DatabaseError, open_database
from storage.tables import Table


def test_workers_that_start_together_build_the_tables_once(each_database):
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(open_database, [each_database] * 4))
    with engines[0].connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []
    for engine in engines:
        engine.dispose()


def test_only_its_owner_can_read_the_file(database, tmp_path):
    open_database(database)
    assert (tmp_path / "farebird.db").stat().st_mode & 0o077 == 0


def test_a_newer_database_is_refused(each_database):
    with open_database(each_database).begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DatabaseError, match="newer Farebird"):
        open_database(each_database)


def test_two_writers_keep_each_others_changes(each_database):
    accounts = SqlAccounts(open_database(each_database))
    user, empty = "'; DROP TABLE users; --", Account()
    changes = [empty.but(profile=Profile(home=("DEN",))), empty.but(watches=(Watch(id=1, search=Search()),))]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda after: accounts.save(user, empty, after), changes))
    assert accounts.load(user) == Account(profile=changes[0].profile, watches=changes[1].watches)
