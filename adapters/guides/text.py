"""Makes a source's names and links fit to show."""

import re

LONGEST_NAME = 120

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def name(text: str) -> str:
    """On one line."""
    return " ".join(without_controls(text).split())[:LONGEST_NAME]


def link(text: str) -> str | None:
    address = f"https://{text}" if text.lower().startswith("www.") else text
    return address if re.fullmatch(r"https?://[^\s<>|]+", address, re.IGNORECASE) else None
