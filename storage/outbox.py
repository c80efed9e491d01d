"""Replies and alerts on their way to a chat, a row for each part."""

from dataclasses import replace

from sqlalchemy import Connection

from agent.account import Conversation
from agent.address import Address
from agent.replies.attachments import File, Picture
from agent.replies.reply import Reply
from agent.travel.search import Value
from storage.queue import OUTBOX
from storage.scenes import keep_scene


class Part(Value):
    """A reply's text and buttons, or one of its pictures or files."""

    user: str
    address: Address
    prompted: bool
    reply: Reply | None = None
    scene: str = ""
    picture: Picture | None = None
    file: File | None = None
    asked_in: Address | None = None
    """The group that is told where its answer went."""


def lane_of(address: Address, prompted: bool = True) -> str:
    kind = "home" if address.surface == "home" else "replies" if prompted else "alerts"
    return f"{address.platform}:{address.id}:{kind}"


def enqueue(
    connection: Connection,
    user: str,
    address: Address,
    reply: Reply,
    scene: Conversation | None = None,
    *,
    prompted: bool = False,
    placeholder: str | None = None,
    asked_in: Address | None = None,
) -> None:
    """Sends the reply if the caller's transaction commits. Its buttons act on `scene`, for `user` alone.

    What is `prompted`, so that someone is waiting for it, overtakes alerts.
    """
    words = Part(
        user=user,
        address=address,
        prompted=prompted,
        reply=replace(reply, pictures=[], files=[]),
        scene="" if address.surface == "home" else keep_scene(connection, user, reply, scene),
        asked_in=asked_in,
    )
    blank = Part(user=user, address=address, prompted=prompted)
    attached = [*(blank.but(picture=each) for each in reply.pictures), *(blank.but(file=each) for each in reply.files)]
    for part in (words, *attached):
        OUTBOX.add(
            connection,
            platform=address.platform,
            lane=lane_of(address, prompted),
            rank=0 if prompted else 1,
            user_id=user,
            body=part.model_dump(mode="json"),
            placeholder=placeholder if part is words else None,
        )
