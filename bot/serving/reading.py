"""Turns a stored message into the agent's request: its words, its button's scene, and the sender's clock."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cachetools import TTLCache

from adapters.chat.platform import COMMANDS, FAILURES, Incoming, Platform, RejectedError, TryLaterError, Voice
from adapters.voice.errors import MOST_BYTES, TOO_LARGE, VoiceError
from adapters.voice.transcriber import Transcriber, check_claims
from agent.exchange import Request
from bot.serving.limits import MOST_KEYS
from bot.serving.replying import person_of
from bot.serving.store import Store
from storage.scenes import read_scene

ZONE_SECONDS, PATIENCE_SECONDS = 3600, 3
LONGEST_DOWNLOAD = timedelta(minutes=5)
EXPIRED = "That button has expired. Tell me the trip again and I'll look it up afresh."
NOT_FETCHED = "I couldn't fetch that voice note. Please send it again, or type it."


class UnreadableError(Exception):
    """There is nothing to give the agent. The message is the reply."""


class Reader:
    def __init__(self, store: Store, transcriber: Transcriber) -> None:
        self._store, self._transcriber = store, transcriber
        self._zones: TTLCache[str, ZoneInfo | None] = TTLCache(MOST_KEYS, ZONE_SECONDS)
        self._ear = ThreadPoolExecutor(1, "voice")

    async def request(self, platform: Platform, message: Incoming, user: str) -> Request:
        zone = await self._zone(platform, message)
        text = await self._hear(platform, message, message.voice) if message.voice else message.text
        request = Request(
            datetime.now(UTC).astimezone(zone), sent=message.sent, zone_known=zone is not None, address=message.address
        )
        if message.tap:
            return await self._tapped(request, message, user)
        if message.event or message.command:
            return replace(request, calls=COMMANDS.get(message.command or "start", COMMANDS["help"])[0])
        return replace(request, text=text, spoken=message.voice is not None)

    async def _tapped(self, request: Request, message: Incoming, user: str) -> Request:
        name, _, calls = message.tap.partition(":")
        # A home page is its viewer's alone, and its buttons do nothing that typing could not.
        if calls and not name and message.address.surface == "home":
            return replace(request, calls=calls)
        scene = await self._store.read(lambda db: read_scene(db, user, name))
        if not scene or calls not in scene.calls:
            raise UnreadableError(EXPIRED)
        return replace(request, calls=calls, scene=scene.conversation)

    async def _zone(self, platform: Platform, message: Incoming) -> ZoneInfo | None:
        if (person := person_of(message)) not in self._zones:
            with suppress(TimeoutError, ZoneInfoNotFoundError, ValueError, *FAILURES):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    # No answer may be a passing failure, so it is not remembered.
                    if name := await platform.zone_of(message.sender):
                        self._zones[person] = ZoneInfo(name)
        return self._zones.get(person)

    async def _hear(self, platform: Platform, message: Incoming, voice: Voice) -> str:
        try:
            check_claims(voice.size, voice.seconds)
            audio = await platform.download(voice, MOST_BYTES)
            return await asyncio.wrap_future(self._ear.submit(self._transcriber.transcribe, audio))
        except VoiceError as error:
            raise UnreadableError(str(error)) from None
        except RejectedError:
            raise UnreadableError(TOO_LARGE) from None
        except FAILURES as error:
            if isinstance(error, TryLaterError) and datetime.now(UTC) - message.sent < LONGEST_DOWNLOAD:
                raise
            raise UnreadableError(NOT_FETCHED) from None
