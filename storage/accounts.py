"""Each user's profile, watches and conversation."""

from sqlalchemy import Connection, Engine, bindparam, delete, insert, select, update

from agent.account import Account
from agent.travel.merging import merged
from agent.travel.search import Value
from agent.travel.watch import Price
from storage.database import lock, reading
from storage.prices import read_prices
from storage.tables.accounts import UserRow, WatchRow
from storage.tables.base import Json
from storage.watches import interrupt_checks, read_watches, write_watches

# Built once, as building a statement takes longer than SQLite takes to run it.
_READ = select(UserRow.profile, UserRow.conversation).where(UserRow.id == bindparam("user"))
_UPDATE = update(UserRow).where(UserRow.id == bindparam("user"))


def _json(value: Value) -> Json:
    return value.model_dump(mode="json", exclude_defaults=True)


class SqlAccounts:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def load(self, user: str) -> Account:
        with reading(self._engine) as connection:
            return read_account(connection, user)

    def save(self, user: str, before: Account, after: Account) -> None:
        with self._engine.begin() as connection:
            lock(connection, user)
            write_account(connection, user, before, after)

    def erase(self, user: str) -> None:
        with self._engine.begin() as connection:
            erase_account(connection, user)

    def prices(self, trip: str) -> list[Price]:
        with reading(self._engine) as connection:
            return read_prices(connection, trip)


def read_account(connection: Connection, user: str) -> Account:
    if not (row := connection.execute(_READ, {"user": user}).first()):
        return Account()
    return Account.model_validate({**row._asdict(), "watches": read_watches(connection, user)})


def _write_user(connection: Connection, user: str, **columns: Json) -> None:
    if not connection.execute(_UPDATE, {"user": user, **columns}).rowcount:
        connection.execute(insert(UserRow), {"id": user, "profile": {}, **columns})


def write_account(connection: Connection, user: str, before: Account, after: Account) -> None:
    """Stores what differs, as part of the caller's transaction."""
    if before == after:
        return
    profile = {"profile": _json(after.profile)} if after.profile != before.profile else {}
    _write_user(connection, user, conversation=_json(after.conversation), **profile)
    if profile:
        interrupt_checks(connection, user)
    write_watches(connection, user, before.watches, after.watches)


def erase_account(connection: Connection, user: str) -> None:
    """Everything that refers to the user's row goes with it."""
    connection.execute(delete(UserRow).where(UserRow.id == user))


def merge_accounts(connection: Connection, kept: str, absorbed: str) -> None:
    """Gives `kept` the other's watches and preferences. The caller erases what is left of the other."""
    ours, theirs = read_account(connection, kept), read_account(connection, absorbed)
    ours_last, theirs_last = (max([a.conversation.last_watch_id, *(w.id for w in a.watches)]) for a in (ours, theirs))
    known = {(watch.search, watch.threshold) for watch in ours.watches}
    moving = [watch for watch in theirs.watches if (watch.search, watch.threshold) not in known]
    # An old button names a watch by its id, and must never reach another's. So where both had ids, none is used again.
    renumbered = bool(ours_last and theirs_last)
    owned = [(kept, watch.id) for watch in ours.watches] * renumbered + [(absorbed, watch.id) for watch in moving]
    last = max(ours_last, theirs_last)
    conversation = ours.conversation.but(history=(), last_watch_id=last + len(owned) * renumbered)
    profile = merged(ours.profile, theirs.profile)
    _write_user(connection, kept, profile=_json(profile), conversation=_json(conversation))
    for fresh, (user, number) in enumerate(owned, last + 1):
        row = update(WatchRow).where(WatchRow.user_id == user, WatchRow.id == number)
        connection.execute(row.values(user_id=kept, id=fresh if renumbered else number))
    interrupt_checks(connection, kept)
