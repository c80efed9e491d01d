"""Wishes about who flies, and on what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agent.phrases import listed
from agent.travel.offers import Journey
from agent.travel.search import Alliance, Codes
from agent.wishes.base import Bend, JourneyWish
from agent.world.aircraft import is_a
from agent.world.airlines import airlines

ALLIANCES = {"star": "Star Alliance", "oneworld": "oneworld", "skyteam": "SkyTeam"}
LONGEST_LIST = 6


def airline_name(code: str) -> str:
    return airlines()[code].name if code in airlines() else code


def _names(codes: Sequence[str], joint: str) -> str:
    names = [airline_name(code) for code in codes]
    if len(names) > LONGEST_LIST:
        names[3:] = [f"{len(names) - 3} others"]
    return listed(names, joint)


def _flown(journeys: Iterable[Journey]) -> list[str]:
    return list(dict.fromkeys(segment.airline for journey in journeys for segment in journey.segments))


def _planes(families: Iterable[str]) -> str:
    return listed(
        (name.upper() if name in ("atr", "crj", "erj") else name.title().replace("Max", "MAX") for name in families),
        "or",
    )


@dataclass(frozen=True)
class AirlinesIn(JourneyWish):
    keys = ("airlines",)
    codes: Codes

    def words(self) -> str:
        return f"only {_names(self.codes, 'or')}"

    def holds(self, journey: Journey) -> bool:
        return all(segment.airline in self.codes for segment in journey.segments)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        others = [code for code in _flown(journeys) if code not in self.codes]
        return Bend(f"fly {_names(others, 'and')}", {"airlines": (*self.codes, *others)}, len(others))


@dataclass(frozen=True)
class NotAirlines(JourneyWish):
    keys = ("not_airlines",)
    codes: Codes

    def words(self) -> str:
        return f"no {_names(self.codes, 'or')}"

    def holds(self, journey: Journey) -> bool:
        return not any(segment.airline in self.codes for segment in journey.segments)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        needed = [code for code in _flown(journeys) if code in self.codes]
        rest = tuple(code for code in self.codes if code not in needed)
        return Bend(f"fly {_names(needed, 'and')}", {"not_airlines": rest or None}, len(needed))


@dataclass(frozen=True)
class InAlliance(JourneyWish):
    keys = ("alliance",)
    alliance: Alliance

    def words(self) -> str:
        return f"only {ALLIANCES[self.alliance]}"

    def has(self, code: str) -> bool:
        return code in airlines() and airlines()[code].alliance == self.alliance

    def holds(self, journey: Journey) -> bool:
        return all(self.has(segment.airline) for segment in journey.segments)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        outside = [code for code in _flown(journeys) if not self.has(code)]
        return Bend(f"fly {_names(outside, 'and')}, outside {ALLIANCES[self.alliance]}")


def _each_is(journey: Journey, families: Codes, wanted: bool) -> bool | None:
    planes = [segment.aircraft for segment in journey.segments]
    if any(plane and any(is_a(plane, family) for family in families) != wanted for plane in planes):
        return False
    return True if all(planes) else None


@dataclass(frozen=True)
class AircraftIn(JourneyWish):
    keys = ("aircraft",)
    families: Codes

    def words(self) -> str:
        return f"only {_planes(self.families)}"

    def holds(self, journey: Journey) -> bool | None:
        return _each_is(journey, self.families, wanted=True)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        return Bend("take any aircraft")


@dataclass(frozen=True)
class NotAircraft(JourneyWish):
    keys = ("not_aircraft",)
    families: Codes

    def words(self) -> str:
        return f"no {_planes(self.families)}"

    def holds(self, journey: Journey) -> bool | None:
        return _each_is(journey, self.families, wanted=False)

    def admitting(self, journeys: Sequence[Journey]) -> Bend:
        needed = [f for f in self.families if any(_each_is(j, (f,), wanted=False) is False for j in journeys)]
        rest = tuple(family for family in self.families if family not in needed)
        return Bend(f"allow {_planes(needed)}", {"not_aircraft": rest or None}, len(needed))
