"""What the inbox and the outbox share: lanes that keep their order, and rows that are held under a lease."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update
from sqlalchemy.orm import aliased

from storage.tables.base import Json
from storage.tables.queues import InboxRow, OutboxRow, QueueRow

LEASE = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    holder: str
    lane: str
    body: Json
    placeholder: str | None
    tries: int
    """This one included."""
    created: datetime


class Depth(NamedTuple):
    rows: int
    oldest_seconds: float


class Queue:
    def __init__(self, table: type[QueueRow]) -> None:
        self.name: str = table.__tablename__
        self._table = table
        earlier = aliased(table)
        heads = (
            select(table.id)
            .where(
                or_(table.due.is_(None), table.due <= bindparam("now")),
                table.platform.in_(bindparam("platforms", expanding=True)),
                table.id.not_in(bindparam("in_hand", expanding=True)),
                # As a subquery for each row this stops at the limit. NOT EXISTS may be planned as a join of all rows.
                table.id == select(func.min(earlier.id)).where(earlier.lane == table.lane).scalar_subquery(),
            )
            .order_by(table.rank, table.id)
            .limit(bindparam("most"))
            .with_for_update(skip_locked=True)
            .cte()
            .prefix_with("MATERIALIZED")
        )
        # Built once, as building a statement takes longer than running it.
        self._claim = (
            update(table)
            .where(table.id.in_(select(heads.c.id)))
            .values(holder=bindparam("claimant"), due=bindparam("until"), tries=table.tries + 1)
            .returning(table.id, table.holder, table.lane, table.body, table.placeholder, table.tries, table.created)
        )
        self._finish = delete(table).where(table.id == bindparam("id"), table.holder == bindparam("holder"))

    def add(self, connection: Connection, **columns: object) -> None:
        connection.execute(insert(self._table), {"created": datetime.now(UTC), **columns})
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"NOTIFY {self.name}")

    def claim(
        self, connection: Connection, holder: str, platforms: Collection[str], most: int, in_hand: Collection[int] = ()
    ) -> list[Job]:
        """The first rows of lanes that nobody holds. Those `in_hand` are left even if their lease has run out."""
        if connection.dialect.name == "postgresql":
            # A queue is mostly empty when it is analysed, and the plan for that would read all of a sudden backlog.
            connection.exec_driver_sql("SET LOCAL enable_seqscan=off; SET LOCAL enable_sort=off; SET LOCAL jit=off")
        now = datetime.now(UTC)
        wanted = {"platforms": list(platforms), "most": most, "in_hand": list(in_hand)}
        rows = connection.execute(self._claim, {"claimant": holder, "now": now, "until": now + LEASE, **wanted})
        return sorted((Job(**row._asdict()) for row in rows), key=lambda job: job.id)

    def renew(self, connection: Connection, holder: str, ids: Collection[int]) -> None:
        table = self._table
        held = update(table).where(table.id.in_(ids), table.holder == holder)
        connection.execute(held.values(due=datetime.now(UTC) + LEASE))

    def amend(self, connection: Connection, job: Job, **columns: object) -> None:
        table = self._table
        connection.execute(update(table).where(table.id == job.id, table.holder == job.holder).values(**columns))

    def release(self, connection: Connection, job: Job, seconds: float = 0, **columns: object) -> None:
        """Puts a row back. Its lane waits with it."""
        self.amend(connection, job, holder=None, due=datetime.now(UTC) + timedelta(seconds=seconds), **columns)

    def finish(self, connection: Connection, job: Job) -> bool:
        """False where the row has passed to another holder, and the caller must then write nothing."""
        return bool(connection.execute(self._finish, {"id": job.id, "holder": job.holder}).rowcount)

    def take_over(self, connection: Connection) -> None:
        """Ends every lease, for a process that knows itself to be the only one."""
        connection.execute(update(self._table).where(self._table.holder.is_not(None)).values(holder=None, due=None))

    def has(self, connection: Connection, lane: str) -> bool:
        return bool(connection.scalar(select(exists().where(self._table.lane == lane))))

    def depth(self, connection: Connection) -> Depth:
        rows, oldest = connection.execute(select(func.count(), func.min(self._table.created))).one()
        return Depth(rows, (datetime.now(UTC) - oldest).total_seconds() if oldest else 0)


INBOX, OUTBOX = Queue(InboxRow), Queue(OutboxRow)
