"""Wishes about stops, connections and the journey's length."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.phrases import counted, length, listed
from agent.travel.offers import Journey
from agent.travel.search import Codes
from agent.wishes.base import Bend, JourneyWish


def _connections(journey: Journey) -> set[str]:
    """Both airports, where a connection changes from one to another."""
    return {s.destination for s in journey.segments[:-1]} | {s.origin for s in journey.segments[1:]}


def _layovers(journeys: Sequence[Journey]) -> list[int]:
    return [layover.minutes for journey in journeys for layover in journey.layovers]


@dataclass(frozen=True)
class MaxStops(JourneyWish):
    keys = ("max_stops",)
    most: int

    def words(self) -> str:
        return f"at most {counted(self.most, 'stop')}" if self.most else "nonstop"

    def holds(self, journey: Journey) -> bool:
        return journey.stops <= self.most

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        most = max(journey.stops for journey in journeys)
        return Bend(f"allow {counted(most, 'stop')}", {"max_stops": most}, most)


@dataclass(frozen=True)
class Via(JourneyWish):
    keys = ("via",)
    codes: Codes

    def words(self) -> str:
        return f"via {listed(self.codes, 'or')}"

    def holds(self, journey: Journey) -> bool:
        return any(layover.airport in self.codes for layover in journey.layovers)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        return Bend(f"skip {listed(self.codes, 'or')}")


@dataclass(frozen=True)
class NotVia(JourneyWish):
    keys = ("not_via",)
    codes: Codes

    def words(self) -> str:
        return f"not via {listed(self.codes, 'or')}"

    def holds(self, journey: Journey) -> bool:
        return _connections(journey).isdisjoint(self.codes)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        needed = [code for code in self.codes if any(code in _connections(journey) for journey in journeys)]
        rest = tuple(code for code in self.codes if code not in needed)
        return Bend(f"connect in {listed(needed)}", {"not_via": rest or None}, len(needed))


@dataclass(frozen=True)
class MaxMinutes(JourneyWish):
    keys = ("max_minutes",)
    most: int

    def words(self) -> str:
        return f"at most {length(self.most)}"

    def holds(self, journey: Journey) -> bool:
        return journey.minutes <= self.most

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        most = max(journey.minutes for journey in journeys)
        return Bend(f"travel for {length(most)}", {"max_minutes": most}, most)


@dataclass(frozen=True)
class MinLayover(JourneyWish):
    keys = ("min_layover",)
    least: int

    def words(self) -> str:
        return f"layovers of {length(self.least)} or more"

    def holds(self, journey: Journey) -> bool:
        return all(layover.minutes >= self.least for layover in journey.layovers)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        least = min(_layovers(journeys))
        return Bend(f"connect in {length(least)}", {"min_layover": least}, -least)


@dataclass(frozen=True)
class MaxLayover(JourneyWish):
    keys = ("max_layover",)
    most: int

    def words(self) -> str:
        return f"layovers of {length(self.most)} at most"

    def holds(self, journey: Journey) -> bool:
        return all(layover.minutes <= self.most for layover in journey.layovers)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        most = max(_layovers(journeys))
        return Bend(f"wait {length(most)} at a connection", {"max_layover": most}, most)
