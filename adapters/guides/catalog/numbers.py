"""Reads columns of numbers, prices, ratings and distances, whichever decimal mark they use."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache

from adapters.guides.catalog.sheets import Sheet
from adapters.guides.prices import currency_signs, dollar_in
from agent.travel.money import Money

DEFAULT_CURRENCY = "USD"
KM_PER_MILE = 1.609344
LARGEST = 10**10

_NUMERIC = ("price", "rating", "distance", "nights", "sleeps", "meals", "night", "latitude", "longitude")
_PARTS = re.compile(r"([^\d.,-]*)(-?[.,]?\d(?:[\d.,' \u2019]*\d)?(?:[eE][-+]?\d{1,2})?)(.*)", re.DOTALL)
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    ".": re.compile(r"-?(?:\d*|\d{1,3}(?:[,' \u2019]\d{2,3})*[,' \u2019]\d{3})(?:\.\d+)?(?:[eE].*)?"),
    ",": re.compile(r"-?(?:\d*|\d{1,3}(?:[.' \u2019]\d{3})+)(?:,\d+)?(?:[eE].*)?"),
}
_PER = re.compile(r"(?:/|\bper |\ba ) ?(?:night|person|day)$|\bpp$|^[.,]-", re.IGNORECASE)
_MILES = re.compile(r"(?<![a-z])mi(?:les?)?(?![a-z])", re.IGNORECASE)


def _currency(text: str) -> str:
    sign = text.upper().replace(" ", "")
    if sign in ("", "$"):
        return sign
    if code := currency_signs().get(sign) or currency_signs().get(sign.strip("$")):
        return code
    raise ValueError("is not a price in a currency that I know; write it like 120 or 120 EUR")


def _split(text: str) -> tuple[str, str]:
    """The digits, and what stands around them."""
    if text.startswith("#") or not (parts := _PARTS.fullmatch(text)):
        raise ValueError("is not a number")
    return parts[2], (parts[1] + parts[3]).strip()


class Numbers:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._marks: dict[tuple[str, ...], str | None] = {}

    def _mark_in(self, *columns: str) -> str | None:
        """The decimal mark of those of their numbers that can only be read one way."""
        if columns not in self._marks:
            cells = {cell for column in columns for cell in self._sheet.cells(column) if "." in cell or "," in cell}
            digits = {parts[2] for cell in cells if (parts := _PARTS.match(cell)) and not _EITHER.fullmatch(parts[2])}
            marks = [mark for mark, form in _FORMS.items() if all(map(form.fullmatch, digits))]
            self._marks[columns] = marks[0] if len(marks) == 1 else None
        return self._marks[columns]

    def _settle(self, digits: str, column: str) -> str:
        """The decimal mark of 1,250 or 1.250. Three decimals are rare, so only its own column can vouch for them."""
        if mark := self._mark_in(column):
            return mark
        # A spreadsheet that separates cells with commas has decimal points.
        mark = self._mark_in(*_NUMERIC) or ("." if self._sheet.separator == "," else None)
        if not mark or mark in digits:
            raise ValueError(f"is ambiguous; write {re.sub('[.,]', '', digits)}, or at most two decimals")
        return mark

    def _value(self, digits: str, column: str) -> Decimal:
        if digits.isdecimal():
            return Decimal(digits)
        if _EITHER.fullmatch(digits):
            mark: str | None = self._settle(digits, column)
        elif not (mark := next((mark for mark, form in _FORMS.items() if form.fullmatch(digits)), None)):
            raise ValueError("is not a number")
        return Decimal(re.sub(rf"[^\deE+{mark}-]", "", digits).replace(",", "."))

    def _amount(self, text: str, column: str) -> tuple[Decimal, str]:
        digits, unit = _split(text)
        if not 0 <= (amount := self._value(digits, column)) < LARGEST:
            raise ValueError("is negative" if amount < 0 else "is too large")
        return amount, unit

    def counts(self, column: str, least: int = 0, most: int = 10_000) -> list[int | None]:
        def read(text: str) -> int:
            amount, unit = self._amount(text, column)
            if amount != int(amount) or not least <= amount <= most or (unit and not unit.isalpha()):
                raise ValueError(f"is not a whole number from {least} to {most}")
            return int(amount)

        return self._sheet.column(column, read)

    def prices(self, column: str) -> list[Money | None]:
        """In the currency of the cell, else of its row, else of the header, else the only one in the column."""

        def read(text: str) -> tuple[Decimal, str] | None:
            if not text.strip("$€£¥"):
                return None
            amount, unit = (Decimal(0), "") if text.lower() == "free" else self._amount(text, column)
            return amount, _currency(_PER.sub("", unit))

        cells = self._sheet.column(column, read)
        by_row = self._sheet.column("currency", _currency)
        words = re.findall(r"[A-Z]{3}\b|(?<![a-z])(?:usd|eur|gbp)\b|[A-Z]*[$€£¥₹]", self._sheet.title(column))
        titled = [code for word in words if (code := "$" if word == "$" else currency_signs().get(word.upper()))]
        named = set(titled[-1:]) or {*(cell[1] for cell in cells if cell), *by_row} - {"", None}
        usual = {DEFAULT_CURRENCY if code == "$" else code for code in named} or {DEFAULT_CURRENCY}

        @cache
        def money(amount: Decimal, sign: str, of_row: str | None) -> Money | None:
            around = of_row or (next(iter(usual)) if len(usual) == 1 else None)
            code = sign or around
            code = dollar_in(around) if code == "$" else code
            return Money(amount, code) if code else None

        prices = [cell and money(*cell, of_row) for cell, of_row in zip(cells, by_row, strict=True)]
        if prices.count(None) > cells.count(None):
            index = next(at for at, price in enumerate(prices) if cells[at] and not price)
            raise self._sheet.error(index, "its price has no currency, and the other rows have several")
        return prices

    def ratings(self) -> list[float | None]:
        """Out of 5. Lists write 0 for a place that nobody has rated."""

        def read(text: str) -> tuple[float, int | None]:
            if not text.strip("★☆*⭐"):
                return len(text.replace("☆", "")), 5
            amount, unit = self._amount(text, "rating")
            if not (scale := re.fullmatch(r"(?:/|out of) ?(5|10|100)|stars?|[★*]?", unit, re.IGNORECASE)):
                raise ValueError("is not a rating")
            return float(amount), int(scale[1]) if scale[1] else None

        cells = self._sheet.column("rating", read)
        bare = [cell[0] for cell in cells if cell and cell[0] and not cell[1]]
        tens = "10" in self._sheet.title("rating") or 2 * sum(rating > 5 for rating in bare) > len(bare)
        ratings = [round(5 * c[0] / (c[1] or (10 if tens else 5)), 2) if c and c[0] else None for c in cells]
        if (top := max(filter(None, ratings), default=0)) > 5:
            raise self._sheet.error(ratings.index(top), f"its rating is over {10 if tens else 5}, unlike the others")
        return ratings

    def kilometres(self) -> list[float | None]:
        usual = KM_PER_MILE if _MILES.search(self._sheet.title("distance")) else 1

        def read(text: str) -> float:
            amount, unit = self._amount(text, "distance")
            scale = KM_PER_MILE if _MILES.fullmatch(unit) else {"": usual, "km": 1, "m": 0.001}.get(unit.lower())
            if scale is None:
                raise ValueError("is not a distance in km or miles")
            return float(amount) * scale

        return self._sheet.column("distance", read)

    def degrees(self, limit: int) -> Callable[[str], float]:
        def read(text: str) -> float:
            if not re.fullmatch(r"-?\d+(?:[.,]\d+)?", text) or abs(value := float(text.replace(",", "."))) > limit:
                raise ValueError(f"is not a number of degrees from -{limit} to {limit}")
            return value

        return read
