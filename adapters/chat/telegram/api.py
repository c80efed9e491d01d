"""The Bot API's client, with its failures turned into the port's errors and its token kept out of them."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, Forbidden, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from adapters.chat.platform import BadTokenError, RejectedError, TryLaterError, UnreachableError

PATIENCE_SECONDS = 20
"""Well over the library's five, because a send that times out may have been delivered, and is sent again."""
KINDS = ["message", "callback_query", "my_chat_member"]
"""Always named, as Telegram otherwise keeps whatever list this token last asked for."""
_SHUT_OUT = ("chat not found", "peer_id_invalid", "rights to send", "chat_write_forbidden", "chat was deactivated")


class NoResultError(RejectedError):
    """The server answered, but not as Telegram does."""


class Api:
    def __init__(self, token: str, root: str) -> None:
        # These log whole URLs, which hold the token, and whole messages.
        logging.getLogger("telegram").setLevel(logging.CRITICAL)
        logging.getLogger("httpx").setLevel(logging.WARNING)
        os.environ["PTB_TIMEDELTA"] = "1"  # The library's switch from deprecated numbers of seconds.
        warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")

        self.root = root.rstrip("/")
        self._secret = token.rpartition(":")[2] or token  # In a file's URL the colon is spelled %3A.
        self._http = HTTPXRequest(read_timeout=PATIENCE_SECONDS, connect_timeout=10, pool_timeout=PATIENCE_SECONDS)
        self.bot = Bot(token, f"{self.root}/bot", f"{self.root}/file/bot", self._http, self._http)

    @contextmanager
    def calling(self) -> Iterator[Bot]:
        try:
            yield self.bot
        except TelegramError as error:
            failure = _translated(error)
            failure.args = (error.message.replace(self._secret, "[token]")[:200],)
            raise failure from None
        except KeyError:
            raise NoResultError("the answer holds no result") from None

    async def updates(self, offset: int | None, seconds: int) -> list[dict[str, Any]]:
        """Unparsed, since `Bot.get_updates` fails a whole batch, every time, over one update that it cannot read."""
        asked = {"offset": offset, "timeout": seconds, "allowed_updates": KINDS}
        with self.calling() as bot:
            return list(await bot.do_api_request("getUpdates", asked, read_timeout=seconds + PATIENCE_SECONDS))

    async def close(self) -> None:
        await self._http.shutdown()


def _translated(error: TelegramError) -> Exception:
    match error:
        case RetryAfter(retry_after=timedelta() as wait):
            return TryLaterError(wait.total_seconds())
        case InvalidToken():
            return BadTokenError()
        case Forbidden():
            return UnreachableError()
        case BadRequest():
            return UnreachableError() if any(why in error.message.lower() for why in _SHUT_OUT) else RejectedError()
    return TryLaterError()
