"""Users and their watches."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Json, Table


class UserRow(Table):
    __tablename__ = "users"

    id: Mapped[str] = mapped_column(primary_key=True)
    profile: Mapped[Json]
    conversation: Mapped[Json]


class WatchRow(Table):
    __tablename__ = "watches"

    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    search: Mapped[Json]
    threshold: Mapped[Json]
    paused: Mapped[bool]
