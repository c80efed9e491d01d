"""Aircraft types, and the makers and families that people ask for or avoid."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

_MAKERS = ("boeing", "airbus", "embraer", "bombardier", "atr", "de havilland", "sukhoi", "comac")
_BOEINGS = ("717", "737", "747", "757", "767", "777", "787")
_AIRBUSES = ("220", "318", "319", "320", "321", "330", "340", "350", "380")
_NEOS = ("320", "321", "330")
_EMBRAERS = ("170", "175", "190", "195")
_NICKNAMES = {
    "boeing": ("boing", "boeng"),
    "airbus": ("air bus",),
    "embraer": ("e-jet", "e jet", "ejet"),
    "atr": ("atr 42", "atr42", "atr-42", "atr 72", "atr72", "atr-72"),
    "sukhoi": ("superjet", "sukhoi superjet"),
    "737": ("737-700", "737-800", "737-900", "boeing 737-700", "boeing 737-800", "boeing 737-900"),
    "737 max": ("boeing max", "737-max", "max jet", "max plane", "max aircraft"),
    "747": ("jumbo", "jumbo jet", "queen of the skies", "747-8", "747-400"),
    "777": ("triple seven", "triple 7", "777-200", "777-300", "777-300er"),
    "787": ("dreamliner", "dream liner", "boeing dreamliner", "787 dreamliner", "787-8", "787-9", "787-10"),
    "a350": ("a350-900", "a350-1000"),
    "a380": ("superjumbo", "super jumbo", "double decker", "double-decker"),
    "crj": ("canadair", "bombardier crj", "crj 200", "crj200", "crj 700", "crj700", "crj 900", "crj900"),
    "erj": ("embraer erj", "erj 145", "erj145", "erj-145"),
    "dash 8": ("dash8", "dash-8", "q400"),
}


@dataclass(frozen=True, slots=True)
class Aircraft:
    code: str
    name: str
    range_km: int
    """The longest route that it usually flies with a full load."""
    wide: bool
    """Whether it has two aisles."""


@cache
def aircraft() -> Mapping[str, Aircraft]:
    """By IATA code."""
    table = (files("agent.world") / "tables" / "aircraft.csv").read_text(encoding="utf-8")
    return {
        row["code"]: Aircraft(row["code"], row["name"], int(row["range_km"]), row["wide"] == "1")
        for row in csv.DictReader(table.splitlines())
    }


@cache
def aircraft_names() -> Mapping[str, str]:
    """From what people type, in lower case and the singular, to the maker or family that `is_a` tests."""
    names = {maker: maker for maker in _MAKERS}
    for model in _BOEINGS:
        names |= dict.fromkeys((model, f"b{model}", f"boeing {model}"), model)
    for model in _AIRBUSES:
        names |= dict.fromkeys((f"a{model}", f"a-{model}", f"airbus a{model}", f"airbus {model}"), f"a{model}")
    for model in _NEOS:
        forms = (f"{maker}a{model}{gap}neo" for maker in ("", "airbus ") for gap in ("", " "))
        names |= dict.fromkeys(forms, f"a{model}neo")
    for model in _EMBRAERS:
        names |= dict.fromkeys((f"e{model}", f"e-{model}", f"embraer e{model}", f"embraer {model}"), f"embraer {model}")
    for stem in ("737 max", "737max", "boeing 737 max", "boeing 737max", "boeing max", "max"):
        names |= {f"{stem}{gap}{size}": "737 max" for gap in ("", " ", "-") for size in (8, 9)}
        # Alone, or before most numbers, "max" starts a limit: "max 10 hours".
        if stem != "max":
            names |= dict.fromkeys((stem, f"{stem} 7", f"{stem} 10"), "737 max")
    for family, nicknames in _NICKNAMES.items():
        names |= dict.fromkeys((family, *nicknames), family)
    return names


@lru_cache(maxsize=1024)
def is_a(aircraft_name: str, family: str) -> bool:
    """Whether an aircraft, as a fare source names it, is from this maker or of this family."""
    name = aircraft_name.lower()
    name = re.sub(r"canadair (rj|regional jet)", "bombardier crj", name)
    name = re.sub(r"embraer (e|emb |erj-)(?=1[79])", "embraer ", name)
    name = re.sub(r"-\d00(?= ?neo)", "", name)
    return re.sub(r"[ -]", "", family) in re.sub(r"[ -]", "", name)
