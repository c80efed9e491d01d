"""Decides which chat the reply to a message goes to."""

from sqlalchemy import Connection

from adapters.chat.platform import Incoming
from agent.account import Conversation
from agent.address import Address
from agent.replies.reply import Reply
from storage.outbox import enqueue
from storage.people import user_of


def person_of(message: Incoming) -> str:
    return f"{message.address.platform}:{message.sender}"


def _direct(message: Incoming) -> Address:
    return Address(platform=message.address.platform, id=message.sender)


def reply_to(
    connection: Connection,
    user: str,
    message: Incoming,
    reply: Reply,
    scene: Conversation | None = None,
    placeholder: str | None = None,
) -> None:
    """What is private leaves a group, and a home holds only its page: both go to the direct chat."""
    group = message.address if reply.private and message.address.surface == "group" else None
    address = _direct(message) if group or message.address.surface == "home" else message.address
    enqueue(connection, user, address, reply, scene, prompted=True, placeholder=placeholder, asked_in=group)


def tell(
    connection: Connection, message: Incoming, *lines: str, private: bool = False, placeholder: str | None = None
) -> None:
    """Says something that is not the agent's."""
    user = user_of(connection, person_of(message))
    reply_to(connection, user, message, Reply(list(lines), private=private), placeholder=placeholder)
