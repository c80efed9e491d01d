"""Telegram as a `Platform`."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from cachetools import LRUCache
from telegram import InlineKeyboardMarkup, LinkPreviewOptions, Message, ReplyParameters, Update
from telegram.constants import CallbackQueryLimit, ChatAction, ParseMode
from telegram.error import ChatMigrated

from adapters.chat.platform import (
    FAILURES,
    Accept,
    BadTokenError,
    RejectedError,
    SetupError,
    TryLaterError,
    UnreachableError,
    Voice,
)
from adapters.chat.telegram.api import Api, NoResultError
from adapters.chat.telegram.drawing import draw
from adapters.chat.telegram.pages import Page
from adapters.chat.telegram.receiving import Webhook, persist, poll, serve
from adapters.chat.telegram.updates import MENU, NAME, read, thread_of
from agent.address import Address
from agent.replies.reply import Reply

__all__ = ["TelegramPlatform", "Webhook"]

BAD_TOKEN = (
    "Telegram does not accept FAREBIRD_TELEGRAM_TOKEN. Send /mybots to @BotFather, choose the bot and then "  # noqa: S105
    "API Token, and give that to `farebird init`."
)

log = logging.getLogger(__name__)


class TelegramPlatform:
    name = NAME
    typing_seconds = 3

    def __init__(self, token: str, api_url: str, webhook: Webhook | None = None) -> None:
        self._api, self._webhook = Api(token, api_url), webhook
        # A secret made from the token is the same in every worker and after every restart.
        self._secret = (webhook and webhook.secret) or hashlib.sha256(f"webhook {token}".encode()).hexdigest()
        self._moved: dict[int, int] = {}
        self._pages_sent: LRUCache[tuple[Address, tuple[Page, ...]], int] = LRUCache(1000)
        self._background: set[asyncio.Task[None]] = set()

    async def open(self) -> str:
        """Changes nothing at Telegram, so it can check a token that a running bot is using."""
        if not re.fullmatch(r"[A-Za-z0-9_:-]+", self._api.bot.token):
            raise SetupError(BAD_TOKEN)
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self._secret):
            raise SetupError("FAREBIRD_TELEGRAM_WEBHOOK_SECRET may only hold up to 256 letters, digits, _ and -.")
        try:
            with self._api.calling() as bot:
                return str((await bot.get_me()).username)
        except (AttributeError, NoResultError, TypeError):
            raise SetupError("FAREBIRD_TELEGRAM_API_URL does not answer as a Bot API server does.") from None
        except (BadTokenError, RejectedError, UnreachableError):
            raise SetupError(BAD_TOKEN) from None

    async def listen(self, accept: Accept) -> None:
        take = partial(self._take, accept)
        self._start(persist("set the Telegram command menu", self._set_menu))
        try:
            await (serve(self._api, take, self._webhook, self._secret) if self._webhook else poll(self._api, take))
        finally:
            for task in self._background:
                task.cancel()
            await asyncio.gather(*self._background, return_exceptions=True)

    async def zone_of(self, sender: str) -> str | None:
        return None

    async def show_typing(self, address: Address) -> None:
        with self._api.calling() as bot:
            await bot.send_chat_action(self._chat(address), ChatAction.TYPING, thread_of(address)[0])

    async def show_progress(self, address: Address, text: str, placeholder: str | None) -> str:
        return await self._show(address, draw(Reply([text]), "")[0], placeholder, silent=True)

    async def send(self, address: Address, reply: Reply, scene: str, placeholder: str | None = None) -> None:
        pages = tuple(draw(reply, scene))
        if placeholder and not pages:
            await self._delete(address, placeholder)
        # A long reply that meets a rate limit goes on from there, or each new try would meet the limit again.
        for at in range(self._pages_sent.pop((address, pages), 0), len(pages)):
            try:
                await self._show(address, pages[at], None if at else placeholder, silent=at > 0)
            except TryLaterError:
                self._pages_sent[address, pages] = at
                raise

    async def upload(self, address: Address, name: str, content: bytes) -> None:
        bot = self._api.bot
        method = (
            partial(bot.send_photo, photo=content)
            if name.endswith(".png")
            else partial(bot.send_document, document=content)
        )
        try:
            await self._post(address, partial(method, filename=name))
        except BadTokenError:
            # The library reads every 404 as a wrong token, and waiting for a new one would hold up the whole chat.
            with self._api.calling():
                await bot.get_me()
            raise RejectedError("the server takes no such file") from None

    async def download(self, voice: Voice, most_bytes: int) -> bytes:
        with self._api.calling() as bot:
            # This size is Telegram's own, unlike the one in the message.
            file = await bot.get_file(voice.reference)
            if file.file_path and (file.file_size or 0) <= most_bytes:
                content = await file.download_as_bytearray()
                if len(content) <= most_bytes:
                    return bytes(content)
        raise RejectedError(f"the file is over {most_bytes} bytes")

    async def close(self) -> None:
        await self._api.close()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _set_menu(self) -> None:
        with suppress(BadTokenError, RejectedError), self._api.calling() as bot:
            await bot.set_my_commands(list(MENU.items()))

    async def _take(self, accept: Accept, data: dict[str, Any]) -> None:
        try:
            update = Update.de_json(data, self._api.bot)
            incoming = read(update, self._api.bot.bot)
        except Exception as error:  # It would fail each time that it came again, and hold up all that follow.
            log.warning("Skipped Telegram update %r, which is unreadable: %s", data.get("update_id"), type(error))
            return
        notice = await accept(incoming) if incoming else None
        if update.callback_query:
            self._start(self._answer(update.callback_query.id, notice))

    async def _answer(self, tap: str, notice: str | None) -> None:
        """Stops the button's spinner. The tap is stored by now, so a late or failed answer loses nothing."""
        text = notice and notice[: CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH]
        with suppress(*FAILURES), self._api.calling() as bot:
            await bot.answer_callback_query(tap, text, show_alert=bool(text))

    def _chat(self, address: Address) -> int:
        return self._moved.get(int(address.id), int(address.id))

    async def _show(self, address: Address, page: Page, placeholder: str | None, silent: bool) -> str:
        content: dict[str, Any] = {
            "text": page.html,
            "parse_mode": ParseMode.HTML,
            "link_preview_options": LinkPreviewOptions(is_disabled=True),
            "reply_markup": InlineKeyboardMarkup(page.rows) if page.rows else None,
        }
        if placeholder:
            try:
                with self._api.calling() as bot, suppress(ChatMigrated):
                    await bot.edit_message_text(chat_id=self._chat(address), message_id=int(placeholder), **content)
                    return placeholder
            except (BadTokenError, RejectedError) as error:
                if "not modified" in str(error):
                    return placeholder
        posted = await self._post(address, partial(self._api.bot.send_message, disable_notification=silent, **content))
        if placeholder:
            await self._delete(address, placeholder)
        return str(posted.message_id)

    async def _delete(self, address: Address, placeholder: str) -> None:
        """In the chat's first id, as a supergroup that it became has other messages under the same numbers."""
        with suppress(*FAILURES), self._api.calling() as bot:
            await bot.delete_message(int(address.id), int(placeholder))

    async def _post(self, address: Address, method: Callable[..., Awaitable[Message]]) -> Message:
        topic, quoted = thread_of(address)
        moved = int(address.id) in self._moved
        quote = ReplyParameters(quoted, allow_sending_without_reply=True) if quoted and not moved else None
        with self._api.calling():
            try:
                return await method(chat_id=self._chat(address), message_thread_id=topic, reply_parameters=quote)
            except ChatMigrated as error:
                # A group that becomes a supergroup gets a new id, and numbers its messages afresh.
                self._moved[int(address.id)] = error.new_chat_id
                return await method(chat_id=error.new_chat_id)
