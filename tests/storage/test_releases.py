"""Databases as releases wrote them. A release that adds a migration adds its dump here, and none is ever edited."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from pydantic import TypeAdapter
from sqlalchemy import select

from adapters.chat.platform import Incoming
from adapters.http.standing import Standing as SourceStanding
from agent.account import Conversation
from agent.address import Address
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Start, Threshold
from agent.watching.rules import Standing
from storage.accounts import SqlAccounts
from storage.backup import copy_database
from storage.database import REVISIONS, open_database, reading
from storage.outbox import Part
from storage.scenes import read_scene
from storage.tables import Table
from tests.conftest import Chat

DUMPS = sorted(Path(__file__).with_name("releases").glob("*.sql"))
KINDS = {
    "users": {"profile": Profile, "conversation": Conversation},
    "watches": {"search": Search, "threshold": Threshold, "address": Address, "start": Start, "standing": Standing},
    "inbox": {"body": Incoming},
    "outbox": {"body": Part},
    "source_standings": {"standing": SourceStanding},
}


def restore(dump, path):
    """Returns each table's rows as that release left them."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
        connection.row_factory = sqlite3.Row
        names = {row["name"] for row in connection.execute("SELECT name FROM sqlite_master")} & {*Table.metadata.tables}
        return {name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")] for name in names}  # noqa: S608


def holds(now, then):
    """Whether all that was stored is still there. A later release may add to it."""
    match now, then:
        case dict(), dict():
            return all(key in now and holds(now[key], value) for key, value in then.items())
        case list(), list():
            return len(now) == len(then) and all(map(holds, now, then))
        case dict() | list(), str():
            return holds(now, json.loads(then))
        case datetime(), str():
            return now.replace(tzinfo=None) == datetime.fromisoformat(then)
    return now == then or (now, then) == (None, "null")


def as_read(table, row):
    codecs = {name: TypeAdapter(kind) for name, kind in KINDS.get(table, {}).items() if row[name] is not None}
    return {**row, **{name: c.dump_python(c.validate_python(row[name]), mode="json") for name, c in codecs.items()}}


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_database_opens_whole(dump, each_database, tmp_path):
    stored = restore(dump, tmp_path / "farebird.db")
    if each_database.startswith("postgresql"):
        copy_database(f"sqlite:///{tmp_path}/farebird.db", each_database)
    with reading(open_database(each_database)) as connection:
        for name, rows in stored.items():
            found = [as_read(name, row) for row in connection.execute(select(Table.metadata.tables[name])).mappings()]
            assert len(found) == len(rows)
            assert [row for row in rows if not any(holds(each, row) for each in found)] == []
        for scene in stored.get("scenes", ()):
            assert read_scene(connection, scene["user_id"], scene["id"]).calls


def test_the_latest_has_a_row_in_every_table(tmp_path):
    assert DUMPS[-1].stem == REVISIONS[-1]
    assert {name for name, rows in restore(DUMPS[-1], tmp_path / "latest.db").items() if rows} == {
        *Table.metadata.tables
    }


def test_conversations_from_the_first_release_go_on(database, tmp_path):
    restore(DUMPS[0], tmp_path / "farebird.db")
    chat = Chat(database)
    assert chat.say("may 4", "On may 4", user="ben")["watches"][0]["below"] == 150
    assert chat.say("undo", "Undo")["offers"]
    ana = SqlAccounts(open_database(database)).load("ana")
    assert (ana.profile.home, [watch.paused for watch in ana.watches]) == (("DEN",), [True, False])
