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
    group = message.address if reply.private and message.address.surface == "group" else None
    address = _direct(message) if group else message.address
    enqueue(connection, user, address, reply, scene, prompted=True, placeholder=placeholder, asked_in=group)


def tell(
    connection: Connection, message: Incoming, *lines: str, private: bool = False, placeholder: str | None = None
) -> None:
    """Says something that is not the agent's, and so is no home page."""
    if message.address.surface == "home":
        message = message.but(address=_direct(message))
    user = user_of(connection, person_of(message))
    reply_to(connection, user, message, Reply(list(lines), private=private), placeholder=placeholder)
