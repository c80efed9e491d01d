"""The conversation as it stood at each reply that has buttons, so that an old button acts on its own result."""

import re
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select

from agent.account import Conversation
from agent.replies.reply import Reply
from storage.tables.queues import SceneRow

_NAME = re.compile(r"[0-9a-f]{20}")
_OWNER = select(SceneRow.user_id).where(SceneRow.id == bindparam("name"))
_BODY = select(SceneRow.body).where(SceneRow.id == bindparam("name"), SceneRow.user_id == bindparam("user"))


class Scene(NamedTuple):
    conversation: Conversation | None
    calls: list[str]
    """Those of its buttons. A tap with any others is forged."""


def keep_scene(connection: Connection, user: str, reply: Reply, conversation: Conversation | None) -> str:
    """The scene's name, which is empty where the reply has nothing to tap."""
    rows = [*reply.buttons, *(card.buttons for card in reply.cards), *(section.buttons for section in reply.sections)]
    if not (calls := [button.calls for row in rows for button in row if button.calls]):
        return ""
    name = secrets.token_hex(10)
    body = {
        "calls": calls,
        "conversation": conversation and conversation.model_dump(mode="json", exclude_defaults=True),
    }
    connection.execute(insert(SceneRow), {"id": name, "user_id": user, "body": body, "created": datetime.now(UTC)})
    return name


def scene_owner(connection: Connection, name: str) -> str | None:
    return connection.scalar(_OWNER, {"name": name}) if _NAME.fullmatch(name) else None


def read_scene(connection: Connection, user: str, name: str) -> Scene | None:
    if not (_NAME.fullmatch(name) and (body := connection.scalar(_BODY, {"name": name, "user": user}))):
        return None
    stored = body["conversation"]
    return Scene(None if stored is None else Conversation.model_validate(stored), body["calls"])
