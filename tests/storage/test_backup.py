import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from sqlalchemy import func, insert, inspect, select, text

from storage.backup import back_up, copy_database
from storage.database import DatabaseError, engine_for, migrate, open_database, parse_address, reading, revision_of
from storage.queue import INBOX
from storage.tables import Table
from storage.tables.accounts import UserRow
from storage.tables.queues import InboxRow
from tests.storage.test_releases import DUMPS, restore


def contents(address):
    with reading(open_database(address)) as connection:
        return {
            name: sorted(connection.execute(select(table)).all(), key=repr)
            for name, table in Table.metadata.tables.items()
        }


@pytest.fixture
def full(tmp_path):
    restore(DUMPS[-1], tmp_path / "full.db")
    return f"sqlite:///{tmp_path}/full.db"


def test_a_copy_and_its_backup_hold_every_row(full, each_database, tmp_path):
    counts = copy_database(full, each_database)
    (folder := tmp_path / "100% safe?").mkdir()
    back_up(each_database, backup := folder / "backup.db")
    assert (list(folder.iterdir()), backup.stat().st_mode & 0o077) == ([backup], 0)
    assert contents(f"sqlite:///{backup.rename(tmp_path / 'backup.db')}") == contents(each_database) == contents(full)
    assert counts == {name: len(rows) for name, rows in contents(full).items()}


def test_a_new_message_queues_behind_those_that_were_copied(full, each_database):
    copy_database(full, each_database)
    with open_database(each_database).begin() as connection:
        INBOX.add(connection, platform="slack", lane="new", body={})
        assert connection.scalar(select(InboxRow.lane).order_by(InboxRow.id.desc())) == "new"


def test_a_backup_under_writes_is_of_one_moment(each_database, tmp_path):
    engine, begun, done = open_database(each_database), threading.Event(), threading.Event()

    def write_pairs():
        for number in count():
            with engine.begin() as connection:
                connection.execute(insert(UserRow), {"id": str(number), "profile": {}, "conversation": {}})
                INBOX.add(connection, platform="slack", lane=str(number), body={})
            begun.set()
            if done.wait(0.001):
                return

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write_pairs)
        try:
            begun.wait(60)
            back_up(each_database, tmp_path / "backup.db")
        finally:
            done.set()
        writing.result()
    rows = contents(f"sqlite:///{tmp_path}/backup.db")
    assert len(rows["users"]) == len(rows["inbox"]) > 0


def test_a_backup_before_an_upgrade_migrates_nothing(each_database, tmp_path):
    with engine_for(parse_address(each_database)) as engine, engine.begin() as connection:
        migrate(connection, "0001")
        connection.execute(insert(UserRow), {"id": "ana", "profile": {}, "conversation": {}})
    back_up(each_database, tmp_path / "backup.db")
    for address in (each_database, f"sqlite:///{tmp_path}/backup.db"):
        with engine_for(parse_address(address)) as engine, reading(engine) as connection:
            assert (revision_of(connection), connection.scalar(select(func.count(UserRow.id)))) == ("0001", 1)


def test_a_target_with_data_is_left_alone(full, each_database):
    with open_database(each_database).begin() as connection:
        connection.execute(insert(UserRow), {"id": "someone", "profile": {}, "conversation": {}})
    before = contents(each_database)
    with pytest.raises(DatabaseError, match="already has data, in users"):
        copy_database(full, each_database)
    assert contents(each_database) == before


def test_a_copy_that_fails_leaves_nothing(full, postgresql):
    with open_database(full).begin() as connection:
        connection.execute(insert(UserRow), {"id": "nul\0", "profile": {}, "conversation": {}})
    with pytest.raises(DatabaseError, match="Could not copy"):
        copy_database(full, postgresql)
    with engine_for(parse_address(postgresql)) as engine:
        assert inspect(engine).get_table_names() == []


def test_a_newer_database_is_not_copied(each_database, tmp_path):
    with open_database(each_database).begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DatabaseError, match="newer Farebird"):
        copy_database(each_database, f"sqlite:///{tmp_path}/other.db")


@pytest.mark.parametrize("target", ["sqlite://", "mysql://127.0.0.1/farebird", "postgresql://127.0.0.1:port/farebird"])
def test_a_target_that_could_keep_nothing_is_refused(full, target):
    with pytest.raises(DatabaseError):
        copy_database(full, target)


def test_a_backup_overwrites_nothing_and_invents_nothing(full, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for source, target, why in [
        (full, "notes", "exists"),
        (full, "nowhere/backup.db", "Could not back up"),
        (f"sqlite:///{tmp_path}/missing.db", "backup.db", "no database at"),
        (f"sqlite:///{tmp_path}/notes", "backup.db", "not a database"),
    ]:
        with pytest.raises(DatabaseError, match=why):
            back_up(source, tmp_path / target)
    assert ({path.name for path in tmp_path.iterdir()}, (tmp_path / "notes").read_text()) == (
        {"full.db", "notes"},
        "mine",
    )


def test_the_commands_restore_a_backup_and_refuse_to_do_it_twice(full, each_database, tmp_path):
    def farebird(*arguments):
        return subprocess.run([sys.executable, "-m", "bot", "db", *arguments], cwd=tmp_path, capture_output=True)

    assert farebird("backup", "backup.db", "--database", full).returncode == 0
    first, again = (farebird("copy", each_database, "--database", "sqlite:///backup.db") for _ in range(2))
    assert (first.returncode, again.returncode, again.stderr[:27]) == (0, 1, b"The target already has data")
    assert contents(each_database) == contents(full)
