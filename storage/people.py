"""Who is let in, and whose account each person uses."""

from typing import NamedTuple

from sqlalchemy import Connection, Text, cast, delete, exists, insert, or_, select, update

from storage.accounts import erase_account, merge_accounts
from storage.codes import revoke_codes
from storage.database import lock
from storage.tables.accounts import UserRow
from storage.tables.people import LinkRow, MemberRow
from storage.tables.queues import OutboxRow, SceneRow


class Stamp(NamedTuple):
    """Differs once the account has had another turn, or has been linked or erased."""

    user: str
    people: frozenset[str]
    conversation: str | None


def user_of(connection: Connection, person: str) -> str:
    return connection.scalar(select(LinkRow.user_id).where(LinkRow.person == person)) or person


def people_of(connection: Connection, user: str) -> frozenset[str]:
    return frozenset(connection.scalars(select(LinkRow.person).where(LinkRow.user_id == user))) or frozenset([user])


def stamp_of(connection: Connection, person: str) -> Stamp:
    user = user_of(connection, person)
    conversation = connection.scalar(select(cast(UserRow.conversation, Text)).where(UserRow.id == user))
    return Stamp(user, people_of(connection, user), conversation)


def is_let_in(connection: Connection, person: str) -> bool:
    """By a code of the owner's, or by a link to their own account on another platform."""
    known = or_(exists().where(MemberRow.person == person), exists().where(LinkRow.person == person))
    return bool(connection.scalar(select(known)))


def owner(connection: Connection) -> str | None:
    return connection.scalar(select(MemberRow.person).where(MemberRow.is_owner))


def let_in(connection: Connection, person: str, *, is_owner: bool) -> None:
    connection.execute(delete(MemberRow).where(MemberRow.person == person))
    connection.execute(insert(MemberRow).values(person=person, is_owner=is_owner))


def link(connection: Connection, kept: str, absorbed: str) -> bool:
    """Joins two accounts, unless both have a person on the same platform."""
    for user in sorted({kept, absorbed}):
        lock(connection, user)
    people = [*people_of(connection, kept), *people_of(connection, absorbed)]
    if len({person.partition(":")[0] for person in people}) < len(people):
        return False
    merge_accounts(connection, kept, absorbed)
    connection.execute(update(OutboxRow).where(OutboxRow.user_id == absorbed).values(user_id=kept))
    # Its buttons go too, as they name watches by numbers that have just changed.
    erase(connection, absorbed)
    connection.execute(delete(LinkRow).where(LinkRow.user_id == kept))
    connection.execute(insert(LinkRow), [{"person": person, "user_id": kept} for person in people])
    return True


def erase(connection: Connection, user: str) -> None:
    """Membership stays, so that an owner cannot lock everyone out. Replies to earlier messages go as they are sent."""
    erase_account(connection, user)
    revoke_codes(connection, "link", user)
    connection.execute(delete(OutboxRow).where(OutboxRow.user_id == user, OutboxRow.rank > 0))
    connection.execute(delete(SceneRow).where(SceneRow.user_id == user))
    connection.execute(delete(LinkRow).where(LinkRow.user_id == user))
