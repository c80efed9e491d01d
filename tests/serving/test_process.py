import subprocess
import sys

import pytest

from benchmarks.crowd import FAULTS
from benchmarks.fleet import environment_for, fleet
from benchmarks.kills import drill
from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer


def refusal(environment, folder):
    command = [sys.executable, "-m", "bot", "serve", "--demo"]
    ended = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, "Traceback" in ended.stderr) == (1, False)
    return ended.stdout + ended.stderr


def test_kills_lose_and_repeat_nothing(model_path):
    counts = drill(messages=12, users=4, kills=2)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)


def test_a_second_serve_on_sqlite_is_refused_and_the_first_stops_cleanly(database, tmp_path, model_path):
    with fleet(database=database) as bots:
        assert "Another `farebird serve`" in refusal(environment_for(bots.servers, database), tmp_path)
        bots.telegram.say("ana", "Boston to Zanzibar tomorrow")
        bots.telegram.wait("ana", "ZNZ")
        (bot,) = bots.members
        bot.process.terminate()
        assert (bot.process.wait(60), "Traceback" in bot.log.read_text()) == (0, False)


@pytest.mark.parametrize("setting", ["slack_app_token", "telegram_token"])
def test_a_wrong_token_stops_the_start_and_is_not_shown(setting, database, tmp_path):
    with SlackServer() as slack, TelegramServer() as telegram:
        said = refusal(environment_for([slack, telegram], database, **{setting: "1:mistaken"}), tmp_path)
    assert (setting.upper() in said, "mistaken" in said) == (True, False)
