import os
import pty
import select
import stat
import subprocess
import sys

import pytest
from dotenv import dotenv_values

from tests.platforms.slack_server import SlackServer
from tests.platforms.telegram_server import TelegramServer

COMMAND = [sys.executable, "-m", "bot", "init"]
TELEGRAM, BOT, APP = (f"FAREBIRD_{name}_TOKEN" for name in ("TELEGRAM", "SLACK_BOT", "SLACK_APP"))


class Folder:
    def __init__(self, path, telegram, slack):
        self.file, self.telegram = path / ".env", telegram
        given = telegram.environment | slack.environment
        self.tokens = {name: given.pop(name) for name in (TELEGRAM, BOT, APP)}
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FAREBIRD_")}
        self.process = {"cwd": path, "env": inherited | given}

    def init(self, *lines):
        typed = "".join(f"{line}\n" for line in lines)
        done = subprocess.run(COMMAND, input=typed, capture_output=True, text=True, timeout=90, **self.process)
        self.output = done.stdout + done.stderr
        assert "Traceback" not in self.output and not any(line in self.output for line in lines if line)
        return done.returncode

    @property
    def mode(self):
        return stat.S_IMODE(self.file.stat().st_mode)


@pytest.fixture
def folder(tmp_path):
    with TelegramServer() as telegram, SlackServer() as slack:
        yield Folder(tmp_path, telegram, slack)


def test_both_platforms_are_checked_and_saved_for_the_owner_alone(folder):
    assert folder.init(*(f" {token} " for token in folder.tokens.values())) == 0
    assert dotenv_values(folder.file) == folder.tokens and folder.mode == 0o600
    assert "@FarebirdTestBot on Telegram" in folder.output and "farebird serve" in folder.output


def test_the_rest_of_an_existing_file_is_kept(folder):
    rest = f"# mine\nOTHER='a b'\n{BOT}=xoxb-present\n"
    folder.file.write_text(f"{rest}{TELEGRAM}=1:old\nFAREBIRD_THREADS=2")
    folder.file.chmod(0o644)
    assert folder.init(folder.tokens[TELEGRAM]) == 0
    assert folder.file.read_text() == f"{rest}{TELEGRAM}={folder.tokens[TELEGRAM]}\nFAREBIRD_THREADS=2"
    assert folder.mode == 0o600


def test_a_wrong_token_is_not_saved_and_a_good_one_is(folder):
    assert folder.init("123:mistyped", folder.tokens[BOT], folder.tokens[APP]) == 1
    assert "Telegram does not accept" in folder.output
    assert list(dotenv_values(folder.file)) == [BOT, APP]


def test_swapped_slack_tokens_are_refused(folder):
    assert folder.init("", folder.tokens[APP], folder.tokens[BOT]) == 1
    assert "Nothing was saved for Slack" in folder.output and not folder.file.exists()


def test_an_outage_is_not_blamed_on_the_token(folder):
    folder.telegram.fail(500, methods=("getMe",))
    assert folder.init(folder.tokens[TELEGRAM]) == 1
    assert "Could not reach Telegram" in folder.output and not folder.file.exists()


def test_a_terminal_hides_tokens_and_asks_again_after_a_wrong_one(folder):
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    screen = b""
    with subprocess.Popen(COMMAND, start_new_session=True, **streams, **folder.process) as process:
        for asked, line in enumerate(["123:mistyped", folder.tokens[TELEGRAM], ""]):
            while screen.count(b"]: ") == asked:
                assert select.select([keyboard], [], [], 90)[0], screen
                screen += os.read(keyboard, 4096)
            os.write(keyboard, f"{line}\n".encode())
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0 and dotenv_values(folder.file) == {TELEGRAM: folder.tokens[TELEGRAM]}
    assert b"does not accept" in screen and b"mistyped" not in screen and folder.tokens[TELEGRAM].encode() not in screen
