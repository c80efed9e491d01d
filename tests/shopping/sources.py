"""The demo fares, with a budget of one's own, a record of the queries, and faults on request."""

import threading
from dataclasses import replace

from adapters.fares.demo import DemoFares
from agent.travel.fares import FaresUnavailableError


class Counted(DemoFares):
    def __init__(self, calls_per_search=120, calls_at_once=1):
        self.calls_per_search, self.calls_at_once = calls_per_search, calls_at_once
        self.asked = []
        self.fails_after = None
        self.change = lambda offer: offer
        """Gives an offer in place of the demo's, or None to withdraw it."""
        self.meeting: threading.Barrier | None = None

    def fares(self, query, now):
        if self.fails_after is not None and len(self.asked) >= self.fails_after:
            raise FaresUnavailableError("the source is down")
        self.asked.append(query)
        if self.meeting:
            self.meeting.wait()
        fares = super().fares(query, now)
        return replace(fares, offers=tuple(filter(None, map(self.change, fares.offers))))

    def taken(self):
        """The queries since this was last called."""
        asked, self.asked = self.asked, []
        return asked
