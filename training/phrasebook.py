"""Long requests for a whole trip, put together from the pieces in phrasebook.txt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

from grammars.clauses import parse
from training.labels import Example, UnreachableError, locate

_LABEL = re.compile(r"\{([^}]*)}|\[(\w+) ([^]]*)]")


def _pieces() -> dict[str, list[str]]:
    pieces: dict[str, list[str]] = defaultdict(list)
    for name, choices in re.findall(r"^([\w-]+):(.*)$", Path(__file__).with_suffix(".txt").read_text("utf-8"), re.M):
        pieces[name] += [choice.strip() for choice in choices.split("|")]
    return pieces


def _expanded(text: str, pieces: Mapping[str, Sequence[str]], random: Random) -> str:
    text = re.sub(r"\(([^()]*)\)", lambda choice: random.choice(choice[1].split("/")), text)
    return re.sub(r"<([\w-]+)>", lambda name: _expanded(random.choice(pieces[name[1]]), pieces, random), text)


def composed_requests(random: Random) -> Iterator[Example]:
    pieces = _pieces()
    while True:
        marked = _expanded("<request>", pieces, random)
        line = " ".join(label[1] or f"{label[2]} {label[3].lower()}" for label in _LABEL.finditer(marked))
        text = re.sub(r" (?=[,'])", "", " ".join(_LABEL.sub(lambda label: label[3] or "", marked).split()))
        clauses = parse(line)
        if len(set(clauses)) == len(clauses):
            with suppress(UnreachableError):
                yield locate("any", text, clauses)
