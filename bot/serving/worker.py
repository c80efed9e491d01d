"""Answers one message of the inbox. The account, the reply and the message's end are committed together."""

import asyncio
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection

from adapters.chat.platform import Incoming, Platform, TryLaterError
from agent.account import Account
from agent.agent import Agent
from agent.exchange import Answer
from agent.understanding.translator import ModelUnavailableError
from bot.metrics import TURN_SECONDS, TURNS
from bot.serving.access import link_lines
from bot.serving.limits import Pace
from bot.serving.progress import Progress
from bot.serving.reading import Reader, UnreadableError
from bot.serving.replying import reply_to, tell
from bot.serving.store import Store
from storage import inbox, people
from storage.accounts import read_account, write_account
from storage.database import OUTAGES, lock
from storage.outbox import enqueue
from storage.queue import INBOX, OUTBOX, Job
from storage.watches import pause_chat, resume_chat

MOST_TURNS, MOST_FRESH_TURNS = 64, 3
FREE_TRIES, MOST_STRIKES = 2, 6
"""A crash ends the tries of bystanders too. So after the free ones, suspects run one at a time, and those count."""
RETRY_SECONDS, LONGEST_TURN_SECONDS = 1, 900
APOLOGY = "Sorry, something went wrong with that message, and I changed nothing. Could you put it another way?"
KEPT = "I can't answer just now. I've kept your message and will answer as soon as I can."
STILL_IN = "Only your Telegram id stays, on the list of who may use this bot."
JOINED = (
    'Hi, I\'m Farebird. Start with "/fly Boston to Lisbon on May 3", then reply to my messages to go on. '
    "Each of you gets a search of your own."
)

log = logging.getLogger(__name__)


def _load(connection: Connection, person: str) -> tuple[people.Stamp, Account]:
    stamp = people.stamp_of(connection, person)
    return stamp, read_account(connection, stamp.user)


def _note_block(connection: Connection, job: Job, message: Incoming) -> None:
    if INBOX.finish(connection, job):
        (pause_chat if message.event == "blocked" else resume_chat)(connection, message.address)
        if message.event == "unblocked" and message.address.surface == "group":
            tell(connection, message, JOINED)


def _decline(connection: Connection, job: Job, message: Incoming, words: str, placeholder: str | None) -> None:
    if INBOX.finish(connection, job):
        tell(connection, message, words, placeholder=placeholder)


def _put_off(connection: Connection, job: Job, seconds: float) -> None:
    """The message is not at fault, so this try does not count."""
    inbox.strike(connection, job, -1 if job.tries > FREE_TRIES else 0)
    INBOX.release(connection, job, seconds, tries=job.tries - 1)


def _blame(connection: Connection, job: Job) -> None:
    """An error is surely the message's own, so it weighs more than a crash, which anything may have caused."""
    inbox.strike(connection, job)
    INBOX.release(connection, job, tries=max(job.tries, FREE_TRIES))


def _commit(
    connection: Connection,
    job: Job,
    message: Incoming,
    loaded: tuple[people.Stamp, Account],
    answer: Answer,
    placeholder: str | None,
) -> None:
    stamp, before = loaded
    user, reply = stamp.user, answer.reply
    lock(connection, user)
    if people.stamp_of(connection, job.lane) != stamp:
        # A turn on the user's other platform got there first, so this one is taken again from where that left off.
        _put_off(connection, job, 0)
        return
    if not INBOX.finish(connection, job):
        return
    if answer.errand != "erase":
        write_account(connection, user, before, answer.account)
    elif people.erase(connection, user):
        reply = replace(reply, opening=[*reply.opening, STILL_IN])
    if answer.errand == "link":
        reply = replace(reply, opening=[*reply.opening, *link_lines(connection, user, message)], private=True)
    if answer.page:
        enqueue(connection, user, message.address, answer.page, prompted=True)
    if not answer.page or reply.text or reply.files:
        reply_to(connection, user, message, reply, answer.scene, placeholder)


class Worker:
    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        pace: Pace,
        agent: Agent,
        reader: Reader,
        *,
        log_messages: bool,
    ) -> None:
        self._store, self._platforms, self._pace, self._agent, self._reader = store, platforms, pace, agent, reader
        self._log_messages = log_messages
        self._threads = ThreadPoolExecutor(MOST_TURNS, "turn")
        self._dock = asyncio.Lock()

    async def handle(self, job: Job) -> None:
        message, write = Incoming.model_validate(job.body), self._store.write
        if message.event in ("blocked", "unblocked"):
            await write(lambda db: _note_block(db, job, message))
            return self._store.wake(OUTBOX.name)
        progress = Progress(self._store, self._pace, self._platforms[message.address.platform], message.address, job)
        TURN_SECONDS.labels("wait").observe(max(0, (datetime.now(UTC) - job.created).total_seconds()))
        is_suspect = job.tries > FREE_TRIES
        async with self._dock if is_suspect else nullcontext():
            try:
                if is_suspect and await write(partial(inbox.strike, job=job)) > MOST_STRIKES:
                    log.error("Gave up on message %d", job.id)
                    raise UnreadableError(APOLOGY)
                await self._answer(job, message, progress)
            except UnreadableError as error:
                TURNS.labels("declined").inc()
                await write(
                    partial(_decline, job=job, message=message, words=str(error), placeholder=progress.placeholder)
                )
            except (ModelUnavailableError, TryLaterError, *OUTAGES) as error:
                TURNS.labels("put_off").inc()
                if not job.placeholder:
                    log.warning("Message %d has to wait: %s", job.id, type(error).__name__)
                    await progress.show(KEPT)
                seconds = error.seconds if isinstance(error, TryLaterError) else None
                await write(partial(_put_off, job=job, seconds=seconds or RETRY_SECONDS))
            except Exception:
                TURNS.labels("failed").inc()
                log.exception("Message %d failed", job.id)
                await write(partial(_blame, job=job))
        return self._store.wake(OUTBOX.name)

    async def _answer(self, job: Job, message: Incoming, progress: Progress) -> None:
        async with progress.showing():
            with TURN_SECONDS.labels("read").time():
                loaded = stamp, account = await self._store.read(lambda db: _load(db, job.lane))
                request = await self._reader.request(self._platforms[message.address.platform], message, stamp.user)
            # A zone that the user has told us outranks the platform's.
            request = replace(
                request, progress=progress.tell, zone_known=request.zone_known and not account.profile.zone
            )
            turn = asyncio.wrap_future(self._threads.submit(self._agent.respond, account, request))
            if not (await asyncio.wait([turn], timeout=LONGEST_TURN_SECONDS))[0]:
                log.error("Message %d hangs", job.id)
                raise UnreadableError(APOLOGY)
            answer = turn.result()
        with TURN_SECONDS.labels("commit").time():
            await self._store.write(lambda db: _commit(db, job, message, loaded, answer, progress.placeholder))
        for stage, seconds in answer.seconds.items():
            TURN_SECONDS.labels(stage).observe(seconds)
        TURNS.labels("answered").inc()
        seconds = round(sum(answer.seconds.values()), 3)
        fields = {"platform": message.address.platform, "calls": " ".join(answer.calls), "seconds": seconds}
        said = {"text": request.text or request.calls} if self._log_messages else {}
        log.info("Answered message %d", job.id, extra={**fields, **said})
