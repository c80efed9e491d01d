"""Each user's profile, watches and conversation."""

from sqlalchemy import Connection, Engine, delete, select
from sqlalchemy.orm import Session

from agent.account import Account
from agent.travel.search import Value
from storage.tables.accounts import UserRow, WatchRow
from storage.tables.base import Json


def _json(value: Value) -> Json:
    return value.model_dump(mode="json", exclude_defaults=True)


class SqlAccounts:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def load(self, user: str) -> Account:
        with Session(self._engine) as session:
            if not (row := session.get(UserRow, user)):
                return Account()
            watches = session.execute(select(WatchRow.__table__).where(WatchRow.user_id == user).order_by(WatchRow.id))
            stored = {
                "profile": row.profile,
                "conversation": row.conversation,
                "watches": list(map(dict, watches.mappings())),
            }
            return Account.model_validate(stored)

    def save(self, user: str, before: Account, after: Account) -> None:
        with self._engine.begin() as connection:
            write_account(connection, user, before, after)

    def erase(self, user: str) -> None:
        with self._engine.begin() as connection:
            erase_account(connection, user)


def write_account(connection: Connection, user: str, before: Account, after: Account) -> None:
    """Stores what differs, as part of the caller's transaction."""
    if before == after:
        return
    with Session(connection) as session:
        row = session.get(UserRow, user) or UserRow(id=user, profile={})
        row.conversation = _json(after.conversation)
        if after.profile != before.profile:
            row.profile = _json(after.profile)
        session.add(row)
        session.flush()
        if gone := [watch.id for watch in before.watches if watch not in after.watches]:
            session.execute(delete(WatchRow).where(WatchRow.user_id == user, WatchRow.id.in_(gone)))
        session.add_all(
            WatchRow(
                user_id=user, id=new.id, search=_json(new.search), threshold=_json(new.threshold), paused=new.paused
            )
            for new in after.watches
            if new not in before.watches
        )
        session.flush()


def erase_account(connection: Connection, user: str) -> None:
    """Everything that refers to the user's row goes with it."""
    connection.execute(delete(UserRow).where(UserRow.id == user))
