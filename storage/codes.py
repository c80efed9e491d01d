"""One-time codes that pair the owner, invite a guest or link two accounts. Only their digests are kept."""

import re
import secrets
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from storage.tables.people import CodeRow

Purpose = Literal["pair", "invite", "link"]
LIFETIMES: dict[Purpose, timedelta] = {
    "pair": timedelta(days=7),
    "invite": timedelta(days=7),
    "link": timedelta(minutes=15),
}

# Each group is a digit, a letter and two of either, which no date or word is. That leaves 52 bits.
_DIGITS, _LETTERS = "23456789", "ABCDEFGHJKMNPQRSTUVWXYZ"
_GROUP = (_DIGITS, _LETTERS, _DIGITS + _LETTERS, _DIGITS + _LETTERS)
_CODE = re.compile(r"\b\d[A-Z][A-Z\d]{2}(?:-\d[A-Z][A-Z\d]{2}){2}\b", re.ASCII | re.IGNORECASE)


class Code(NamedTuple):
    purpose: str
    maker: str


def _digest(code: str) -> str:
    return sha256(code.upper().encode()).hexdigest()


def code_in(text: str) -> str | None:
    return found[0] if (found := _CODE.search(text)) else None


def make_code(connection: Connection, purpose: Purpose, maker: str = "") -> str:
    code = "-".join("".join(map(secrets.choice, _GROUP)) for _ in range(3))
    expires = datetime.now(UTC) + LIFETIMES[purpose]
    connection.execute(insert(CodeRow).values(digest=_digest(code), purpose=purpose, maker=maker, expires=expires))
    return code


def read_code(connection: Connection, code: str) -> Code | None:
    """Holds it until the transaction ends, so that only one sender can spend it."""
    live = select(CodeRow.purpose, CodeRow.maker).where(CodeRow.expires > datetime.now(UTC))
    row = connection.execute(live.where(CodeRow.digest == _digest(code)).with_for_update()).first()
    return Code(*row) if row else None


def spend_code(connection: Connection, code: str) -> None:
    connection.execute(delete(CodeRow).where(CodeRow.digest == _digest(code)))


def revoke_codes(connection: Connection, purpose: Purpose, maker: str = "") -> None:
    connection.execute(delete(CodeRow).where(CodeRow.purpose == purpose, CodeRow.maker == maker))
