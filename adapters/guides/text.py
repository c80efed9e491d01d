"""Makes a source's names and links fit to show."""

import re

LONGEST_NAME = 120


def name(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_NAME]).split())


def link(text: str) -> str | None:
    address = f"https://{text}" if text.lower().startswith("www.") else text
    return address if re.fullmatch(r"https?://[^\s<>|]+", address, re.IGNORECASE) else None
