"""One turn of a conversation, from a user's text or tap to the reply."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from time import perf_counter
from weakref import WeakValueDictionary
from zoneinfo import ZoneInfo

from agent.account import Account, Accounts
from agent.exchange import Answer, Request
from agent.replies.reply import Reply
from agent.replies.small_talk import EXAMPLE
from agent.tools.act import act
from agent.tools.doubts import question
from agent.tools.home import with_home
from agent.tools.turn import SEARCHING, Turn
from agent.travel.fares import FareSource
from agent.travel.guide import Guide
from agent.understanding.calls import Call, read_calls, tapped_calls
from agent.understanding.message import Message, normalise, recognise
from agent.understanding.translator import TooLongError, Translation, Translator
from agent.world.airports import airports

MAX_CHARACTERS = 1000
DOUBTABLE = {*SEARCHING, "remember", "forget", "watch_fare", "change_watch", "stop_watch", "plan_trip"}
_NEEDS_NO_SCENE = re.compile("#|Forget|Always")
"""A button for a watch or for the profile leaves the trip in hand as it is."""
DEMO_NOTICE = "(Demo: flights and fares are invented.)"


class _UnreadError(Exception):
    """The text cannot be translated. The message is the reply."""


def _local(now: datetime, account: Account, calls: Sequence[Call]) -> datetime:
    """The clock in the user's own zone, or else in that of their home airport, or of where the trip starts."""
    profile, search = account.profile, account.conversation.search
    if profile.zone:
        return now.astimezone(ZoneInfo(profile.zone))
    named = (code for call in calls if call.verb == "From" and call.value for code in call.value[0].airports())
    code = next(iter([*profile.home, *named, *(search.legs[0].origins if search else ())]), None)
    return now.astimezone(airports()[code].zone) if code else now


class Agent:
    def __init__(self, translator: Translator, source: FareSource, guide: Guide, accounts: Accounts) -> None:
        self._translator, self._source, self._guide, self._accounts = translator, source, guide, accounts
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._registry = threading.Lock()

    def answer(self, user: str, request: Request) -> Answer:
        """Takes a turn and stores what it changed."""
        with self._registry:
            lock = self._locks.setdefault(user, threading.Lock())
        with lock:
            account = self._accounts.load(user)
            answer = self.respond(account, request)
            if answer.errand == "erase":
                self._accounts.erase(user)
            else:
                self._accounts.save(user, account, answer.account)
        return answer

    def respond(self, account: Account, request: Request) -> Answer:
        """Takes a turn and stores nothing, so that the caller can commit it together with its reply."""
        started, account = perf_counter(), account.moved_to(request.address)
        try:
            message, translation = (
                (None, Translation(request.calls)) if request.calls else self._read(account, request.text)
            )
        except _UnreadError as why:
            return Answer(Reply([str(why)]), account, calls=["write"])
        if request.scene and not _NEEDS_NO_SCENE.search(request.calls):
            account = account.at(request.scene)
        new_turn = partial(self._turn, account, request)
        calls = read_calls(translation.line, message) if message else tapped_calls(translation.line)
        doubt = question(new_turn, message, calls, translation) if message else None
        understood = perf_counter()

        turn = new_turn(calls)
        answer = act(turn, account, self._source, self._guide)
        reply, doubts = answer.reply, [doubt] if doubt and DOUBTABLE & set(answer.calls) and not turn.refused else []
        is_invented = (self._guide if "plan_trip" in answer.calls and self._guide.has_flights else self._source).is_demo
        if reply.text:
            heard = [f'I heard: "{request.text}"'] * request.spoken
            closing = [*reply.closing, *doubts, *[DEMO_NOTICE] * is_invented]
            reply = replace(reply, opening=[*heard, *reply.opening], closing=closing)
        return replace(
            answer,
            reply=reply,
            asking=[*answer.asking, *["confirmation"] * len(doubts)],
            seconds={"understand": understood - started, "act": perf_counter() - understood},
        )

    def _turn(self, account: Account, request: Request, calls: list[Call]) -> Turn:
        now = request.now if request.zone_known else _local(request.now, account, calls)
        return Turn(
            list(calls),
            now,
            before=account.conversation,
            search=account.conversation.search,
            planning=account.conversation.planning,
            profile=account.profile,
            watches=account.watches,
            address=request.address,
            progress=request.progress,
            sent=request.sent and request.sent.astimezone(now.tzinfo),
            prices=self._accounts.prices,
            text=request.text,
        )

    def _read(self, account: Account, text: str) -> tuple[Message, Translation]:
        if len(text) > MAX_CHARACTERS:
            raise _UnreadError(
                f"That's {len(text):,} characters, and I read up to {MAX_CHARACTERS:,}. Could you shorten it?"
            )
        words = normalise(text)
        if not any(character.isalnum() for character in words):
            raise _UnreadError(f"I didn't find any words in that. Tell me a trip, such as {EXAMPLE}.")
        message = recognise(with_home(words, account))
        try:
            return message, self._translator.translate(account.conversation.context(), message)
        except TooLongError:
            raise _UnreadError(
                "That's more than I can take in at once. Could you split it into shorter messages?"
            ) from None
