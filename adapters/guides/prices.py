"""Currency signs, and prices as guidebooks word them."""

import re
from decimal import Decimal
from functools import cache

from babel import Locale
from babel.numbers import get_territory_currencies

from adapters.guides.whereabouts import locate
from agent.travel.guide import City
from agent.travel.money import Money

MOST_TIMES_OFF = 10
"""A price further than this from the usual one is taken for a misreading."""

_DOLLARS = ("AUD", "CAD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP")
_AMOUNT = r"\d{1,3}(?:[, ]\d{3})+|\d{1,7}(?:[.,]\d\d?(?!\d))?"
_SIGN = r"[A-Z]{0,2}[$€£¥₹₩฿₪₫₱]|\b[A-Z]{3}(?![A-Za-z])|\b(?:Rp|RM|kr|zł|Kč|Ft)(?![a-z])"
_RANGE = re.compile(rf"({_SIGN})? ?({_AMOUNT})(?: ?(?:[-\u2013]|to) ?(?:{_SIGN})?({_AMOUNT}))? ?({_SIGN})?")


@cache
def currency_signs() -> dict[str, str]:
    """Codes by their signs in upper case. A bare dollar sign is not among them, as many currencies share it."""
    english = Locale("en", "US")
    signs = {str(sign).upper(): str(code) for code, sign in english.currency_symbols.items() if sign != "$"}
    words = {"US$": "USD", "C$": "CAD", "AU$": "AUD", "S$": "SGD", "EURO": "EUR", "EUROS": "EUR", "฿": "THB"}
    return signs | words | {code: code for code in map(str, english.currencies)}


def dollar_in(local: str | None) -> str:
    """What a bare dollar sign means where `local` is the usual currency."""
    return local if local and local in _DOLLARS else "USD"


def _decimal(amount: str) -> Decimal:
    return Decimal(re.sub(r"[, ](?=\d{3})", "", amount).replace(",", "."))


def quoted(text: str, city: City, usual: Money) -> Money | None:
    """The first price in "Mains €12-18, wine extra", or the middle of its range, if it is anything like `usual`."""
    site = locate(city)
    local = next(iter(get_territory_currencies(site.country_code)), None) if site else None
    for before, low, high, after in _RANGE.findall(text[:200].replace("\xa0", " ")):
        sign = before or after
        if sign == "$":
            code: str | None = dollar_in(local)
        else:
            code = local if sign in ("¥", "Rp", "RM", "kr", "zł", "Kč", "Ft") else currency_signs().get(sign)
        if code:
            price = Money((_decimal(low) + _decimal(high or low)) / 2, code)
            same = price.to(usual.currency)
            plausible = same and usual.amount / MOST_TIMES_OFF <= same.amount <= usual.amount * MOST_TIMES_OFF
            return price if plausible else None
    return None
