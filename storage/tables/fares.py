"""The fare cache and the sources' budgets."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Json, Table


class FareRow(Table):
    __tablename__ = "fare_cache"

    key: Mapped[str] = mapped_column(primary_key=True)
    seen: Mapped[datetime] = mapped_column(index=True)
    answer: Mapped[bytes]


class StandingRow(Table):
    __tablename__ = "source_standings"

    source: Mapped[str] = mapped_column(primary_key=True)
    standing: Mapped[Json]
