"""Telegram on loopback, as its users work it."""

import re
import time
import zlib
from itertools import count
from typing import Any

from tests.platforms.driver import Fault, Shown
from tests.platforms.telegram_api import BOT, POSTING, BotApi, Json
from tests.platforms.telegram_rules import units


class TelegramServer(BotApi):
    """As on Telegram, a bot cannot write to someone who has never written to it directly."""

    def __init__(self, flood_control: bool = False) -> None:
        super().__init__(flood_control)
        self._update_ids = count(900_000_001)

    @property
    def environment(self) -> dict[str, str]:
        return {"FAREBIRD_TELEGRAM_TOKEN": self.token, "FAREBIRD_TELEGRAM_API_URL": self.url}

    @property
    def listening(self) -> bool:
        return self._poll is not None

    @property
    def unconfirmed(self) -> int:
        return len(self._pending)

    def id_of(self, user: str) -> str:
        """Over 32 bits, as real ids are."""
        return str((1 << 40) + zlib.crc32(user.encode()))

    def open_chat(self, user: str, group: str | None = None) -> str:
        return str(self.chat_of(user, group)["id"])

    def chat_of(self, user: str, group: str | None = None) -> Json:
        with self.changed:
            if (person := int(self.id_of(user))) not in self._names:
                self._names[person] = user
                self._forbidden[person] = "bot can't initiate conversation with a user"
            if group:
                first = -int(self.id_of(group))
                self._names[self._moved.get(first, first)] = group
                return self._chat(self._moved.get(first, first))
            self._forbidden.pop(person, None)
            return self._chat(person)

    def message(self, user: str, group: str | None = None, **content: Any) -> Json:
        """A message of any kind, for `deliver`."""
        if command := re.match(r"/[\w@]+", content.get("text", "")):
            content["entities"] = [{"type": "bot_command", "offset": 0, "length": units(command[0])}]
        chat = self.chat_of(user, group)
        return {
            "message_id": next(self._numbers),
            "date": int(time.time()),
            "chat": chat,
            "from": self._user(user),
        } | content

    def deliver(self, kind: str, content: Json) -> Json:
        with self.changed:
            update = {"update_id": next(self._update_ids), kind: content}
            if kind in self._kinds or not self._kinds:
                self._pending.append(update)
            self.changed.notify_all()
        return update

    def say(self, user: str, text: str, group: str | None = None) -> Json:
        if group:
            is_command = text.startswith("/")
            text = re.sub(r"^/\w+", rf"\g<0>@{self.username}", text) if is_command else f"@{self.username} {text}"
        return self.deliver("message", self.message(user, group, text=text))

    def file(self, content: bytes, **claims: Any) -> Json:
        """The fields that describe a file in a message."""
        name = f"file-{next(self._numbers)}"
        self._files[name] = content
        return {"file_id": name, "file_unique_id": name, "file_size": len(content)} | claims

    def speak(self, user: str, audio: bytes, group: str | None = None, seconds: int = 3) -> Json:
        """In a group, the note is a reply to the bot."""
        message = self.message(user, group, voice=self.file(audio, duration=seconds, mime_type="audio/ogg"))
        if group:
            message["reply_to_message"] = self.message(user, group, text="Where to?") | {"from": BOT}
        return self.deliver("message", message)

    def press(self, user: str, message: Shown, data: str) -> Json:
        with self.changed:
            self.chat_of(user, message.chat if message.raw["message"]["chat"]["id"] < 0 else None)
            self._taps[name := str(next(self._numbers))] = user
        tap = {"id": name, "from": self._user(user), "message": message.raw["message"], "chat_instance": "1"}
        return self.deliver("callback_query", tap | {"data": data})

    def redeliver(self, sent: Json) -> None:
        with self.changed:
            self._pending.append(sent | {"again": True})
            self.changed.notify_all()

    def fail(self, fault: Fault | None, times: int = 1, methods: tuple[str, ...] = POSTING) -> None:
        with self.changed:
            self.faults += [(methods, fault)] * times

    def disconnect(self) -> None:
        with self.changed:
            self._poll = None
            self._cuts += 1
            self.changed.notify_all()

    def block(self, user: str, blocked: bool = True, group: str | None = None) -> None:
        """In a group, the user removes the bot or adds it."""
        states = [{"status": "member", "user": BOT}, {"status": "kicked", "user": BOT, "until_date": 0}]
        old, new = states if blocked else reversed(states)
        with self.changed:
            chat = self.chat_of(user, group)
            self._forbidden.pop(chat["id"], None)
            if blocked:
                self._forbidden[chat["id"]] = "bot was kicked from the chat" if group else "bot was blocked by the user"
            change = {"chat": chat, "from": self._user(user), "date": int(time.time())}
            self.deliver("my_chat_member", change | {"old_chat_member": old, "new_chat_member": new})

    def upgrade(self, group: str) -> None:
        """Gives the group the new id of a supergroup."""
        with self.changed:
            first = -int(self.id_of(group))
            self._moved[first] = first - 10**12
            self._names[self._moved[first]] = group

    def delete(self, message: Shown) -> None:
        with self.changed:
            self._do_delete_message(message.raw["message"]["chat"]["id"], message.raw["message"]["message_id"])

    def _user(self, user: str) -> Json:
        return {"id": int(self.id_of(user)), "is_bot": False, "first_name": user}
