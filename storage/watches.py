"""Watches as their users change them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from agent.address import Address
from agent.travel.watch import Price, Watch
from agent.watching.timing import end_of, next_check, route_of
from storage.prices import add_prices
from storage.tables.accounts import WatchRow
from storage.tables.base import Json

AT_ONCE = datetime(2000, 1, 1, tzinfo=UTC)
WATCH = [WatchRow.__table__.c[name] for name in Watch.model_fields]
"""The columns that make a `Watch`."""
_READ = select(*WATCH).where(WatchRow.user_id == bindparam("user")).order_by(WatchRow.id)


def _chat(address: Address) -> str:
    return f"{address.platform}:{address.id}"


def read_watches(connection: Connection, user: str) -> tuple[Watch, ...]:
    rows = connection.execute(_READ, {"user": user})
    return tuple(Watch.model_validate(dict(row)) for row in rows.mappings())


def _columns(watch: Watch) -> Json:
    return {
        **dict.fromkeys(Watch.model_fields),
        **watch.model_dump(mode="json", exclude_defaults=True),
        "threshold": watch.threshold.model_dump(mode="json", exclude_defaults=True),
        "paused": watch.paused,
        "chat": watch.address and _chat(watch.address),
        "blocked": False,
        "route": route_of(watch.search),
        "due": next_check(watch.search, watch.start.seen) if watch.start else AT_ONCE,
        "lease": None,
    }


def write_watches(connection: Connection, user: str, before: Sequence[Watch], after: Sequence[Watch]) -> None:
    """A watch keeps what it has told its user for as long as its search and threshold stay the same."""
    earlier, theirs = {watch.id: watch for watch in before}, WatchRow.user_id == user
    if gone := earlier.keys() - {watch.id for watch in after}:
        connection.execute(delete(WatchRow).where(theirs, WatchRow.id.in_(gone)))
    for watch in after:
        if watch == (old := earlier.get(watch.id)):
            continue
        anew = not old or (old.search, old.threshold, old.start) != (watch.search, watch.threshold, watch.start)
        columns = _columns(watch) | ({"standing": None} if anew else {})
        if old:
            connection.execute(update(WatchRow).where(theirs, WatchRow.id == watch.id).values(columns))
        else:
            connection.execute(insert(WatchRow), {"user_id": user, **columns})
        if anew and (start := watch.start) and start.fare:
            add_prices(connection, [(start.trip, Price(start.seen, start.fare), end_of(watch.search))])


def interrupt_checks(connection: Connection, user: str) -> None:
    """Has those that are in progress done again."""
    checking = update(WatchRow).where(WatchRow.user_id == user, WatchRow.lease.is_not(None))
    connection.execute(checking.values(lease=None, due=AT_ONCE))


def pause_chat(connection: Connection, address: Address) -> int:
    """Pauses the watches whose alerts go to a chat that has shut the bot out, and returns how many."""
    running = update(WatchRow).where(WatchRow.chat == _chat(address), ~WatchRow.paused)
    return connection.execute(running.values(paused=True, blocked=True, lease=None)).rowcount


def pause_elsewhere(connection: Connection, user: str, address: Address) -> None:
    """Pauses a user's watches in all other chats, where only that user can resume them."""
    others = update(WatchRow).where(WatchRow.user_id == user, WatchRow.chat != _chat(address))
    connection.execute(others.values(paused=True, blocked=False, lease=None))


def resume_chat(connection: Connection, address: Address) -> int:
    """Undoes `pause_chat`. What the user paused stays paused."""
    blocked = update(WatchRow).where(WatchRow.chat == _chat(address), WatchRow.blocked)
    return connection.execute(blocked.values(paused=False, blocked=False, lease=None, due=AT_ONCE)).rowcount
