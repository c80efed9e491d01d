"""A Slack workspace on loopback, with people in it, for the real client libraries to talk to."""

import asyncio
import html
import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from aiohttp import WSMsgType, web

from tests.platforms.driver import ChatServer
from tests.platforms.slack_api import BOT, TEAM, WebApi, id_for
from tests.platforms.slack_rules import shown_mrkdwn

MANIFEST = json.loads((Path(__file__).parents[2] / "deploy" / "slack-manifest.json").read_text())


@dataclass
class Envelope:
    kind: str
    payload: dict
    user: str
    attempts: int = 0
    id: str = ""
    sent: float = 0.0


class SlackServer(ChatServer):
    """An event is sent again until it is acknowledged. A command or a click is sent once, as on Slack."""

    name = "slack"
    bot_token = "xoxb-1-loopback-bot-secret"  # noqa: S105
    app_token = "xapp-1-loopback-app-secret"  # noqa: S105

    def __init__(self, pace=1.0, patience=3.0):
        """`pace` multiplies the rate limits, and `patience` is the time allowed for an acknowledgement."""
        super().__init__()
        self.api = WebApi(self, pace)
        self.scopes = ",".join(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.identity = {}
        """Added to the answer of auth.test."""
        self.people = defaultdict(dict)
        """Added to each person's users.info: a `tz`, or another `team_id` for an outsider."""
        self.homes = defaultdict(list)
        """Each page that was published for each person."""
        self.calls, self.closed = [], set()
        self.acknowledgements = []
        """The seconds that each took."""
        self.expired = []
        """Commands and clicks that were not acknowledged in time."""
        self.connections = 0
        self._patience, self._waiting, self._pending, self._sockets = patience, [], {}, {}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self.disconnect()
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def environment(self):
        return {
            "FAREBIRD_SLACK_BOT_TOKEN": self.bot_token,
            "FAREBIRD_SLACK_APP_TOKEN": self.app_token,
            "FAREBIRD_SLACK_API_URL": self.url,
        }

    @property
    def listening(self):
        return bool(self._sockets)

    @property
    def unconfirmed(self):
        with self.changed:
            return len(self._waiting) + len(self._pending)

    def id_of(self, user):
        return id_for("U", user)

    def open_chat(self, user, group=None):
        return id_for("C", group) if group else self.id_of(user)

    def say(self, user, text, group=None):
        if text.startswith("/"):
            return self.command(user, text[1:], group)
        return self.write(user, group, text=f"<@{BOT}> " * bool(group) + html.escape(text, quote=False))

    def speak(self, user, audio, group=None):
        self.api.files[file := uuid4().hex] = audio
        clip = {"subtype": "slack_audio", "mimetype": "video/mp4", "size": len(audio)}
        clip["url_private_download"] = f"{self.origin}/files/{file}"
        return self.write(user, group, text=f"<@{BOT}>" * bool(group), subtype="file_share", files=[clip])

    def write(self, user, group=None, **fields):
        """A message in Slack's own form."""
        where = {"type": "app_mention"} if group else {"type": "message", "channel_type": "im"}
        message = {"channel": self._channel(user, group), "ts": self.api.stamp(), "team": TEAM, **where}
        return self.event(user, **{**message, **fields})

    def event(self, user, /, **fields):
        team = self.people[user].get("team_id", TEAM)
        event = {"user": self.id_of(user), **({"user_team": team} if team != TEAM else {}), **fields}
        wrapper = {
            "type": "event_callback",
            "token": "unused",
            "team_id": TEAM,
            "api_app_id": "A0FAREBIRD",
            "event_id": f"Ev{uuid4().hex}",
            "event_time": int(time.time()),
            "authed_users": [BOT],
            "is_ext_shared_channel": team != TEAM,
            "event": {
                "event_ts": self.api.stamp(),
                **{key: value for key, value in event.items() if value is not None},
            },
        }
        return self._queue(Envelope("events_api", wrapper, user))

    def command(self, user, text, group=None):
        payload = {
            "command": "/farebird",
            "text": html.escape(text, quote=False),
            "team_id": self.people[user].get("team_id", TEAM),
            "user_id": self.id_of(user),
            "channel_id": self._channel(user, group),
            "trigger_id": uuid4().hex,
        }
        return self._queue(Envelope("slash_commands", payload, user))

    def press(self, user, message, data):
        link = data.startswith(("http://", "https://"))
        return self._act(user, message, {"type": "button", "action_id": "button", "url" if link else "value": data})

    def open_home(self, user, tab="home"):
        return self.event(user, type="app_home_opened", tab=tab, channel=self._channel(user, None))

    def enter(self, user, page, text):
        """Types into the text box of a home page."""
        (box,) = (block for block in page.raw["blocks"] if block["type"] == "input" and block["dispatch_action"])
        return self._act(user, page, {**box["element"], "block_id": box["block_id"], "value": text})

    def redeliver(self, sent):
        self._queue(Envelope(sent.kind, sent.payload, sent.user, attempts=1))

    def fail(self, fault, times=1, method=None):
        """The fault can also be one of Slack's error codes, and be kept for one method."""
        with self.changed:
            self.api.faults[method] += [fault] * times

    def disconnect(self):
        self._run(self._cut())

    def refresh(self):
        """Asks for a new connection, as Slack does every few hours."""
        for socket in list(self._sockets):
            self._run(socket.send_json({"type": "disconnect", "reason": "refresh_requested"}))

    def block(self, user, blocked=True):
        """Slack has no blocking of apps; the nearest thing is a chat that is gone."""
        (self.closed.add if blocked else self.closed.discard)(user)

    def _channel(self, user, group):
        return id_for("C", group) if group else id_for("D", user)

    def _act(self, user, shown, action):
        if "channel" in shown.raw:
            message = {"ts": shown.raw["ts"], **({"thread_ts": shown.thread} if shown.thread else {})}
            where = {"container": {"type": "message"}, "channel": {"id": shown.raw["channel"]}, "message": message}
        else:
            where = {"container": {"type": "view"}, "view": shown.raw}
        payload = {
            "type": "block_actions",
            "user": {"id": self.id_of(user), "team_id": self.people[user].get("team_id", TEAM)},
            "team": {"id": TEAM},
            "trigger_id": uuid4().hex,
            "actions": [{**action, "action_ts": self.api.stamp()}],
            **where,
        }
        return self._queue(Envelope("interactive", payload, user))

    def _queue(self, envelope):
        with self.changed:
            self._waiting.append(envelope)
        self._loop.call_soon_threadsafe(self._work.set)
        return envelope

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.add_routes([*self.api.routes, web.get("/socket", self._socket)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/api/"
        self._work = asyncio.Event()
        self._sender = asyncio.create_task(self._deliver())

    async def _stop(self):
        self._sender.cancel()
        await self._runner.cleanup()

    async def _cut(self):
        with self.changed:
            while self._sockets:
                self._sockets.popitem()[1].abort()

    async def _deliver(self):
        while await self._work.wait():
            self._work.clear()
            while self._waiting and self._sockets:
                with self.changed:
                    envelope = self._waiting.pop(0)
                    envelope.id, envelope.sent = uuid4().hex, time.perf_counter()
                    self._pending[envelope.id] = envelope
                frame = {"type": envelope.kind, "envelope_id": envelope.id, "payload": envelope.payload}
                self._loop.call_later(self._patience, self._give_up, envelope.id)
                with suppress(ConnectionError):
                    await next(reversed(self._sockets)).send_json({**frame, "retry_attempt": envelope.attempts})

    def _give_up(self, *ids):
        with self.changed:
            late = [self._pending.pop(each) for each in ids if each in self._pending]
            for envelope in late:
                envelope.attempts += 1
            self._waiting[:0] = [envelope for envelope in late if envelope.kind == "events_api"]
            self.expired += [envelope for envelope in late if envelope.kind != "events_api"]
            self.changed.notify_all()
        self._work.set()

    async def _socket(self, request):
        if request.query["ticket"] not in self.api.tickets:
            raise web.HTTPUnauthorized
        self.api.tickets.remove(request.query["ticket"])
        socket, transport = web.WebSocketResponse(), request.transport
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self._sockets) + 1})
        with self.changed:
            self._sockets[socket] = transport
            self.connections += 1
            self.changed.notify_all()
        self._work.set()
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    self._acknowledge(frame.json())
        finally:
            self._sockets.pop(socket, None)
            self._give_up(*(() if self._sockets else self._pending))
        return socket

    def _acknowledge(self, frame):
        with self.changed:
            if envelope := self._pending.pop(frame["envelope_id"], None):
                self.acknowledgements.append(time.perf_counter() - envelope.sent)
                if text := frame.get("payload", {}).get("text"):
                    self.notices[envelope.user].append(shown_mrkdwn(text))
            self.changed.notify_all()
