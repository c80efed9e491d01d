"""Rebuilds agent/understanding/cues.tsv, from which the decoder's drafts are guessed: `python -m training.cues`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from multiprocessing import Pool
from pathlib import Path

from agent.understanding.calls import read_calls
from agent.understanding.draft import CUES, span_cues, word_cues
from grammars.clauses import parse
from training.labels import EXAMPLES, render, written_examples

LEAST_COUNT = 3
LEAST_PERCENT = 52
GAIN = 12
"""A cue is only kept where it is this many points better than the cues before it, on some message."""

Sighting = tuple[list[str], list[str]]
"""The cues of a span or of a message's words, and the clauses that went with them."""


def _sightings(path: Path) -> list[Sighting]:
    sightings = []
    for message, line in (render(example) for example in written_examples(path) if not example.is_held_out):
        pairs = list(zip(parse(line), read_calls(line, message), strict=True))
        for mention in message.mentions:
            heads = [str(replace(clause, value="")) for clause, call in pairs if call.mention is mention]
            sightings.append((span_cues(message, mention), heads))
        closed = [str(clause) for clause, call in pairs if not call.mention]
        sightings.append(([*dict(word_cues(message))], [*dict.fromkeys(closed)]))
    return sightings


def _rows(sightings: Iterable[Sighting]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    hits: dict[str, Counter[str]] = defaultdict(Counter)
    for cues, clauses in (sightings := list(sightings)):
        seen.update(cues)
        for cue in cues if clauses else ():
            hits[cue].update(clauses)
    best = {cue: counts.most_common(1)[0] for cue, counts in hits.items()}
    percents = {cue: 100 * count // (seen[cue] + 1) for cue, (_, count) in best.items() if count >= LEAST_COUNT}
    useful = set()
    for cues, clauses in sightings:
        reached = dict.fromkeys(clauses, LEAST_PERCENT - GAIN)
        for cue in cues:
            if cue in percents and percents[cue] >= reached.get(clause := best[cue][0], 100) + GAIN:
                useful.add(cue)
                reached[clause] = percents[cue]
    return (f"{cue}\t{best[cue][0].strip()}\t{percents[cue]}\n" for cue in sorted(useful))


if __name__ == "__main__":
    with Pool() as pool:
        rows = _rows(chain(*pool.map(_sightings, sorted(EXAMPLES.glob("*.txt")))))
    Path(str(CUES)).write_text("".join(rows), encoding="utf-8")
