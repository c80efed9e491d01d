"""Who is let in, and whose account they use. A person is a platform's name and its id for them: `telegram:42`."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Table


class MemberRow(Table):
    __tablename__ = "members"

    person: Mapped[str] = mapped_column(primary_key=True)
    is_owner: Mapped[bool]
    name: Mapped[str] = mapped_column(default="")
    """So that the owner can tell their guests apart."""


class LinkRow(Table):
    """Without one, a person's account has their own name."""

    __tablename__ = "links"

    person: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(index=True)


class CodeRow(Table):
    __tablename__ = "codes"

    digest: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    maker: Mapped[str] = mapped_column(index=True)
    expires: Mapped[datetime]
