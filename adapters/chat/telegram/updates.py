"""Reads what an update asks of the bot, if anything."""

import re
from datetime import UTC, datetime
from typing import Any
from zlib import crc32

from telegram import Chat, ChatMember, ChatMemberRestricted, MaybeInaccessibleMessage, Message, Update, User

from adapters.chat.platform import COMMANDS, OWNER_COMMANDS, Incoming, Voice
from adapters.chat.telegram.pages import sendable
from agent.address import Address

NAME = "telegram"
ASK = "fly"
"""Carries plain text. In a group, Telegram always delivers a command, but may keep a mention from the bot."""
MENU = {
    ASK: "Find flights: /fly Boston to Lisbon on May 3",
    **{command: line for command, (_, line) in COMMANDS.items()},
    **OWNER_COMMANDS,
}

_USUAL = {"settings": "prefs", "cancel": "reset"}
"""Commands that people know from other bots."""
_WORDS = ("text", "command", "tap")
_COMMAND = re.compile(r"/(?P<name>[A-Za-z0-9_]+)(?:@(?P<bot>\w+))?(?:\s+|$)")


def read(update: Update, me: User) -> Incoming | None:
    """An edit is none of these three, so it never repeats a turn."""
    said: dict[str, Any] | None
    if (tap := update.callback_query) and tap.data and tap.message:
        address = _address(tap.message.chat, tap.message)
        said = {"tap": tap.data, "sent": datetime.now(UTC)}
    elif change := update.my_chat_member:
        was, is_now = _may_write(change.old_chat_member), _may_write(change.new_chat_member)
        address = _address(change.chat)
        said = {"event": "unblocked" if is_now else "blocked", "sent": change.date} if was != is_now else None
    # Whoever writes in a chat's name shares one stand-in user with everyone else who does.
    elif (message := update.message) and not message.sender_chat:
        address = _address(message.chat, message, quoting=True)
        said = (content := _content(message, me)) and content | {"sent": message.date}
    else:
        return None
    sender = update.effective_user
    if not said or not address or not sender or sender.is_bot:
        return None
    # Numbers alone can come round again: they are each bot's own, and start afresh after an idle week.
    key = f"{me.id}:{update.update_id}:{sender.id}:{crc32(ascii([said.get(part) for part in _WORDS]).encode())}"
    return Incoming(key=key, sender=str(sender.id), name=sendable(sender.full_name), address=address, **said)


def thread_of(address: Address) -> tuple[int | None, int | None]:
    """The topic to write in, and the message to quote so that a group sees whose answer it is."""
    topic, _, quoted = (address.thread or "").partition(":")
    return int(topic) if topic else None, int(quoted) if quoted else None


def _address(chat: Chat, message: MaybeInaccessibleMessage | None = None, quoting: bool = False) -> Address | None:
    if chat.type == Chat.CHANNEL:
        return None
    direct = chat.type == Chat.PRIVATE
    topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else ""
    quoted = message.message_id if message and quoting and not direct else ""
    thread = f"{topic}:{quoted}" if topic or quoted else None
    return Address(platform=NAME, id=str(chat.id), surface="direct" if direct else "group", thread=thread)


def _may_write(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member and member.can_send_messages
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


def _content(message: Message, me: User) -> dict[str, Any] | None:
    direct = message.chat.type == Chat.PRIVATE
    text = (message.text or message.caption or "").strip()
    if command := _COMMAND.match(text):
        name, rest = command["name"].lower(), text[command.end() :]
        ours = command["bot"].lower() == str(me.username).lower() if command["bot"] else name in MENU
        if not (ours or direct):
            return None
        if (name := _USUAL.get(name, name)) in MENU and name != ASK:
            return {"command": name, "text": rest}
        # "/watch boston to rome" means what it would without its slash.
        return {"text": rest if name == ASK else f"{name} {rest}"} if rest else {"command": "help"}

    text, mentions = re.subn(rf"(?<!\w)@{me.username}\b[,:]? ?", "", text, flags=re.IGNORECASE)
    answered = message.reply_to_message and message.reply_to_message.from_user
    if not (direct or mentions or answered == me):
        return None
    if voice := _voice(message):
        return {"voice": voice}
    if text := text.strip():
        return {"text": text}
    if mentions:
        return {"command": "help"}
    # A sticker or a photo gets an answer; a notice from Telegram, such as a pinned message, gets none.
    return {"text": ""} if direct and message.effective_attachment else None


def _voice(message: Message) -> Voice | None:
    if note := message.voice or message.audio or message.video_note:
        return Voice(reference=note.file_id, size=note.file_size, seconds=note.to_dict()["duration"])
    if (file := message.document) and (file.mime_type or "").startswith("audio/"):
        return Voice(reference=file.file_id, size=file.file_size)
    return None
