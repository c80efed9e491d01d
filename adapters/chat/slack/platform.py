"""Slack as a chat platform."""

from contextlib import suppress

from cachetools import TTLCache

from adapters.chat.platform import FAILURES, Accept, Voice
from adapters.chat.slack import blocks
from adapters.chat.slack.api import Api, Json
from adapters.chat.slack.intake import Intake
from adapters.chat.slack.payloads import NAME
from adapters.chat.slack.transports import SignedHttp, SocketMode
from adapters.chat.slack.workspace import Workspace
from agent.address import Address
from agent.replies.reply import Reply

__all__ = ["SignedHttp", "SlackPlatform"]


class SlackPlatform:
    name = NAME
    typing_seconds = 0

    def __init__(self, bot_token: str, api_url: str, inbound: str | SignedHttp) -> None:
        """`inbound` is the app-level token for Socket Mode."""
        self._api = Api(bot_token, api_url)
        self._transport = SocketMode(inbound.strip()) if isinstance(inbound, str) else inbound
        self._workspace = Workspace(self._api)
        self._sent: TTLCache[int, int] = TTLCache(1000, ttl=3600)
        """How many messages of an interrupted reply went out, so that its next attempt goes on from there."""

    async def open(self) -> str:
        self._api.open()
        handle = await self._workspace.enter()
        await self._transport.check(self._api)
        return handle

    async def listen(self, accept: Accept) -> None:
        await self._transport.run(self._api, Intake(self._api, self._workspace, accept).app)

    async def zone_of(self, sender: str) -> str | None:
        return await self._workspace.zone_of(sender)

    async def show_typing(self, address: Address) -> None:
        """Slack has no such indicator for apps."""

    async def show_progress(self, address: Address, text: str, placeholder: str | None) -> str:
        reply = Reply([text])
        content = {"text": blocks.notification(reply), "blocks": blocks.messages(reply, "")[0]}
        if placeholder:
            await self._edit(placeholder, content)
        return placeholder or await self._post(address, content)

    async def send(self, address: Address, reply: Reply, scene: str, placeholder: str | None = None) -> None:
        if address.surface == "home":
            await self._api.call("views.publish", user_id=address.id, view=blocks.home(reply, scene))
            return
        messages = blocks.messages(reply, scene, in_channel=address.surface == "group")
        key = hash((address, scene, text := blocks.notification(reply)))
        for index in range(self._sent.get(key, 0), len(messages)):
            content = {"text": "(continued)" if index else text or "…", "blocks": messages[index]}
            if placeholder and not index:
                await self._replace(address, placeholder, content)
            else:
                await self._post(address, content)
            self._sent[key] = index + 1
        self._sent.pop(key, None)
        if placeholder and not messages:
            await self._delete(placeholder)

    async def upload(self, address: Address, name: str, content: bytes) -> None:
        channel = await self._workspace.channel_of(address)
        await self._api.call("files_upload_v2", channel=channel, thread_ts=address.thread, filename=name, file=content)

    async def download(self, voice: Voice, most_bytes: int) -> bytes:
        return await self._api.download(voice.reference, most_bytes)

    async def close(self) -> None:
        await self._api.close()

    async def _post(self, address: Address, content: Json) -> str:
        # A person's own id will do for a message, though not for a file.
        channel = address.id
        with suppress(*FAILURES):
            channel = await self._workspace.channel_of(address)
        posted = await self._api.call(
            "chat.postMessage",
            channel=channel,
            thread_ts=address.thread,
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
            **content,
        )
        return f"{posted['channel'] or channel}:{posted['ts']}"

    async def _replace(self, address: Address, placeholder: str, content: Json) -> None:
        """Edits have a low limit that the whole workspace shares, so a reply never waits for one."""
        try:
            await self._edit(placeholder, content)
        except FAILURES:
            await self._post(address, content)
            await self._delete(placeholder)

    async def _edit(self, message: str, content: Json) -> None:
        channel, _, ts = message.partition(":")
        await self._api.call("chat.update", channel=channel, ts=ts, parse="none", **content)

    async def _delete(self, message: str) -> None:
        channel, _, ts = message.partition(":")
        with suppress(*FAILURES):
            await self._api.call("chat.delete", channel=channel, ts=ts)
