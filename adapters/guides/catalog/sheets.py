"""Finds the table in a file, as a spreadsheet may have saved it."""

import csv
import gzip
import io
import logging
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from adapters.guides.catalog.columns import CITIES, Table, identify, likeness
from adapters.guides.catalog.errors import CatalogError
from adapters.guides.text import without_controls

MOST_BYTES = 100_000_000
"""Of all the tables together, unpacked."""
MOST_ROWS = 1_000_000
MOST_TITLE_ROWS = 20
SEPARATORS = ",;\t|"
BLANKS = frozenset({"", "-", "--", "\u2013", "\u2014", "?", "n/a", "#n/a", "na", "nan", "null", "unknown", "tbd"})

_TOTAL = re.compile(r"\s*(?:grand )?(?:totals?|sum|average):?(?:\s+[^a-z\s]+)*\s*$", re.IGNORECASE)

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sheet:
    path: Path
    table: Table
    header: list[str]
    places: dict[str, int]
    numbers: list[int]
    """Each row's number, as a spreadsheet shows it."""
    rows: list[list[str]]
    separator: str

    def title(self, column: str) -> str:
        return self.header[self.places[column]] if column in self.places else ""

    def cells(self, column: str) -> list[str]:
        at = self.places.get(column)
        return [""] * len(self.rows) if at is None else [row[at] for row in self.rows]

    def column(self, column: str, read: Callable[[str], T]) -> list[T | None]:
        """Each row's value, or None where it is blank. `read` raises ValueError with what is wrong with a cell."""
        cells = self.cells(column)
        values: dict[str, T | None] = dict.fromkeys(cells)
        for cell in values:
            text = unicodedata.normalize("NFKC", cell if cell.isprintable() else _one_line(cell)).strip()
            try:
                values[cell] = None if text.lower() in BLANKS else read(text)
            except ValueError as error:
                raise self.error(cells.index(cell), f'{self.title(column)} "{text[:60]}" {error}') from None
        return [values[cell] for cell in cells]

    def filled(self, column: str, values: Sequence[T | None]) -> list[T]:
        present = [value for value in values if value is not None]
        if len(present) < len(values):
            raise self.error(values.index(None), f"{self.title(column) or column} is blank")
        return present

    def required(self, column: str, read: Callable[[str], T]) -> list[T]:
        return self.filled(column, self.column(column, read))

    def error(self, index: int, cause: str) -> CatalogError:
        return CatalogError(f"{self.path}, row {self.numbers[index]}: {cause}.")


def _one_line(cell: str) -> str:
    return "; ".join(line.strip() for line in without_controls(cell).replace("\t", " ").strip().splitlines())


def sheets(folder: Path) -> Iterator[Sheet]:
    bytes_left, rows_left = MOST_BYTES, MOST_ROWS
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError as error:
        raise CatalogError(f"{folder} is not a folder that I can read: {error.strerror}.") from error
    for path in paths:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
            log.warning("%s is left out of the catalog: save it as CSV", path)
        elif suffix in (".csv", ".tsv", ".txt"):
            data = _bytes(path, bytes_left)
            bytes_left -= len(data)
            if not data:
                raise CatalogError(f"{path} is empty.")
            if sheet := _sheet(path, _text(data), rows_left):
                rows_left -= len(sheet.rows)
                yield sheet
            else:
                log.warning("%s is left out of the catalog: its columns are not those of any table", path)


def _bytes(path: Path, most: int) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise CatalogError(f"{path} cannot be read: {error}.") from error
    if len(data) > most:
        raise CatalogError(f"{path} takes the catalog past {MOST_BYTES // 10**6} MB, unpacked.")
    return data


def _text(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return (UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "").replace("\0", "")


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _top(text: str) -> tuple[str, int, list[str]]:
    """The separator, and the number and cells of the row that looks most like a header."""
    candidates = [
        (separator, number, [unicodedata.normalize("NFKC", cell).strip() for cell in row])
        for separator in SEPARATORS
        for number, row in enumerate(islice(_rows(text[:20_000], separator), MOST_TITLE_ROWS + 1), 1)
    ]
    return max(candidates, key=lambda top: (likeness(top[2]), -top[1], len(top[2])), default=(",", 1, []))


def _sheet(path: Path, text: str, most_rows: int) -> Sheet | None:
    separator, top, header = _top(text)
    if likeness(header) < 2 and len(header) == 2 and CITIES.names_file(path.name):
        top, header = top if likeness(header) else 0, ["city", "state"]
    elif not any(header) and path.suffix.lower() != ".txt":
        raise CatalogError(f"{path} has no header row.")
    try:
        table = identify(header, path.name)
    except ValueError as error:
        raise CatalogError(f"{path}, row {top}: {error}.") from None
    if table is None:
        return None
    places = table.places(header)
    if twice := next((at for at in places.values() if len(at) > 1), None):
        raise CatalogError(f'{path}, row {top}: "{header[twice[0]]}" and "{header[twice[1]]}" are the same column.')
    sheet = Sheet(path, table, header, {column: at[0] for column, at in places.items()}, [], [], separator)
    _fill(sheet, islice(enumerate(_rows(text, separator), 1), top, None), top, most_rows)
    return sheet


def _fill(sheet: Sheet, rows: Iterator[tuple[int, list[str]]], number: int, most: int) -> None:
    width = max(at for at, title in enumerate(sheet.header, 1) if title)
    try:
        for number, row in rows:
            cells = "".join(row)
            if not cells.strip() or row == sheet.header:
                continue
            sheet.numbers.append(number)
            sheet.rows.append(row if len(row) >= width else row + [""] * (width - len(row)))
            if len(row) > width and "".join(row[width:]).strip():
                raise sheet.error(-1, f'it has more cells than the header; quote a cell with a "{sheet.separator}"')
            if "\n" in cells and any("\n" in cell and cell.count(sheet.separator) >= width for cell in row):
                raise sheet.error(-1, "a quotation mark is not closed")
            if len(sheet.rows) > most:
                raise CatalogError(f"{sheet.path} takes the catalog past {MOST_ROWS:,} rows.")
    except csv.Error as error:
        raise CatalogError(f"{sheet.path}, row {number + 1}: {error}; is a quotation mark not closed?") from error
    if sheet.rows and _TOTAL.match(" ".join(sheet.rows[-1])) and not all(sheet.rows[-1][:width]):
        del sheet.rows[-1], sheet.numbers[-1]
    if not sheet.rows:
        raise CatalogError(f"{sheet.path} has no rows below its header.")
