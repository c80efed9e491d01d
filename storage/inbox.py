"""Messages that were confirmed to their platform and are not yet answered, and receipts that tell a redelivery."""

from datetime import UTC, datetime
from hashlib import sha256

from sqlalchemy import Connection, bindparam, func, insert, select, update

from storage.database import lock
from storage.queue import Job
from storage.tables.queues import InboxRow, ReceiptRow

_RECEIPT = select(ReceiptRow.digest).where(ReceiptRow.digest == bindparam("digest"))
_WAITING = select(func.count()).where(InboxRow.lane == bindparam("person"))


def is_new(connection: Connection, platform: str, key: str) -> bool:
    """Takes a receipt, which says nothing of the sender and so can outlive their account."""
    digest = sha256(f"{platform}:{key}".encode()).hexdigest()[:32]
    lock(connection, digest)
    if connection.scalar(_RECEIPT, {"digest": digest}):
        return False
    connection.execute(insert(ReceiptRow), {"digest": digest, "created": datetime.now(UTC)})
    return True


def waiting(connection: Connection, person: str) -> int:
    return connection.execute(_WAITING, {"person": person}).scalar_one()


def strike(connection: Connection, job: Job, by: int = 1) -> int:
    held = update(InboxRow).where(InboxRow.id == job.id, InboxRow.holder == job.holder)
    return connection.scalar(held.values(strikes=InboxRow.strikes + by).returning(InboxRow.strikes)) or 0
