import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from adapters.models.files import model_name
from adapters.models.server import ServerTranslator
from agent.understanding.message import recognise
from agent.understanding.prompt import Context
from agent.understanding.translator import ModelUnavailableError
from benchmarks.servers import LlamaServer, running
from bot.doctor import run
from bot.settings import Settings
from tests.fares.google_server import page_of
from tests.fares.queries import offer
from tests.fares.server import Reply, Server
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in [name for name in os.environ if name.startswith("FAREBIRD_") and name.endswith(("_KEY", "_TOKEN"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def doctor(database, google, tmp_path, monkeypatch, capsys):
    """Returns each subject's verdict and words. Unless it is told otherwise, the model is a server with another."""
    monkeypatch.chdir(tmp_path)
    with Server() as other:
        other.script({"model_path": "/models/farebird-older.gguf"})

        def doctor(*, demo=False, **given):
            defaults = {"database_url": database, "google_url": google.url, "model_url": other.url}
            is_well = run(Settings(**defaults | given), demo=demo)
            lines = [line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines() if line[0] != " "]
            assert is_well == all(verdict != "FAIL" for verdict, *_ in lines)
            return {subject: f"{verdict} {words}" for verdict, subject, words in lines}

        yield doctor


def test_a_sound_setup_passes_and_a_wrong_token_fails_it(database, google, tmp_path, model_path):
    departs = datetime.combine(datetime.now().astimezone().date() + timedelta(30), datetime.min.time(), UTC)
    google.script(page_of([offer(destination="LHR", departs=departs + timedelta(hours=18))]))
    with TelegramServer() as telegram, SlackServer() as slack:

        def command(**changes):
            given = {"FAREBIRD_GOOGLE_URL": google.url, **telegram.environment, **slack.environment, **changes}
            line = [sys.executable, "-m", "bot", "doctor", "--database", database]
            return subprocess.run(line, env=os.environ | given, cwd=tmp_path, capture_output=True, text=True)

        sound, wrong = command(), command(FAREBIRD_TELEGRAM_TOKEN="1:wrong-secret")  # noqa: S106
    subjects = ["settings", "database", "model", "telegram", "slack", "google"]
    assert [line.split()[:2] for line in sound.stdout.splitlines()] == [["ok", subject] for subject in subjects]
    assert (sound.returncode, wrong.returncode, len(google.requests)) == (0, 1, 2)
    assert ("BotFather" in wrong.stdout, "wrong-secret" in wrong.stdout + wrong.stderr) == (True, False)


def test_each_failure_is_found_and_says_how_to_mend_it(doctor, google, tmp_path):
    (tmp_path / ".env").write_text("FAREBIRD_TELEGRAM_TOKN=1")
    (tmp_path / ".env").chmod(0o600)
    google.script(Reply(status=401))
    found = doctor(
        database_url="postgresql://ana:open@sesame@127.0.0.1/farebird",
        slack_bot_token="xoxb-alone",  # noqa: S106
        serpapi_key="the-key",
        serpapi_url=google.url,
        catalog=tmp_path / "nowhere",
    )
    assert "Did you mean FAREBIRD_TELEGRAM_TOKEN?" in found.pop("settings")
    mends = {
        "database": "%40",
        "model": f"has farebird-older.gguf, and this release needs {model_name()}",
        "slack": "FAREBIRD_SLACK_APP_TOKEN",
        "google": "FAREBIRD_GOOGLE_URL",
        "serpapi": "FAREBIRD_SERPAPI_KEY",
        "catalog": "nowhere",
    }
    assert {name: (words[:4], mends[name] in words) for name, words in found.items()} == dict.fromkeys(
        mends, ("FAIL", True)
    )
    assert [secret for secret in ("sesame", "the-key") if secret in str(found)] == []


def test_the_demo_asks_no_source_and_needs_no_token(doctor, google, each_database):
    found = doctor(demo=True, database_url=each_database)
    assert [found[subject].split()[0] for subject in ("database", "chats", "demo")] == ["ok", "note", "ok"]
    assert google.requests == []


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on the PATH; .ci/run installs it")
def test_llama_server_is_tried(doctor, model_path):
    with running(LlamaServer()) as server:
        assert doctor(demo=True, model_url=server.url)["model"].startswith(f"ok {model_path.name}")
    assert doctor(demo=True, model_url=server.url)["model"].startswith("FAIL llama-server cannot be reached")


@pytest.mark.parametrize("reply", [Reply(status=502), Reply(fault="drop")])
def test_a_proxy_with_no_llama_server_behind_it_is_no_fault_of_the_message(reply):
    with Server() as proxy:
        proxy.script(reply)
        with pytest.raises(ModelUnavailableError):
            ServerTranslator(proxy.url).translate(Context(), recognise("hello"))
