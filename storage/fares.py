"""The fare cache and the standing with each source, which all workers share."""

import hashlib
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Engine, delete, insert, select, update

from agent.travel.fares import Fares
from agent.travel.offers import Journey
from agent.world.airports import airports
from storage.database import lock, reading
from storage.tables.base import Json
from storage.tables.fares import FareRow, StandingRow


@cache
def _codec() -> TypeAdapter[Fares]:
    return TypeAdapter(Fares)


class SqlFareStore:
    """A key is known by its repr, which must be the same in every process."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def get(self, key: Hashable) -> tuple[datetime, Fares] | None:
        with reading(self._engine) as connection:
            row = connection.execute(select(FareRow.seen, FareRow.answer).where(FareRow.key == _digest(key))).first()
        if not row:
            return None
        try:
            fares = _codec().validate_json(zlib.decompress(row.answer))
        except ValidationError:
            # Written by another release, during an upgrade.
            return None
        offers = (replace(offer, journeys=tuple(map(_in_zones, offer.journeys))) for offer in fares.offers)
        return row.seen, replace(fares, offers=tuple(offers))

    def put(self, key: Hashable, seen: datetime, answer: Fares) -> None:
        digest, packed = _digest(key), zlib.compress(_codec().dump_json(answer, exclude_defaults=True), 1)
        with self._engine.begin() as connection:
            lock(connection, f"fares {digest}")
            connection.execute(delete(FareRow).where(FareRow.key == digest))
            connection.execute(insert(FareRow), {"key": digest, "seen": seen, "answer": packed})

    def prune(self, before: datetime) -> int:
        with self._engine.begin() as connection:
            return connection.execute(delete(FareRow).where(FareRow.seen < before)).rowcount


def _digest(key: Hashable) -> str:
    return hashlib.blake2b(repr(key).encode(), digest_size=16).hexdigest()


def _in_zones(journey: Journey) -> Journey:
    """JSON keeps a time's offset, but not its zone."""

    def local(time: datetime, airport: str) -> datetime:
        return time.astimezone(site.zone) if (site := airports().get(airport)) else time

    return Journey(
        tuple(
            replace(each, departs=local(each.departs, each.origin), arrives=local(each.arrives, each.destination))
            for each in journey.segments
        )
    )


class SqlLedger:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @contextmanager
    def open(self, service: str) -> Iterator[Json]:
        its_row = StandingRow.source == service
        with self._engine.begin() as connection:
            lock(connection, f"standing {service}")
            before = connection.scalar(select(StandingRow.standing).where(its_row))
            entry = dict(before or {})
            yield entry
            if before is None:
                connection.execute(insert(StandingRow), {"source": service, "standing": entry})
            else:
                connection.execute(update(StandingRow).where(its_row), {"standing": entry})
