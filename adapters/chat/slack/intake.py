"""Stores what Slack delivers, and only then acknowledges it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp

from adapters.chat.platform import FAILURES, Accept, Incoming
from adapters.chat.slack.api import Api, Json, library_log
from adapters.chat.slack.blocks import escape
from adapters.chat.slack.payloads import read
from adapters.chat.slack.workspace import Workspace

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, api: Api, workspace: Workspace, accept: Accept) -> None:
        self._api, self._workspace, self._accept = api, workspace, accept
        self._notices: set[asyncio.Task[None]] = set()
        # Bolt acknowledges an event before its listeners run, and also when its own authorisation fails. This hook
        # comes before both. Signatures are checked in `SignedHttp`, as Bolt would parse a stranger's body first.
        self.app = AsyncApp(
            name="farebird",
            client=api.client,
            request_verification_enabled=False,
            logger=library_log,
            before_authorize=self._receive,
        )

    async def _receive(self, body: Json, next_: Callable[[], Awaitable[None]]) -> BoltResponse | None:
        if body.get("type") == "url_verification":
            await next_()
            return None
        try:
            words = await self._store(body)
        except Exception as error:
            # Bolt would log the error's text, which can quote the message.
            log.error("A Slack delivery was not stored, and so not acknowledged: %s", type(error).__name__)
            return BoltResponse(status=500)
        return BoltResponse(status=200, body={"response_type": "ephemeral", "text": words} if words else "")

    async def _store(self, body: Json) -> str | None:
        """Returns the words of a command's acknowledgement."""
        workspace = self._workspace
        if not (arrival := read(body, workspace.bot, workspace.team)):
            return None
        incoming = arrival.incoming
        if not await workspace.has_member(incoming.sender, arrival.team):
            log.info("Ignored Slack user %s, who is not a member of the workspace", incoming.sender)
            return None
        if arrival.direct_chat:
            workspace.direct_chats[incoming.sender] = arrival.direct_chat
        notice = await self._accept(incoming)
        if "command" in body:
            elsewhere = body.get("channel_id") != workspace.direct_chats.get(incoming.sender)
            return escape(notice) if notice else f"I'll answer in your direct chat with <@{workspace.bot}>." * elsewhere
        if notice:
            task = asyncio.create_task(self._whisper(incoming, notice))
            self._notices.add(task)
            task.add_done_callback(self._notices.discard)
        return None

    async def _whisper(self, incoming: Incoming, notice: str) -> None:
        with suppress(*FAILURES):
            await self._api.call(
                "chat.postEphemeral",
                channel=await self._workspace.channel_of(incoming.address),
                thread_ts=incoming.address.thread,
                user=incoming.sender,
                text=escape(notice),
            )
