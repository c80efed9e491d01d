"""One turn of a conversation, from a user's text to the reply."""

import threading
from dataclasses import replace
from datetime import datetime
from weakref import WeakValueDictionary
from zoneinfo import ZoneInfo

from agent.account import Account, Accounts
from agent.phrases import listed
from agent.replies.reply import Reply
from agent.replies.small_talk import EXAMPLE
from agent.tools.act import SEARCHING, act
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
from agent.understanding.audit import overlooked
from agent.understanding.calls import read_calls
from agent.understanding.message import normalise, recognise
from agent.understanding.translator import TooLongError, Translator
from agent.world.airports import airports

MAX_CHARACTERS = 1000
UNSURE_BELOW = 0.55
DEMO_NOTICE = "(Demo: flights and fares are invented.)"


def _local(now: datetime, account: Account) -> datetime:
    """The clock in the user's own zone, or else in that of their home airport."""
    profile = account.profile
    if profile.zone:
        return now.astimezone(ZoneInfo(profile.zone))
    return now.astimezone(airports()[profile.home[0]].zone) if profile.home else now


class Agent:
    def __init__(self, translator: Translator, source: FareSource, accounts: Accounts) -> None:
        self._translator, self._source, self._accounts = translator, source, accounts
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._registry = threading.Lock()

    def answer(self, user: str, text: str, now: datetime, *, zone_known: bool = True) -> Reply:
        """`zone_known` says that `now` is in the user's zone, and not merely in the server's."""
        with self._registry:
            lock = self._locks.setdefault(user, threading.Lock())
        with lock:
            account = self._accounts.load(user)
            reply = self._reply(account, text, now if zone_known else _local(now, account))
            self._accounts.save(user, account, reply.account)
        return replace(reply, closing=[*reply.closing, DEMO_NOTICE]) if self._source.is_demo else reply

    def _reply(self, account: Account, text: str, now: datetime) -> Reply:
        def only(line: str) -> Reply:
            return Reply(account, [line], calls=["write"])

        if len(text) > MAX_CHARACTERS:
            return only(f"That's {len(text):,} characters, and I read up to {MAX_CHARACTERS:,}. Could you shorten it?")
        words = normalise(text)
        if not any(character.isalnum() for character in words):
            return only(f"I didn't find any words in that. Tell me a trip, such as {EXAMPLE}.")
        message, conversation = recognise(words), account.conversation
        try:
            translation = self._translator.translate(conversation.context(), message)
        except TooLongError:
            return only("That's more than I can take in at once. Could you split it into shorter messages?")

        calls = read_calls(translation.line, message)
        turn = Turn(list(calls), now, conversation, conversation.search, account.profile, account.watches)
        reply = act(turn, account, self._source)
        doubts = []
        if {*SEARCHING, "remember", "watch_fare"} & set(reply.calls) and not turn.refused:
            if unused := overlooked(message, calls):
                quoted = listed(f'"{words}"' for words in unused)
                doubts = [f"I didn't use {quoted}. Should I? Tell me how."]
            elif translation.confidence < UNSURE_BELOW:
                doubts = ['I wasn\'t sure about that one. Did I get it right? If not, say "undo".']
        return replace(
            reply, closing=[*reply.closing, *doubts], asking=[*reply.asking, *(["confirmation"] * bool(doubts))]
        )
