"""People whose every message can be told by its reply, and the count of what went wrong for them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from sqlalchemy import Engine

from benchmarks.servers import until
from bot.serving.progress import SEARCHING
from storage.accounts import SqlAccounts
from tests.platforms.driver import ChatServer

AIRPORTS = {
    "Denver": "DEN",
    "Miami": "MIA",
    "Seattle": "SEA",
    "Atlanta": "ATL",
    "Tampa": "TPA",
    "Phoenix": "PHX",
    "Orlando": "MCO",
    "Detroit": "DTW",
    "Austin": "AUS",
    "Nashville": "BNA",
}
CITIES = tuple(AIRPORTS)
FAULTS = ("unanswered", "turns_lost", "turns_repeated", "users_out_of_order")
_CITY_OF = {code: city for city, code in AIRPORTS.items()}
_MARK = re.compile(r"(?:Your profile: home|^BOS \W+) ([A-Z]{3})", re.MULTILINE)
"""Only the first counts: a reply about the profile goes on to the search in hand."""


class Crowd:
    """Each message names the next city, so a reply shows which message it answers."""

    def __init__(self, servers: Sequence[ChatServer], size: int) -> None:
        self.servers = {f"user{number}": servers[number % len(servers)] for number in range(size)}
        self.names = list(self.servers)
        self._asked: dict[str, list[str]] = {name: [] for name in self.names}

    def _next_city(self, name: str) -> str:
        asked = self._asked[name]
        asked.append(CITIES[len(asked) % len(CITIES)])
        return asked[-1]

    def search(self, *names: str, days: int = 21) -> None:
        for name in names:
            self.servers[name].say(name, f"one way from Boston to {self._next_city(name)} in {days} days")

    def move(self, *names: str) -> None:
        """A short message, which changes the profile and searches nothing."""
        for name in names:
            self.servers[name].say(name, f"I live in {self._next_city(name)}")

    def account_of(self, name: str) -> str:
        return f"{self.servers[name].name}:{self.servers[name].id_of(name)}"

    def _replies(self, name: str) -> list[str]:
        shown = (message.text for message in self.servers[name].chats[name] if "Pause" not in message.buttons)
        return [_CITY_OF.get(mark[1], mark[1]) for text in shown if (mark := _MARK.search(text))]

    def answers(self, name: str) -> list[str]:
        """Sending is at least once, so a reply that follows itself is one answer."""
        return [city for city, _ in groupby(self._replies(name))]

    def await_confirmed(self, but: int = 0) -> None:
        servers = set(self.servers.values())
        until(lambda: sum(server.unconfirmed for server in servers) <= but, "messages to be confirmed")

    def await_answers(self, names: Iterable[str]) -> None:
        for name in names:
            until(lambda: len(self.answers(name)) >= len(self._asked[name]), f"an answer to {name}")  # noqa: B023

    def tally(self, engine: Engine) -> Counter[str]:
        counts, accounts = Counter(dict.fromkeys(("messages", *FAULTS), 0)), SqlAccounts(engine)
        for name, asked in self._asked.items():
            answers, turns = self.answers(name), accounts.load(self.account_of(name)).conversation.turns
            in_turn = iter(asked)
            counts["messages"] += len(asked)
            counts["unanswered"] += (Counter(asked) - Counter(answers)).total()
            counts["turns_lost"] += max(0, len(asked) - turns)
            counts["turns_repeated"] += max(0, turns - len(asked))
            counts["users_out_of_order"] += not all(city in in_turn for city in answers)
            counts["replies_sent_twice"] += len(self._replies(name)) - len(answers)
            counts["placeholders_left"] += [message.text for message in self.servers[name].chats[name]].count(SEARCHING)
        return counts
