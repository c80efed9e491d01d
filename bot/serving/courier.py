"""Sends one row of the outbox, at least once."""

import asyncio
import logging
import random
from collections.abc import Mapping
from functools import partial

from sqlalchemy import Connection

from adapters.chat.platform import Platform, RejectedError, TryLaterError, UnreachableError
from adapters.pictures import draw
from agent.replies.reply import Reply
from bot.metrics import SENDS, TURN_SECONDS
from bot.serving.limits import Pace
from bot.serving.store import Store
from storage.outbox import Part, enqueue
from storage.queue import OUTBOX, Job
from storage.watches import pause_chat

MOST_SENDS = 32
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.25, 30
SENT_DIRECTLY = "That's personal, so I've sent it to you directly."
OPEN_A_CHAT = "That's personal, and I can't write to you first. Open a direct chat with me and ask again there."
NOT_SHOWN = Reply(["I did that, but the chat wouldn't take my reply. Ask me again, for less at once."])

log = logging.getLogger(__name__)


def _close(connection: Connection, job: Job, part: Part, *, is_reachable: bool = True) -> None:
    if not OUTBOX.finish(connection, job):
        return
    if not is_reachable:
        pause_chat(connection, part.address)
    if part.asked_in:
        pointer = Reply([SENT_DIRECTLY if is_reachable else OPEN_A_CHAT])
        enqueue(connection, part.user, part.asked_in, pointer, prompted=True, placeholder=job.placeholder)


def _after_rejection(connection: Connection, job: Job, part: Part) -> None:
    """At least says that there is no reply, in place of any placeholder."""
    if part.prompted and not part.picture and part.reply != NOT_SHOWN:
        OUTBOX.release(connection, job, body=part.but(reply=NOT_SHOWN, file=None).model_dump(mode="json"))
    else:
        _close(connection, job, part)


class Courier:
    def __init__(self, store: Store, platforms: Mapping[str, Platform], pace: Pace) -> None:
        self._store, self._platforms, self._pace = store, platforms, pace

    async def handle(self, job: Job) -> None:
        part = Part.model_validate(job.body)
        if seconds := self._pace.wait(part.address):
            return await self._store.write(partial(OUTBOX.release, job=job, seconds=seconds, tries=job.tries - 1))
        await asyncio.sleep(self._pace.book(part.address))
        try:
            with TURN_SECONDS.labels("send").time():
                await self._send(part, None if part.asked_in else job.placeholder)
        except TryLaterError as error:
            if error.seconds:
                self._pace.hold(part.address, error.seconds)
            backoff = min(FIRST_WAIT_SECONDS * 2 ** min(job.tries, 10), LONGEST_WAIT_SECONDS) * random.uniform(0.5, 1)
            log.warning("Reply %d waits %.1f s for %s", job.id, error.seconds or backoff, part.address.platform)
            ending, outcome = "put_off", partial(OUTBOX.release, job=job, seconds=error.seconds or backoff)
        except UnreachableError:
            log.info("Reply %d is for a chat that is closed to us", job.id)
            ending, outcome = "unreachable", partial(_close, job=job, part=part, is_reachable=False)
        except RejectedError as error:
            log.error("Reply %d was rejected by %s: %s", job.id, part.address.platform, error)
            ending, outcome = "rejected", partial(_after_rejection, job=job, part=part)
        except Exception:
            log.exception("Reply %d could not be drawn", job.id)
            ending, outcome = "failed", partial(_after_rejection, job=job, part=part)
        else:
            ending, outcome = "sent", partial(_close, job=job, part=part)
        SENDS.labels(part.address.platform, ending).inc()
        return await self._store.write(outcome)

    async def _send(self, part: Part, placeholder: str | None) -> None:
        platform = self._platforms[part.address.platform]
        if part.reply:
            await platform.send(part.address, part.reply, part.scene, placeholder)
        elif part.file:
            await platform.upload(part.address, part.file.name, part.file.text.encode())
        elif part.picture:
            await platform.upload(part.address, f"{part.picture.kind}.png", await asyncio.to_thread(draw, part.picture))
