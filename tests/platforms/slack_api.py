"""The Web API and the file host of the loopback Slack."""

import json
import math
import time
from collections import defaultdict, deque
from itertools import count

from aiohttp import web

from tests.platforms.driver import Shown, labelled
from tests.platforms.slack_rules import (
    BrokenRuleError,
    check_arguments,
    check_blocks,
    check_message,
    require,
    shown_buttons,
    shown_mrkdwn,
    shown_text,
)

TEAM, BOT = "T0HOME", "U0FAREBIRD"
A_MINUTE = {"chat.update": 50, "chat.delete": 50, "conversations.open": 50}
"""Other methods take 100, except that posting takes one a second in each channel, after a burst."""
BURST = 20


class RefusedError(Exception):
    """An error code that is no fault of the bot's."""


def id_for(kind, name):
    return kind + name.encode().hex().upper()


def name_for(identifier):
    return bytes.fromhex(identifier[1:]).decode()


class WebApi:
    """Holds the server's lock while it works."""

    def __init__(self, server, pace):
        self._server, self._pace = server, pace
        self._messages, self._uploads, self._allowances = {}, {}, {}
        self._clock = count(int(time.time()) * 10**6)
        self.faults = defaultdict(deque)
        self.tickets = set()
        self.files = {}
        self.routes = [
            web.route("*", "/api/{method}", self._call),
            web.post("/upload/{id}", self._upload),
            web.get("/files/{id}", self._download),
        ]

    def stamp(self):
        return "{}.{:06}".format(*divmod(next(self._clock), 10**6))

    async def _call(self, request):
        server, method = self._server, request.match_info["method"]
        sent = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **sent}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        with server.changed:
            server.calls.append((method, arguments))
            server.changed.notify_all()
            faults = self.faults[method] or self.faults[None if method in ("chat.postMessage", "chat.update") else ""]
            fault = faults.popleft() if faults else None
            if wait := 1 if fault == 429 else self._wait(method, arguments):
                limited = {"ok": False, "error": "ratelimited"}
                return web.json_response(limited, status=429, headers={"Retry-After": str(wait)})
            if fault == "drop":
                request.transport.abort()
            if fault in ("drop", 500):
                return web.Response(status=500, text="<h1>Server Error</h1>", content_type="text/html")
            try:
                if fault or token != (server.app_token if method == "apps.connections.open" else server.bot_token):
                    raise RefusedError(fault or "invalid_auth")
                handler = getattr(self, "_" + method.replace(".", "_").lower(), None)
                require(handler, "no such method", "unknown_method")
                check_arguments(method, arguments)
                return web.json_response({"ok": True, **handler(arguments)}, headers={"X-OAuth-Scopes": server.scopes})
            except (BrokenRuleError, RefusedError) as error:
                server.violations += [f"{method}: {why}" for why in error.args[1:]]
                return web.json_response({"ok": False, "error": error.args[0]})

    def _wait(self, method, arguments):
        """Seconds until the request would be within the rate limit."""
        posting, now = method == "chat.postMessage", time.monotonic()
        most = BURST if posting else A_MINUTE.get(method, 100)
        rate, key = self._pace * (1 if posting else most / 60), (method, posting and arguments.get("channel"))
        left, then = self._allowances.get(key, (most, now))
        left = min(most, left + (now - then) * rate)
        self._allowances[key] = left - (left >= 1), now
        return 0 if left >= 1 else math.ceil((1 - left) / rate)

    def _auth_test(self, _):
        return {"user": "farebird", "user_id": BOT, "bot_id": "B0FAREBIRD", "team_id": TEAM, **self._server.identity}

    def _apps_connections_open(self, _):
        self.tickets.add(ticket := self.stamp())
        return {"url": f"{self._server.origin.replace('http', 'ws')}/socket?ticket={ticket}"}

    def _users_info(self, arguments):
        name = name_for(arguments["user"])
        return {"user": {"id": arguments["user"], "team_id": TEAM, **self._server.people[name]}}

    def _conversations_open(self, arguments):
        require(arguments["users"].startswith("U"), "not a user", "user_not_found")
        return {"channel": {"id": "D" + arguments["users"][1:]}}

    def _chat_of(self, channel):
        if name_for(channel) in self._server.closed:
            raise RefusedError("channel_not_found")
        return name_for(channel)

    def _show(self, channel, thread):
        shown = Shown(self._chat_of(channel), thread=thread, raw={"channel": channel, "ts": self.stamp()})
        self._server.chats[shown.chat].append(shown)
        self._messages[channel, shown.raw["ts"]] = shown
        return shown

    def _find(self, arguments):
        self._chat_of(arguments["channel"])
        if shown := self._messages.get((arguments["channel"], arguments["ts"])):
            return shown
        raise RefusedError("message_not_found")

    def _draw(self, shown, content):
        shown.raw = {**content, **{key: shown.raw[key] for key in ("channel", "ts") if key in shown.raw}}
        blocks = content.get("blocks", [])
        shown.text = shown_text(blocks) if blocks else shown_mrkdwn(content["text"])
        shown.buttons = labelled(shown_buttons(blocks))
        return {key: shown.raw.get(key) for key in ("channel", "ts")}

    def _chat_postmessage(self, arguments):
        check_message(arguments)
        channel = arguments["channel"].replace("U", "D")
        return self._draw(self._show(channel, arguments.get("thread_ts")), arguments)

    def _chat_update(self, arguments):
        check_message(arguments)
        return self._draw(self._find(arguments), arguments)

    def _chat_delete(self, arguments):
        # Left in its place, so that the positions of later messages hold.
        self._draw(self._find(arguments), {"text": ""})
        return {}

    def _chat_postephemeral(self, arguments):
        check_message(arguments)
        self._server.notices[name_for(arguments["user"])].append(shown_mrkdwn(arguments["text"]))
        return {}

    def _views_publish(self, arguments):
        view, name = arguments["view"], name_for(arguments["user_id"])
        require(view["type"] == "home", "not a home view", "invalid_arguments")
        check_blocks(view["blocks"], 100)
        self._draw(page := Shown(name, raw={}), view)
        self._server.homes[name].append(page)
        return {}

    def _files_getuploadurlexternal(self, arguments):
        require(int(arguments["length"]) > 0, "an empty file", "invalid_arguments")
        self._uploads[file := f"F{self.stamp()}"] = arguments
        return {"file_id": file, "upload_url": f"{self._server.origin}/upload/{file}"}

    def _files_completeuploadexternal(self, arguments):
        require(arguments["channel_id"][0] in "CD", "not a conversation's id", "invalid_channel")
        files = json.loads(arguments["files"])
        shown = self._show(arguments["channel_id"], arguments.get("thread_ts"))
        shown.files = {self._uploads.pop(file["id"])["filename"]: self.files.pop(file["id"]) for file in files}
        return {"files": files}

    async def _upload(self, request):
        file, content = request.match_info["id"], await request.read()
        if len(content) != int(self._uploads[file]["length"]):
            raise web.HTTPBadRequest
        self.files[file] = content
        return web.Response(text=f"OK - {len(content)}")

    async def _download(self, request):
        server = self._server
        server.calls.append(("download", dict(request.headers)))
        if request.headers.get("Authorization") != f"Bearer {server.bot_token}" or "files:read" not in server.scopes:
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        content = self.files.get(request.match_info["id"])
        if isinstance(content, str):
            raise web.HTTPFound(content)
        return web.Response(body=content, status=404 if content is None else 200, content_type="video/mp4")
