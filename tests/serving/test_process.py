import signal
import subprocess
import sys

from benchmarks.crowd import FAULTS
from benchmarks.kills import drill
from benchmarks.served import Served, served
from tests.platforms.telegram_server import TelegramServer


def refusal(environment, folder):
    command = [sys.executable, "-m", "bot", "serve", "--demo"]
    ended = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, "Traceback" in ended.stderr) == (1, False)
    return ended.stderr


def test_kills_lose_and_repeat_nothing(model_path):
    counts = drill(messages=12, users=4, kills=2)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)


def test_a_second_serve_on_sqlite_is_refused_and_the_first_stops_cleanly(model_path, tmp_path):
    with TelegramServer() as telegram, served([telegram]) as bot:
        assert "Another `farebird serve`" in refusal(bot.environment, tmp_path)
        telegram.say("ana", "Boston to Zanzibar tomorrow")
        telegram.wait("ana", "ZNZ")
        bot.process.send_signal(signal.SIGTERM)
        assert bot.process.wait(60) == 0
        assert [word for word in ("Zanzibar", "Traceback", telegram.token) if word in bot.log.read_text()] == []


def test_a_wrong_token_stops_the_start(tmp_path):
    with TelegramServer() as telegram:
        environment = Served(tmp_path, [telegram]).environment | {"FAREBIRD_TELEGRAM_TOKEN": "1:wrong-secret"}
        said = refusal(environment, tmp_path)
    assert ("BotFather" in said, "wrong-secret" in said) == (True, False)
