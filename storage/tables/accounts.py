"""Users, their watches, and the fares that watches have seen."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Json, Table


class UserRow(Table):
    __tablename__ = "users"

    id: Mapped[str] = mapped_column(primary_key=True)
    profile: Mapped[Json]
    conversation: Mapped[Json]


class WatchRow(Table):
    __tablename__ = "watches"
    __table_args__ = (Index("ix_watches_route", "route", "due"),)

    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    search: Mapped[Json]
    threshold: Mapped[Json]
    paused: Mapped[bool]
    address: Mapped[Json | None]
    zone: Mapped[str | None]
    start: Mapped[Json | None]
    chat: Mapped[str | None] = mapped_column(index=True)
    """The address without its thread."""
    blocked: Mapped[bool] = mapped_column(server_default=false())
    """Whether it is paused only because that chat shut the bot out."""
    route: Mapped[str] = mapped_column(server_default="")
    """Its first airports and day. Watches are claimed by it, so that one worker has all those that share a query."""
    due: Mapped[datetime] = mapped_column(index=True, server_default="2000-01-01 00:00:00.000000")
    """The next check, or during one the end of its lease."""
    lease: Mapped[str | None]
    """Names the check in progress. Any change by the user clears it, and that check's result is then dropped."""
    standing: Mapped[Json | None]
    """None until the first check after the threshold was set."""


class PriceRow(Table):
    """These belong to a trip and name no user."""

    __tablename__ = "prices"

    trip: Mapped[str] = mapped_column(primary_key=True)
    seen: Mapped[datetime] = mapped_column(primary_key=True)
    cents: Mapped[int] = mapped_column(BigInteger)
    currency: Mapped[str]
    expires: Mapped[datetime] = mapped_column(index=True)
