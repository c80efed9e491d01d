"""The history of each watched trip's lowest fare."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from agent.travel.money import Money
from agent.travel.watch import Price
from storage.tables.accounts import PriceRow

MOST_READ = 2000

_LATEST = (
    select(PriceRow.seen, PriceRow.cents, PriceRow.currency)
    .where(PriceRow.trip == bindparam("trip"))
    .order_by(PriceRow.seen.desc())
    .limit(MOST_READ)
)


def add_prices(connection: Connection, prices: Iterable[tuple[str, Price, datetime]]) -> None:
    """Each with its trip, and the time from which it is of no use."""
    rows = {
        (trip, price.seen): {
            "trip": trip,
            "seen": price.seen,
            "cents": round(100 * price.fare.amount),
            "currency": price.fare.currency,
            "expires": expires,
        }
        for trip, price, expires in prices
    }
    if rows:
        insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert
        # In one order, so that two workers cannot each wait for a row of the other's.
        connection.execute(insert(PriceRow).on_conflict_do_nothing(), [rows[key] for key in sorted(rows)])


def read_prices(connection: Connection, trip: str) -> list[Price]:
    """Oldest first."""
    rows = connection.execute(_LATEST, {"trip": trip}).all()
    return [Price(seen, Money(Decimal(cents) / 100, currency)) for seen, cents, currency in reversed(rows)]


def prune_prices(connection: Connection, now: datetime) -> None:
    connection.execute(delete(PriceRow).where(PriceRow.expires < now))
