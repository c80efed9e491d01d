"""The side of the loopback Telegram that a bot talks to: the Bot API's methods, over HTTP."""

import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, Self
from urllib.parse import parse_qsl, unquote

from tests.platforms import telegram_rules as rules
from tests.platforms.driver import ChatServer, Fault, Shown, labelled
from tests.platforms.telegram_rules import ViolationError, require

TOKEN = "7000000001:AAH-loopback_only-0123456789abcdefghi"  # noqa: S105
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Farebird", "username": "FarebirdTestBot"}
POSTING = ("sendMessage", "editMessageText", "sendPhoto", "sendDocument")
STRINGS = {"action", "callback_query_id", "caption", "file_id", "parse_mode", "secret_token", "text", "url"}
"""Every other parameter of a form is JSON."""

Json = dict[str, Any]


class RefusalError(Exception):
    """An answer that a correct bot can get too. Without a status, the connection is dropped."""

    def __init__(self, status: int | None, description: str = "", **parameters: int) -> None:
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class BotApi(ChatServer):
    name = "telegram"
    token = TOKEN
    username = BOT["username"]

    def __init__(self, flood_control: bool = False) -> None:
        """Flood control depends on the clock, so it is off unless it is asked for."""
        super().__init__()
        self.calls: list[tuple[str, Json]] = []
        self.menu: list[str] = []
        self.webhook: Json | None = None
        self.faults: list[tuple[tuple[str, ...], Fault | None]] = []
        self.flood_control = flood_control
        self.lacking: dict[str, tuple[int, Json]] = {}
        """The status and body for each method that a lesser server does not have."""
        self._posted: defaultdict[int | None, list[float]] = defaultdict(list)
        self._pending: list[Json] = []
        self._kinds: list[str] = []
        self._poll: object | None = None
        self._cuts = 0
        self._names: dict[int, str] = {}
        self._forbidden: dict[int, str] = {}
        self._moved: dict[int, int] = {}
        self._messages: dict[tuple[int, int], Shown] = {}
        self._taps: dict[str, str] = {}
        self._files: dict[str, bytes] = {}
        self._numbers = count(1)
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self) -> None:
                with suppress(ConnectionError):
                    super().handle()

            def do_POST(self) -> None:
                answer(self)

            def do_GET(self) -> None:
                answer(self)

            def log_message(self, *_) -> None:
                pass

        self._http = _Http(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, handler: BaseHTTPRequestHandler) -> None:
        length = int(handler.headers.get("Content-Length", 0))
        if len(body := handler.rfile.read(length)) < length:
            raise ConnectionResetError
        with self.changed:
            try:
                status, content = 200, self._route(unquote(handler.path), _form(handler.headers["Content-Type"], body))
            except RefusalError as refusal:
                status, content = refusal.status, json.dumps(refusal.body).encode()
            self.changed.notify_all()
        if status is None:
            raise ConnectionResetError
        handler.send_response(status)
        handler.send_header("Content-Length", str(len(content)))
        handler.end_headers()
        handler.wfile.write(content)

    def _route(self, path: str, parameters: Json) -> bytes:
        if not (address := re.fullmatch(r"(/file)?/bot(\d+:[^/]+)/(?:voice/)?([\w-]+)", path)):
            raise RefusalError(404, "Not Found")
        is_file, token, method = address.groups()
        if token != self.token:
            raise RefusalError(401, "Unauthorized")
        if is_file:
            return self._files[method]
        self.calls.append((method, parameters))
        self._inject(method)
        if method in self.lacking:
            refusal = RefusalError(self.lacking[method][0])
            refusal.body = self.lacking[method][1]
            raise refusal
        try:
            run = getattr(self, "_do_" + re.sub("([A-Z])", r"_\1", method).lower(), None)
            require(run, f"this server has no {method}")
            rules.check_call(method, parameters)
            rules.check_result(method, result := run(**parameters))
        except ViolationError as violation:
            self.violations.append(f"{method}: {violation}")
            raise RefusalError(400, f"Bad Request: {violation}") from None
        return json.dumps({"ok": True, "result": result}).encode()

    def _inject(self, method: str) -> None:
        due = next((at for at, (methods, _) in enumerate(self.faults) if method in methods), None)
        match None if due is None else self.faults.pop(due)[1]:
            case 429:
                raise RefusalError(429, "Too Many Requests: retry after 1", retry_after=1)
            case 500:
                # As a proxy's page of errors can, it repeats the address that was asked for.
                raise RefusalError(500, f"Internal Server Error at /bot{self.token}/{method}")
            case "drop":
                raise RefusalError(None)

    def _chat(self, chat_id: int) -> Json:
        if chat_id < 0:
            return {"id": chat_id, "type": "supergroup", "title": self._names[chat_id]}
        return {"id": chat_id, "type": "private", "first_name": self._names[chat_id]}

    def _admit(self, chat_id: int) -> None:
        if chat_id in self._moved:
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise RefusalError(400, upgraded, migrate_to_chat_id=self._moved[chat_id])
        if chat_id not in self._names:
            raise RefusalError(400, "Bad Request: chat not found")
        if chat_id in self._forbidden:
            raise RefusalError(403, f"Forbidden: {self._forbidden[chat_id]}")

    def _pace(self, chat_id: int) -> None:
        """A message a second in a chat, with a burst of three; 20 a minute in a group; 30 a second in all."""
        now = time.monotonic()
        for whose, most, seconds in [(chat_id, 3, 3), (None, 30, 1), *[(chat_id, 20, 60)] * (chat_id < 0)]:
            if len(times := self._posted[whose]) >= most and (wait := times[-most] + seconds - now) > 0:
                raise RefusalError(429, "Too Many Requests", retry_after=int(wait) + 1)
        self._posted[chat_id].append(now)
        self._posted[None].append(now)

    def _post(self, chat_id: int, files: dict[str, bytes], **sent: Any) -> Json:
        self._admit(chat_id)
        topic = sent.get("message_thread_id")
        shown = Shown(self._names[chat_id], files=files, thread=topic and str(topic))
        self._fill(shown, sent)
        if self.flood_control:
            self._pace(chat_id)
        message = {
            "message_id": next(self._numbers),
            "date": int(time.time()),
            "chat": self._chat(chat_id),
            "from": BOT,
        }
        message |= {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        shown.raw = sent | {"message": message}
        self._messages[chat_id, message["message_id"]] = shown
        self.chats[shown.chat].append(shown)
        return message

    def _fill(self, shown: Shown, sent: Json) -> None:
        text = rules.plain(
            sent.get("text", sent.get("caption", "")), sent.get("parse_mode"), 1024 if shown.files else 4096
        )
        require(text or shown.files, "message text is empty")
        shown.text, shown.buttons = text, labelled(rules.buttons(sent.get("reply_markup")))

    def _do_get_me(self) -> Json:
        return BOT

    def _do_get_updates(self, offset: int = 0, limit: int = 100, timeout: int = 0, allowed_updates=None) -> list[Json]:
        if self.webhook:
            raise RefusalError(409, "Conflict: can't use getUpdates method while webhook is active")
        self._kinds = self._kinds if allowed_updates is None else allowed_updates
        # One that is delivered again has not been seen yet, so the offset that is already past it cannot confirm it.
        self._pending = [each for each in self._pending if each.get("again") or each["update_id"] >= offset]
        self._poll = mine = object()
        cuts = self._cuts
        self.changed.notify_all()
        self.changed.wait_for(lambda: self._pending or self._poll is not mine, timeout)
        if self._cuts != cuts:
            raise RefusalError(None)
        if self._poll is not mine:
            raise RefusalError(409, "Conflict: terminated by other getUpdates request")
        batch = sorted(self._pending, key=lambda update: update["update_id"])[:limit]
        for update in batch:
            update.pop("again", None)
        return batch

    def _do_set_webhook(self, url: str, secret_token: str, allowed_updates: list[str], **_: Any) -> bool:
        if not re.match(r"https://[^/:]+(:(443|80|88|8443))?(/|$)", url):
            raise RefusalError(400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook")
        require(re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret_token), "secret token contains unallowed characters")
        self.webhook, self._kinds = {"url": url, "secret": secret_token}, allowed_updates
        return True

    def _do_delete_webhook(self, drop_pending_updates: bool = False) -> bool:
        require(not drop_pending_updates, "messages that were waiting would be lost")
        self.webhook = None
        return True

    def _do_set_my_commands(self, commands: list[Json], **_: Any) -> bool:
        rules.check_menu(commands)
        self.menu = [command["command"] for command in commands]
        return True

    def _do_send_chat_action(self, chat_id: int, **_: Any) -> bool:
        self._admit(chat_id)
        return True

    def _do_send_message(self, chat_id: int, **sent: Any) -> Json:
        return self._post(chat_id, {}, **sent)

    def _do_send_photo(self, chat_id: int, photo: tuple[str, bytes], **sent: Any) -> Json:
        require(photo[1].startswith((b"\x89PNG", b"\xff\xd8")) and len(photo[1]) <= 10 << 20, "IMAGE_PROCESS_FAILED")
        return self._post(chat_id, dict([photo]), **sent)

    def _do_send_document(self, chat_id: int, document: tuple[str, bytes], **sent: Any) -> Json:
        require(0 < len(document[1]) <= 50 << 20, "file must be non-empty, and at most 50 MB")
        return self._post(chat_id, dict([document]), **sent)

    def _do_edit_message_text(self, chat_id: int, message_id: int, **sent: Any) -> Json:
        self._admit(chat_id)
        if not (shown := self._messages.get((chat_id, message_id))):
            raise RefusalError(400, "Bad Request: message to edit not found")
        if all(sent.get(part) == shown.raw.get(part) for part in ("text", "reply_markup")):
            raise RefusalError(400, "Bad Request: message is not modified")
        self._fill(shown, sent)
        shown.raw |= {"reply_markup": None} | sent
        return shown.raw["message"]

    def _do_delete_message(self, chat_id: int, message_id: int) -> bool:
        if not (shown := self._messages.pop((chat_id, message_id), None)):
            raise RefusalError(400, "Bad Request: message to delete not found")
        self.chats[shown.chat].remove(shown)
        return True

    def _do_answer_callback_query(self, callback_query_id: str, text: str = "", **_: Any) -> bool:
        require(len(text) <= 200, "MESSAGE_TOO_LONG")
        if not (user := self._taps.pop(callback_query_id, None)):
            raise RefusalError(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        self.notices[user] += [text] * bool(text)
        return True

    def _do_get_file(self, file_id: str) -> Json:
        if file_id not in self._files:
            raise RefusalError(400, "Bad Request: invalid file_id")
        if (size := len(self._files[file_id])) > 20 << 20:
            raise RefusalError(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": size, "file_path": f"voice/{file_id}"}


def _form(content_type: str | None, body: bytes) -> Json:
    """An uploaded file becomes its name and its bytes."""
    fields: Json = {}
    if (content_type or "").startswith("multipart/"):
        for part in BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body).get_payload():
            name, content = part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True)
            fields[name] = (part.get_filename(), content) if part.get_filename() else content.decode()
    else:
        fields |= parse_qsl(body.decode(), keep_blank_values=True)
    return {
        name: each if name in STRINGS or isinstance(each, tuple) else json.loads(each) for name, each in fields.items()
    }
