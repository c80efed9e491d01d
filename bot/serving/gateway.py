"""Takes each message from its platform: turns it away, or commits it to the inbox before it is confirmed."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from adapters.chat.platform import FAILURES, Incoming, Platform
from bot.serving import access, guests
from bot.serving.limits import Limit
from bot.serving.replying import person_of, tell
from bot.serving.store import Store
from bot.settings import Settings
from storage import inbox, people
from storage.codes import code_in
from storage.queue import INBOX, OUTBOX
from storage.scenes import scene_owner
from storage.watches import resume_chat

BURST, SECONDS_EACH = 60, 2
MOST_WAITING = 200
LONGEST_HELD = timedelta(hours=25)
"""No platform holds a message longer, so an earlier time of sending is a wrong clock."""

TOO_FAST = "That's too many messages at once, so I'm skipping some. Wait a minute, then send what I didn't answer."
TOO_MANY_GUESSES = "Too many wrong codes. Try again in ten minutes."
NOT_YOURS = "That button is for someone else. Ask me for your own search."

T = TypeVar("T")


def _keep(connection: Connection, message: Incoming) -> int:
    """Returns how many of the sender's messages are ahead of it. At MOST_WAITING it is not kept."""
    now, person = datetime.now(UTC), person_of(message)
    if (ahead := inbox.waiting(connection, person)) < MOST_WAITING:
        message = message if now - LONGEST_HELD <= message.sent <= now else message.but(sent=now)
        INBOX.add(connection, platform=message.address.platform, lane=person, body=message.model_dump(mode="json"))
    if not message.event:
        # Slack does not say when a closed chat opens again, but a message from it does.
        resume_chat(connection, message.address)
    return ahead


def _is_anothers(connection: Connection, message: Incoming) -> bool:
    owner = scene_owner(connection, message.tap.partition(":")[0])
    return owner is not None and owner != people.user_of(connection, person_of(message))


class Gateway:
    def __init__(
        self, settings: Settings, store: Store, platforms: Mapping[str, Platform], handles: Mapping[str, str]
    ) -> None:
        self._settings, self._store, self._platforms, self._handles = settings, store, platforms, handles
        self._order: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._typing: set[asyncio.Task[None]] = set()
        self._messages, self._guesses = Limit(BURST, SECONDS_EACH), Limit(5, 600)
        self._warnings, self._refusals, self._all_strangers = Limit(1, 60), Limit(3, 600), Limit(30, 3)

    async def accept(self, message: Incoming) -> str | None:
        person = person_of(message)
        async with self._order.setdefault(person, asyncio.Lock()):
            is_in = access.is_listed(self._settings, message) or await self._store.read(
                lambda db: people.is_let_in(db, person)
            )
            if is_in and self._messages.wait(person):
                return await self._warn(message, TOO_FAST)
            if code := code_in(message.text):
                return await self._redeem(message, code, is_in)
            if not is_in:
                return await self._refuse_stranger(message, access.STRANGER)
            if bool(message.tap) and await self._store.read(lambda db: _is_anothers(db, message)):
                return NOT_YOURS
            if guests.is_for_owner(message):
                handle = self._handles.get("telegram")
                await self._once(message, lambda db: guests.answer(db, self._settings, message, handle))
                return None
            ahead = await self._once(message, lambda db: _keep(db, message), wakes=INBOX.name)
            # A tapped button has a spinner of its own.
            if ahead == 0 and not (message.event or message.tap):
                self._typing.add(task := asyncio.create_task(self._show_typing(message)))
                task.add_done_callback(self._typing.discard)
            return await self._warn(message, TOO_FAST, has_receipt=True) if (ahead or 0) >= MOST_WAITING else None

    async def _once(self, message: Incoming, work: Callable[[Connection], T], wakes: str = OUTBOX.name) -> T | None:
        """Does nothing for a redelivery. Only what is committed counts against the sender's rate."""

        def unless_seen(connection: Connection) -> list[T]:
            return [work(connection)] if inbox.is_new(connection, message.address.platform, message.key) else []

        if not (done := await self._store.write_now(unless_seen)):
            return None
        self._messages.take(person_of(message))
        self._store.wake(wakes)
        return done[0]

    async def _warn(self, message: Incoming, words: str, *, has_receipt: bool = False) -> str | None:
        if message.tap:
            return words
        if not message.event and not self._warnings.wait(person := person_of(message)):
            warning = message.but(key=f"{message.key}:warned") if has_receipt else message
            await self._once(warning, lambda db: tell(db, message, words))
            self._warnings.take(person)
        return None

    async def _refuse_stranger(self, message: Incoming, words: str) -> str | None:
        if message.tap:
            return words
        if not message.event and self._may_answer_stranger(message, words):
            await self._once(message, lambda db: tell(db, message, words))
        return None

    def _may_answer_stranger(self, message: Incoming, words: str) -> bool:
        return self._refusals.allows(f"{person_of(message)} {words}") and self._all_strangers.allows()

    async def _redeem(self, message: Incoming, code: str, is_in: bool) -> str | None:
        refuse, person = self._warn if is_in else self._refuse_stranger, person_of(message)
        if self._guesses.wait(person):
            return await refuse(message, TOO_MANY_GUESSES)

        def use(connection: Connection) -> bool:
            """False for a wrong code, which leaves nothing behind."""
            if inbox.is_new(connection, message.address.platform, message.key):
                if not (outcome := access.redeem(connection, message, code, is_in)):
                    connection.rollback()
                    return False
                words, greets = outcome
                tell(connection, message, words)
                if greets:
                    _keep(connection, message.but(command="start", text=""))
            return True

        if await self._store.write_now(use):
            self._messages.take(person)
            self._store.wake(INBOX.name)
            self._store.wake(OUTBOX.name)
            return None
        self._guesses.take(person)
        if is_in:
            await self._once(message, lambda db: tell(db, message, access.WRONG_CODE))
            return None
        return await self._refuse_stranger(message, access.WRONG_CODE)

    async def _show_typing(self, message: Incoming) -> None:
        with suppress(*FAILURES):
            await self._platforms[message.address.platform].show_typing(message.address)
