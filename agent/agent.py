"""One turn of a conversation, from a user's text or tap to the reply."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from time import perf_counter
from weakref import WeakValueDictionary
from zoneinfo import ZoneInfo

from agent.account import Account, Accounts
from agent.exchange import Answer, Request
from agent.phrases import listed
from agent.replies.reply import Reply
from agent.replies.small_talk import EXAMPLE
from agent.tools.act import act
from agent.tools.turn import SEARCHING, Turn
from agent.travel.fares import FareSource
from agent.travel.guide import Guide
from agent.understanding.audit import overlooked
from agent.understanding.calls import Call, read_calls, tapped_calls
from agent.understanding.message import normalise, recognise
from agent.understanding.translator import TooLongError, Translator
from agent.world.airports import airports

MAX_CHARACTERS = 1000
UNSURE_BELOW = 0.9
"""On development dialogues two thirds of the misread lines fall under this, and one in twenty of the others."""
DOUBTABLE = {*SEARCHING, "remember", "forget", "watch_fare", "plan_trip"}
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
        started = perf_counter()
        try:
            calls, doubt = (tapped_calls(request.calls), None) if request.calls else self._read(account, request.text)
        except _UnreadError as why:
            return Answer(Reply([str(why)]), account, calls=["write"])
        understood = perf_counter()

        account = account.at(request.scene) if request.scene and "#" not in request.calls else account
        now = request.now if request.zone_known else _local(request.now, account, calls)
        turn = Turn(
            calls,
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

    def _read(self, account: Account, text: str) -> tuple[list[Call], str | None]:
        """The text's calls, and a question where they may be wrong."""
        if len(text) > MAX_CHARACTERS:
            raise _UnreadError(
                f"That's {len(text):,} characters, and I read up to {MAX_CHARACTERS:,}. Could you shorten it?"
            )
        words = normalise(text)
        if not any(character.isalnum() for character in words):
            raise _UnreadError(f"I didn't find any words in that. Tell me a trip, such as {EXAMPLE}.")
        message = recognise(words)
        try:
            translation = self._translator.translate(account.conversation.context(), message)
        except TooLongError:
            raise _UnreadError(
                "That's more than I can take in at once. Could you split it into shorter messages?"
            ) from None
        calls = read_calls(translation.line, message)
        if unused := overlooked(message, calls):
            quoted = listed(f'"{words}"' for words in unused)
            return calls, f"I didn't use {quoted}. Should I? Tell me how."
        unsure = translation.confidence < UNSURE_BELOW
        return calls, 'I wasn\'t sure about that one. Did I get it right? If not, say "undo".' if unsure else None
