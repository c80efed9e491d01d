"""Packs texts end to end into batches of a few fixed shapes, so that little is padding and little is compiled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tokenizers import Tokenizer

from training.dataset import Text

END = 2
WIDTHS = (64, 160, 320)
"""Narrow packs spare most of the attention."""
BATCH_TOKENS = 1280
SPARE_PACKS = 4


class Row(NamedTuple):
    key: str
    prompt: list[int]
    line: list[int]
    """With its end token."""


@dataclass
class Pack:
    room: int
    rows: list[Row] = field(default_factory=list)

    def cells(self) -> list[tuple[int, int, bool, int]]:
        """For each place: its token, its position in its text, whether the next token is a line's, and that token."""
        cells = []
        for row in self.rows:
            tokens = row.prompt + row.line
            cells += [(token, at, at >= len(row.prompt) - 1, tokens[at + 1]) for at, token in enumerate(tokens[:-1])]
        return cells + [(END, 0, False, END)] * self.room


def rows_of(batch: Sequence[Pack]) -> list[Row]:
    return [row for pack in batch for row in pack.rows]


def batches(texts: Iterable[Text], tokenizer: Tokenizer) -> Iterator[list[Pack]]:
    """In about the order given. Sorted by length, a batch would hold one kind of message."""
    filling: dict[int, list[Pack]] = {width: [] for width in WIDTHS}
    for text in texts:
        row = Row(text.key, tokenizer.encode(text.prompt).ids, [*tokenizer.encode(text.line).ids, END])
        size = len(row.prompt) + len(row.line) - 1
        if not (width := next((width for width in WIDTHS if size <= width), None)):
            continue
        if not (pack := next((p for wide in reversed(WIDTHS) for p in filling[wide] if size <= p.room), None)):
            filling[width].append(pack := Pack(width))
        pack.rows.append(row)
        pack.room -= size
        if len(filling[width]) >= (count := BATCH_TOKENS // width) + SPARE_PACKS:
            yield filling[width][:count]
            del filling[width][:count]
