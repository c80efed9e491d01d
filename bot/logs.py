"""Logs as one JSON object a line, with no token or key in them, and by default nothing that a user wrote."""

import json
import logging
import re
import sys
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from traceback import format_tb
from urllib.parse import quote, quote_plus, unquote

from pydantic import SecretStr

from bot.settings import Settings
from storage.database import OUTAGES

HIDDEN = "[hidden]"
SHORTEST_SECRET = 4
"""Anything shorter is a part of too many words to be taken out of them."""
_SHAPES = (r"\d{5,}(?::|%3[Aa])[\w-]{30,}", r"\bx(?:ox[a-z]|app)-[\w-]{8,}", r"(?<=[?&]ticket=)[\w-]+")
"""Telegram's and Slack's tokens, and the ticket to a Slack socket, even where they are not the ones that are set."""
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")
_BUILT_IN = {*vars(logging.makeLogRecord({})), "asctime", "message"}

log = logging.getLogger(__name__)


def _secrets(settings: Settings) -> Iterator[str]:
    for name, value in settings:
        if isinstance(value, SecretStr):
            yield (secret := value.get_secret_value().strip())
            # What comes before the colon of a Telegram token is the bot's public id.
            yield secret.rpartition(":")[2]
        elif name.endswith("_url"):
            yield from (unquote(found[1] or found[2]) for found in _PASSWORD.finditer(str(value)))


class Redactor:
    def __init__(self, settings: Settings) -> None:
        forms = {
            form
            for secret in _secrets(settings)
            if len(secret) >= SHORTEST_SECRET
            for form in (secret, quote(secret, safe=""), quote_plus(secret), repr(secret)[1:-1])
        }
        self._pattern = re.compile("|".join([*map(re.escape, sorted(forms, key=len, reverse=True)), *_SHAPES]))

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)


class JsonFormatter(logging.Formatter):
    """A record's `extra` becomes fields."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._redact, self._may_quote = Redactor(settings), settings.log_messages

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        if record.exc_info and (error := record.exc_info[1]):
            fields["traceback"] = "".join(self._traceback(error, set()))
        return json.dumps(
            {
                name: value if isinstance(value, int | float) else self._redact(str(value))
                for name, value in fields.items()
            }
        )

    def _traceback(self, error: BaseException, seen: set[int]) -> Iterator[str]:
        seen.add(id(error))
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        for earlier in (cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
            if earlier and id(earlier) not in seen:
                yield from self._traceback(earlier, seen)
        yield "Traceback (most recent call last):\n"
        yield from format_tb(error.__traceback__)
        # Any other error's words may be a piece of the message that caused it.
        is_told = self._may_quote or isinstance(error, (OSError, ImportError, *OUTAGES))
        yield f"{type(error).__qualname__}: {error}\n" if is_told else f"{type(error).__qualname__}\n"


def start_logging(settings: Settings) -> None:
    """To standard error, warnings and uncaught errors included."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(settings))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(capture=True)
    # A line that cannot be written, as on a full disk, would otherwise be printed with its raw arguments.
    logging.raiseExceptions = False
    # Only our own loggers: at lower levels the libraries write out whole messages.
    for package in ("adapters", "agent", "bot", "storage"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
    sys.excepthook = lambda _, error, __: log.critical("Stopped by an error", exc_info=error)
    threading.excepthook = lambda ended: log.error("A thread stopped by an error", exc_info=ended.exc_value)
