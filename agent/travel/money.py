"""An amount with its currency, and conversion at the European Central Bank's reference rates."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files

from babel import Locale
from babel.numbers import format_currency
from currency_converter import CurrencyConverter

# Units to the US dollar of pegged currencies, which the bank does not list.
PEGS = {"AED": 3.6725, "BHD": 0.376, "JOD": 0.709, "OMR": 0.3845, "QAR": 3.64, "SAR": 3.75}
_ENGLISH = Locale("en", "US")


@cache
def _per_dollar() -> dict[str, Decimal]:
    bank = CurrencyConverter(str(files("currency_converter") / "eurofxref.csv"))
    rates = {code: bank.convert(1, "USD", code) for code in bank.currencies} | PEGS
    return {code: Decimal(str(rate)) for code, rate in rates.items()}


@lru_cache(maxsize=4096)
def _worded(amount: Decimal, currency: str) -> str:
    pattern = "¤#,##0" if amount == int(amount) else "¤#,##0.00"
    return format_currency(amount, currency, pattern, locale=_ENGLISH, currency_digits=False)


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currency: str

    def to(self, currency: str) -> "Money | None":
        """The same value in another currency, to the cent, or None where no rate is known."""
        if currency == self.currency:
            return self
        rates = _per_dollar()
        if currency not in rates or self.currency not in rates:
            return None
        return Money(round(self.amount * rates[currency] / rates[self.currency], 2), currency)

    def __str__(self) -> str:
        return _worded(self.amount, self.currency)
