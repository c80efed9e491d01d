"""The real command, in its own process."""

import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hatchling.build import build_wheel
from rich.console import Console

from adapters.chat.terminal import draw
from agent.replies.reply import Reply
from tests.fares.google_server import recording

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(database, google, tmp_path, model_path):
    def run(*arguments, lines=b"", **settings):
        environment = {"FAREBIRD_DATABASE_URL": database, "FAREBIRD_GOOGLE_URL": google.url, **settings}
        command = [Path(sys.executable).with_name("farebird"), *arguments]
        return subprocess.run(command, input=lines, capture_output=True, cwd=tmp_path, env=os.environ | environment)

    return run


def test_real_flights_from_a_recorded_page(run, google):
    google.script(recording("page_oneway_lhr_cdg.html"))
    line = {"user": "ana", "text": "cheapest from LHR to CDG on 15 August", "now": "2025-07-20T09:00:00+01:00"}
    offers = json.loads(run("chat", "--json", lines=json.dumps(line).encode()).stdout)["offers"]
    assert (offers[0]["price"], offers[0]["currency"], offers[0]["source"]) == (79, "USD", "google")


def test_each_unreadable_line_gets_an_error_and_the_next_is_served(run):
    bad = [
        b"",
        b"{",
        b"[1]",
        b"\xff\xfe\xfd",
        b'{"text": "hi"}',
        b'{"user": "a", "text": "hi", "now": "noon"}',
        b"x" * 3_000_000,
    ]
    done = run("chat", "--json", "--demo", lines=b"\n".join([*bad, b'{"user": "a", "text": "hello"}']))
    *errors, greeting = map(json.loads, done.stdout.splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert (greeting["calls"], done.returncode) == (["write"], 0)


def test_the_terminal_keeps_text_as_text():
    console = Console(record=True, file=io.StringIO())
    draw(console, Reply(["[bold]Air[/]"], summary="[/red]", closing=[":smile:"]))
    assert console.export_text().split() == ["bot>", "[bold]Air[/]", "[/red]", ":smile:"]


def test_the_terminal_draws_a_table(run):
    lines = b"boston to denver in 30 days\nfly to Xanadu instead\nquit\n"
    screen = run("chat", "--demo", lines=lines).stdout.decode()
    assert "BOS -> DEN" in screen
    assert "Airline" in screen
    assert "Xanadu" in screen


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("FAREBIRD_THREADS", "many", "FAREBIRD_THREADS"),
        ("FAREBIRD_MODEL", "nothing.gguf", "FAREBIRD_MODEL"),
        ("FAREBIRD_MODEL", __file__, "not a model"),
        ("FAREBIRD_DATABASE_URL", "nonsense", "Could not open the database"),
    ],
)
def test_a_wrong_setting_is_named_without_a_traceback(run, setting, value, message):
    done = run("chat", "--demo", **{setting: value})
    assert done.returncode == 1
    assert message in done.stderr.decode()
    assert "Traceback" not in done.stderr.decode()


def test_the_wheel_holds_all_the_data_and_no_training_code(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = set(zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))).namelist())
    assert names >= {
        "adapters/models/adapter/adapter.safetensors",
        "agent/understanding/words.txt",
        "agent/world/tables/airlines.csv",
        "grammars/calls.gbnf",
        "storage/migrations/versions/0001_users_and_watches.py",
    }
    assert not any(name.startswith(("training", "tests", "benchmarks")) for name in names)


def test_a_model_is_fetched_from_the_hub_by_repository_and_file(run, tmp_path):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path == "/owner/chat/resolve/main/small.gguf" else 404)
            for header, value in (("ETag", '"1"'), ("X-Repo-Commit", "a" * 40), ("Content-Length", "4")):
                self.send_header(header, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"GGUF")

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        where = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hub")}
        done = run("model", "prepare", FAREBIRD_MODEL="owner/chat/small.gguf", **where)
        hub.shutdown()
    assert Path(done.stdout.decode().strip()).read_bytes() == b"GGUF"
