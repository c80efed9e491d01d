"""Deletes what has outlived its use."""

from datetime import datetime, timedelta

from sqlalchemy import Engine, delete, select

from storage.tables.people import CodeRow
from storage.tables.queues import OutboxRow, ReceiptRow, SceneRow

RECEIPTS = timedelta(days=3)
"""Both platforms give up redelivering after one day."""
UNSENT = timedelta(days=3)
SCENES = timedelta(days=30)
BATCH = 500


def prune(engine: Engine, now: datetime) -> None:
    """In short transactions, so that no message waits long for SQLite's write lock."""
    for key, is_old in (
        (ReceiptRow.digest, ReceiptRow.created < now - RECEIPTS),
        (OutboxRow.id, OutboxRow.created < now - UNSENT),
        (SceneRow.id, SceneRow.created < now - SCENES),
        (CodeRow.digest, CodeRow.expires < now),
    ):
        batch, deleted = delete(key.class_).where(key.in_(select(key).where(is_old).limit(BATCH))), BATCH
        while deleted == BATCH:
            with engine.begin() as connection:
                deleted = connection.execute(batch).rowcount
