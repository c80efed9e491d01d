"""Other words for a labelled span. Names that get a stand-in all look alike, so these lean to the ones that do not."""

import re
from collections.abc import Callable
from functools import cache
from random import Random

from agent.understanding.recognise.dates import MONTHS, WEEKDAYS
from agent.understanding.recognise.measures import CUISINES
from agent.understanding.text import common_words
from agent.world.airlines import airlines
from agent.world.places import gazetteer

KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
PLANES = ("boeing", "airbus", "737 max", "737", "787", "a380", "a350", "777", "dreamliner", "embraer", "a321", "747")
DAY_PARTS = ("morning", "afternoon", "evening")


def slip(word: str, random: Random) -> str:
    """A typing mistake, after the first letter."""
    at = random.randrange(1, len(word) - 1)
    row = next((row for row in KEYBOARD if word[at] in row), word[at])
    beside = row[max(0, min(len(row) - 1, row.index(word[at]) + random.choice((-1, 1))))]
    middle = random.choice((word[at + 1], word[at + 1] + word[at], word[at] * 2 + word[at + 1], beside + word[at + 1]))
    return word[:at] + middle + word[at + 2 :]


@cache
def _places() -> tuple[list[str], list[str]]:
    known = gazetteer()
    busy = [key for key, places in known.names.items() if places[0].rank > 0.03 and len(key) > 4]
    small = [key for key, places in known.names.items() if 0 < places[0].rank < 0.02][::5]
    wordy = [key for key, places in known.names.items() if key in common_words() and places[0].rank > 0.02]
    wordy += [code for code, place in known.codes.items() if code in common_words() and place.rank > 0.13] * 3
    return busy, wordy * (len(small) // len(wordy)) * 3 + small


def place(old: str, random: Random) -> str:
    busy, doubtful = _places()
    roll = random.random()
    if roll < 0.16:
        return random.choice(doubtful)
    if roll < 0.21:
        return slip(random.choice(busy), random)
    if roll < 0.23:
        return "".join(random.choice("bdklmnrstvxz") + random.choice("aeiou") for _ in range(random.randint(3, 4)))
    return random.choice(busy) if roll < 0.7 else old


def airline(old: str, random: Random) -> str:
    if random.random() < 0.6:
        return old
    if random.random() < 0.5:
        return random.choice(
            ("american", "alaska", "spirit", "frontier", "turkish", "qatar", "singapore", "virgin", "swiss", "b6")
        )
    return random.choice(list(airlines().values())[:60]).name.lower()


def aircraft(_: str, random: Random) -> str:
    return random.choice(PLANES)


def date(old: str, random: Random) -> str:
    if random.random() < 0.75 or re.search(r"20\d\d", old) or not re.search(r"\d.*[a-z]{3}|[a-z]{3}.*\d|day$", old):
        return old
    day = random.randint(1, 28)
    ordinal = {1: "1st", 2: "2nd", 3: "3rd", 21: "21st", 22: "22nd", 23: "23rd"}.get(day, f"{day}th")
    month, weekday = random.choice(MONTHS), random.choice(WEEKDAYS)
    early = random.choice(("1st", "2nd", "3rd", "4th", "5th", "first", "second"))
    return random.choice(
        (f"the {early}", f"{month} {ordinal}", random.choice(("sat", "sun", "wed")), weekday, "easter", "next week")
    )


def time(old: str, random: Random) -> str:
    if old in DAY_PARTS:
        return random.choice(DAY_PARTS)
    if not re.fullmatch(r"[\d:]+ ?[ap]m|\d+:\d\d|noon", old) or random.random() < 0.4:
        return old
    hour, minute, half = random.randint(1, 12), random.choice(("00", "15", "30", "45")), random.choice(("am", "pm"))
    forms = (f"{hour}{half}", f"{hour} {half}", f"{hour}:{minute}{half}", f"{hour}{minute} {half}", f"{hour}:{minute}")
    return random.choice((*forms, f"{hour + 11:02}:{minute}", "noon", f"{hour} o'clock", f"{hour}{half}"))


def amount(old: str, random: Random) -> str:
    if random.random() < 0.4:
        return old
    figure = random.choice((random.randrange(60, 1000, 10), random.randrange(100, 3000, 50)))
    if old.isdigit():
        return str(figure)
    sign, name = random.choice("$$$£€₹"), random.choice(("dollars", "bucks", "euros", "quid", "usd", "cad", "eur"))
    return random.choice(
        (
            f"{sign}{figure:,}",
            f"{sign}{figure}",
            f"{figure} {name}",
            str(figure),
            f"{figure // 1000 + 1}.{figure % 7 + 1}k",
        )
    )


def cuisine(_: str, random: Random) -> str:
    plain = [name for name in CUISINES.split("|") if name.isalpha()]
    return random.choice(plain[: random.choice((9, 60))])


def counted(old: str, random: Random) -> str:
    return re.sub(r"^[2-9](?= ?[ndh])", str(random.randint(2, 12)), old)


SWAPS: dict[str, Callable[[str, Random], str]] = {
    "place": place,
    "airline": airline,
    "aircraft": aircraft,
    "date": date,
    "time": time,
    "amount": amount,
    "cuisine": cuisine,
    "stay": counted,
    "length": counted,
}
