"""Who is let in, and whose account each person uses."""

from typing import NamedTuple

from sqlalchemy import Connection, Text, bindparam, cast, delete, exists, func, insert, or_, select, update

from storage.accounts import erase_account, merge_accounts
from storage.codes import revoke_codes
from storage.database import lock
from storage.tables.accounts import UserRow
from storage.tables.people import LinkRow, MemberRow
from storage.tables.queues import OutboxRow, SceneRow

# Each turn runs these, and building a statement takes longer than running it.
_PERSON = bindparam("person", type_=Text)
_USER = func.coalesce(select(LinkRow.user_id).where(LinkRow.person == _PERSON).scalar_subquery(), _PERSON)
_IS_LINKED = exists().where(LinkRow.person == _PERSON)
_USER_OF = select(_USER)
_IS_LET_IN = select(or_(exists().where(MemberRow.person == _PERSON), _IS_LINKED))
_STAMP = select(
    _USER, _IS_LINKED, select(cast(UserRow.conversation, Text)).where(UserRow.id == _USER).scalar_subquery()
)


class Stamp(NamedTuple):
    """Differs once the account has had another turn, or has been linked or erased."""

    user: str
    is_linked: bool
    conversation: str | None


def user_of(connection: Connection, person: str) -> str:
    user: str = connection.execute(_USER_OF, {"person": person}).scalar_one()
    return user


def _people_of(connection: Connection, user: str) -> frozenset[str]:
    return frozenset(connection.scalars(select(LinkRow.person).where(LinkRow.user_id == user))) or frozenset([user])


def stamp_of(connection: Connection, person: str) -> Stamp:
    return Stamp(*connection.execute(_STAMP, {"person": person}).one())


def is_let_in(connection: Connection, person: str) -> bool:
    """By a code of the owner's, or by a link to their own account on another platform."""
    return bool(connection.scalar(_IS_LET_IN, {"person": person}))


def owner(connection: Connection) -> str | None:
    return connection.scalar(select(MemberRow.person).where(MemberRow.is_owner))


def let_in(connection: Connection, person: str, name: str, *, is_owner: bool) -> None:
    connection.execute(delete(MemberRow).where(MemberRow.person == person))
    connection.execute(insert(MemberRow).values(person=person, name=name, is_owner=is_owner))


def guests(connection: Connection) -> dict[str, str]:
    """Each one's name."""
    invited = select(MemberRow.person, MemberRow.name).where(~MemberRow.is_owner)
    return {row.person: row.name for row in connection.execute(invited.order_by(MemberRow.name, MemberRow.person))}


def put_out(connection: Connection, person: str) -> None:
    connection.execute(delete(MemberRow).where(MemberRow.person == person))


def link(connection: Connection, kept: str, absorbed: str) -> bool:
    """Joins two accounts, unless both have a person on the same platform."""
    for user in sorted({kept, absorbed}):
        lock(connection, user)
    people = [*_people_of(connection, kept), *_people_of(connection, absorbed)]
    if len({person.partition(":")[0] for person in people}) < len(people):
        return False
    merge_accounts(connection, kept, absorbed)
    connection.execute(update(OutboxRow).where(OutboxRow.user_id == absorbed).values(user_id=kept))
    # Its buttons go too, as they name watches by numbers that have just changed.
    _drop(connection, absorbed)
    connection.execute(delete(LinkRow).where(LinkRow.user_id == kept))
    connection.execute(insert(LinkRow), [{"person": person, "user_id": kept} for person in people])
    return True


def erase(connection: Connection, user: str) -> bool:
    """True where a membership stays, so that nobody is locked out. Replies to earlier messages go as they are sent."""
    theirs = update(MemberRow).where(MemberRow.person.in_(_people_of(connection, user)))
    is_member = bool(connection.execute(theirs.values(name="")).rowcount)
    _drop(connection, user)
    return is_member


def _drop(connection: Connection, user: str) -> None:
    erase_account(connection, user)
    revoke_codes(connection, "link", user)
    connection.execute(delete(OutboxRow).where(OutboxRow.user_id == user, OutboxRow.rank > 0))
    connection.execute(delete(SceneRow).where(SceneRow.user_id == user))
    connection.execute(delete(LinkRow).where(LinkRow.user_id == user))
