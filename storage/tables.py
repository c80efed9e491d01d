"""The database's tables. JSON columns hold the values of `agent.travel` and `agent.account`, by their field names."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Json = dict[str, Any]


class Table(DeclarativeBase):
    type_annotation_map = {Json: JSON, str: Text}  # noqa: RUF012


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
