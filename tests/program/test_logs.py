import json
import logging
from urllib.parse import quote

import pytest

from bot.logs import JsonFormatter
from bot.settings import Settings

SECRETS = {
    "telegram_token": "42:short-one",
    "telegram_webhook_secret": "hook_secret",
    "slack_bot_token": "xoxb-1-bot",
    "slack_signing_secret": "5191n9",
    "serpapi_key": 'a/b+"c" é',
    "duffel_key": " duffel_test_1\n",
}


def logged(message, error=None, settings=(), **extra):
    database = "postgresql://farebird:p%40ssw0rd@127.0.0.1/farebird"
    formatter = JsonFormatter(Settings(_env_file=None, database_url=database, **SECRETS, **dict(settings)))
    record = {"name": "bot", "levelname": "ERROR", "msg": message, "exc_info": error and (None, error, None), **extra}
    (line,) = formatter.format(logging.makeLogRecord(record)).splitlines()
    return json.loads(line)


def raised(error, cause=None):
    try:
        raise error from cause
    except Exception as caught:
        return caught


@pytest.mark.parametrize("secret", [*map(str.strip, SECRETS.values()), "p@ssw0rd", f"7000000002:{'A' * 35}"])
def test_a_secret_is_hidden_in_every_part_of_a_line(secret):
    text = f"/bot{secret}/ and /bot{quote(secret, safe='')}/"
    line = logged(text, raised(ExceptionGroup("", [raised(KeyError(), raised(OSError(text)))])), url=text)
    hidden = "/bot[hidden]/ and /bot[hidden]/"
    assert line["message"] == line["url"] == hidden
    assert f"OSError: {hidden}" in line["traceback"]


def test_a_traceback_quotes_a_user_only_where_that_is_asked_for():
    error = raised(ValueError("Zanzibar"))
    quiet, full = (logged("Failed", error, {"log_messages": on})["traceback"] for on in (False, True))
    assert ("in raised" in quiet, "ValueError" in quiet, "Zanzibar" in quiet) == (True, True, False)
    assert "ValueError: Zanzibar" in full


def test_a_line_has_its_fields_and_cannot_be_split():
    line = logged('one\n{"level": "info"}', row=7)
    assert line == {
        "time": line["time"],
        "level": "error",
        "logger": "bot",
        "message": 'one\n{"level": "info"}',
        "row": 7,
    }
