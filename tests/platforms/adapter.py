"""A platform's adapter as a test drives it, with the real libraries, against its loopback server."""

import asyncio
import socket
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal

from agent.address import Address
from benchmarks.servers import until
from bot.serving.platforms import build_platforms
from bot.settings import Settings


class Adapter:
    """On a loop of its own, with a list for an inbox. The platform's methods block."""

    def __init__(self, server, portal, platform):
        self.server, self._portal, self._platform = server, portal, platform
        self.inbox, self.notice, self.outages, self._listening = [], None, 0, None

    def __getattr__(self, method):
        return lambda *arguments: self._portal.call(getattr(self._platform, method), *arguments)

    async def _accept(self, incoming):
        if self.outages:
            self.outages -= 1
            raise OSError(f"could not store {incoming.text}")
        self.inbox.append(incoming)
        return self.notice

    def listen(self, is_ready=None):
        async def start():
            self._listening = asyncio.create_task(self._platform.listen(self._accept))

        self._portal.call(start)
        task, is_ready = self._listening, is_ready or (lambda: self.server.listening)
        until(lambda: task.result() if task.done() else is_ready(), "the adapter to listen")

    async def stop(self):
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])
        await self._platform.close()

    def received(self):
        self.server.until(lambda: not self.server.unconfirmed)
        taken, self.inbox = self.inbox, []
        return taken

    def address(self, group=None):
        chat = self.server.open_chat("ana", group)
        return Address(platform=self.server.name, id=chat, surface="group" if group else "direct")

    def send(self, reply, placeholder=None, to=None):
        to = to or self.address()
        self._portal.call(self._platform.send, to, reply, "" if to.surface == "home" else "scene", placeholder)


@contextmanager
def opened(server, **settings):
    (platform,) = build_platforms(Settings(_env_file=None, **server.settings | settings))
    with start_blocking_portal() as portal:
        adapter = Adapter(server, portal, platform)
        try:
            assert adapter.open().lower().startswith("farebird")
            yield adapter
        finally:
            portal.call(adapter.stop)


def is_open(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))
