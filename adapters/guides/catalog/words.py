"""Reads the cells that hold words: yes or no, lists, room types, house rules and means of transport."""

import re
from typing import Literal

from agent.travel.guide import Room, Rule
from agent.world.places import name_key

_YES = ("yes", "y", "true", "1", "1 0", "x", "allowed", "ok")
_NO = ("no", "n", "false", "0", "0 0", "not allowed")
_ROOMS: dict[Room, str] = {
    "shared": r"shared(?! bath)|dorm|bunk",
    "private": r"private room|room in",
    "entire": r"entire|whole|apartment|\bapt\b|house|home|flat|villa|studio|cabin|cottage|condo",
}
_HOTEL_ROOM = re.compile(r"private|room|hotel|single|double|twin|king|queen|suite|standard|superior|deluxe")
_RULES: dict[Rule, str] = {
    "pets": r"\b(?:pets?|dogs?|animals?)\b",
    "smoking": r"smok",
    "parties": r"\b(?:part(?:y|ies)|events?)\b",
    "children": r"\b(?:child|kids?\b|infants?|minors?)",
    "visitors": r"\b(?:visitors?|(?:outside|extra|unregistered) guests?)\b",
}
_REFUSES = re.compile(r"\b(?:no|non|not|never|prohibited|forbidden|banned)\b|nonsmok|(?:smoke|pet|child) free")
_ALLOWS = re.compile(r"allowed|permitted|welcome|friendly|\b(?:ok|okay|yes|fine)\b|request")


def yes(text: str) -> bool:
    if (word := name_key(text)) not in _YES + _NO:
        raise ValueError("is neither yes nor no")
    return word in _YES


def items(text: str) -> tuple[str, ...]:
    return tuple(item for part in re.split(r"[,;|/\n]", text) if (item := part.strip()))


def room(text: str) -> Room | None:
    words = name_key(text)
    known = next((kind for kind, pattern in _ROOMS.items() if re.search(pattern, words)), None)
    return known or ("private" if _HOTEL_ROOM.search(words) else None)


def forbidden(text: str) -> frozenset[Rule]:
    """In "no pets, smoking or parties" and "pets and parties are not allowed", one word refuses a whole list."""
    found: set[Rule] = {"children"} if re.search(r"adults?.only", text, re.IGNORECASE) else set()
    for sentence in re.split(r"[.;|\n]", text):
        waiting: list[Rule] = []
        refusing = False
        for clause in map(name_key, re.split(r"[,&/]| and | but ", sentence, flags=re.IGNORECASE)):
            waiting += [rule for rule, pattern in _RULES.items() if re.search(pattern, clause)]
            if _REFUSES.search(clause):
                refusing = True
            elif _ALLOWS.search(clause):
                waiting, refusing = [], False
            if refusing:
                found.update(waiting)
    return frozenset(found)


def mode(text: str) -> Literal["drive", "taxi"]:
    if re.search(r"taxi|cab|transfer", text, re.IGNORECASE):
        return "taxi"
    if re.search(r"driv|car", text, re.IGNORECASE):
        return "drive"
    raise ValueError("is neither drive nor taxi")
