"""Small pieces of English that wishes and replies share."""

from collections.abc import Iterable
from datetime import date


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def nights_words(least: int, most: int) -> str:
    return f"{least}-{most} nights" if most > least else counted(least, "night")


def capital(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the names in them alone."""
    return words[:1].upper() + words[1:]


def length(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return f"{hours}h{rest:02}" if hours and rest else f"{hours}h" if hours else f"{rest} min"


def day(when: date, today: date | None = None) -> str:
    """With its year where that is not obvious from `today`."""
    far = today is not None and not 0 <= (when - today).days <= 300
    return f"{when:%a} {when.day} {when:%b}" + (f" {when.year}" if far else "")
