"""A service on loopback, which gives scripted replies and records what it was asked."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

RECORDINGS = Path(__file__).parents[3] / "shared" / "providers"


def recorded(name: str) -> str:
    """Skips the test where the recordings are absent."""
    if not RECORDINGS.is_dir():
        pytest.skip("the recordings in ../shared are absent")
    return (RECORDINGS / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Reply:
    body: str = ""
    status: int = 200
    location: str | None = None
    fault: str | None = None
    """`drop` hangs up at once, `cut` part of the way through the body, and `stall` never answers.

    `drip` sends a body that never ends, a byte at a time, and `drip headers` does so before the body.
    """
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    path: str
    parameters: dict[str, str]
    headers: dict[str, str]
    body: str = ""


Scripted = Reply | str | dict


class Server:
    """Use it in a `with` block, and give `url` to the client."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self._replies: list = [Reply(status=404)]
        self._lock = threading.Lock()
        self._closing = threading.Event()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(ConnectionError):
                    answer(self)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_) -> None:
                pass

        class Http(ThreadingHTTPServer):
            request_queue_size = 128

        self._http = Http(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self) -> "Server":
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies: Scripted | Callable[[Request], Scripted]) -> None:
        """The next replies, in order, of which the last repeats. A string is a page, and a dict is JSON."""
        with self._lock:
            self._replies = list(replies)

    def _next(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply if isinstance(reply, str) else json.dumps(reply))

    def _answer(self, handler: BaseHTTPRequestHandler) -> None:
        address = urlsplit(handler.path)
        headers = {name.lower(): value for name, value in handler.headers.items()}
        sent = handler.rfile.read(int(headers.get("content-length", 0))).decode()
        reply = self._next(Request(address.path, dict(parse_qsl(address.query)), headers, sent))
        if reply.fault == "stall":
            self._closing.wait()
        if reply.fault in ("drip", "drip headers"):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"\r\n" if reply.fault == "drip" else b"Padding: "))
            while not self._closing.wait(0.01):
                handler.wfile.write(b"x")
        if reply.fault not in (None, "cut"):
            return
        body = reply.body.encode()
        handler.send_response(reply.status)
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body)), **reply.headers}
        for name, value in (headers | ({"Location": reply.location} if reply.location else {})).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body[: len(body) // 2] if reply.fault == "cut" else body)
