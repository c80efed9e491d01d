"""The inbox and the outbox, which hold only what is still to do, and what is kept of messages afterwards."""

from datetime import datetime

from sqlalchemy import BigInteger, Index, Integer
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Json, Table


def _ordering(name: str) -> tuple[object, ...]:
    return (
        Index(f"ix_{name}_lane", "lane", "id"),
        Index(f"ix_{name}_rank", "rank", "id"),
        {"sqlite_autoincrement": True},
    )


class QueueRow(Table):
    __abstract__ = True

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    platform: Mapped[str]
    lane: Mapped[str]
    """The rows of one lane are taken one at a time, in order."""
    rank: Mapped[int] = mapped_column(default=0)
    """Lanes of a lower rank go first."""
    body: Mapped[Json]
    placeholder: Mapped[str | None]
    """The passing message that the reply is to replace."""
    created: Mapped[datetime]
    holder: Mapped[str | None]
    due: Mapped[datetime | None]
    """The end of the holder's lease, or of a wait before the next try."""
    tries: Mapped[int] = mapped_column(default=0)


class InboxRow(QueueRow):
    __tablename__ = "inbox"
    __table_args__ = _ordering("inbox")

    strikes: Mapped[int] = mapped_column(default=0)
    """The tries that were made with no other suspect running."""


class OutboxRow(QueueRow):
    __tablename__ = "outbox"
    __table_args__ = _ordering("outbox")

    user_id: Mapped[str] = mapped_column(index=True)


class ReceiptRow(Table):
    __tablename__ = "receipts"

    digest: Mapped[str] = mapped_column(primary_key=True)
    created: Mapped[datetime] = mapped_column(index=True)


class SceneRow(Table):
    __tablename__ = "scenes"

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(index=True)
    body: Mapped[Json]
    created: Mapped[datetime] = mapped_column(index=True)
