"""Amounts of money, and currencies."""

import re
from dataclasses import dataclass
from decimal import Decimal

from agent.understanding.recognise.numbers import number
from agent.understanding.spans import Match, Patterns

DOLLAR = "$"
"""Whichever dollar is the user's own."""

NAMES = {
    "USD": r"us\$|(?<!save )(?<!saves )(?<!cost )(?<!costs )us \$|(?:us|u\.s\.|american) dollars?",
    "CAD": r"ca? ?\$|canadian(?: dollars?)?",
    "AUD": r"au?\$|(?:australian|aussie) dollars?",
    "NZD": r"nz\$|(?:new zealand|nz|kiwi) dollars?",
    "SGD": r"s\$|sing(?:apore)? dollars?",
    "HKD": r"hk\$|(?:hong kong|hk) dollars?",
    "BRL": r"r\$|reais|(?:brazilian )real",
    "EUR": r"€|euros?",
    "GBP": r"£|(?:british )?pounds?(?: sterling)?|quid|sterling",
    "JPY": r"¥|(?:japanese )?yen",
    "INR": r"₹|(?:indian )?rupees?|rs\.?",
    "CHF": r"(?:swiss )?francs?|franken",
    "CNY": r"yuan|rmb|renminbi",
    "KRW": r"₩|(?:korean )?won",
    "PHP": r"₱|philippine pesos?",
    "MXN": r"(?:mexican )?pesos?",
    "AED": r"dirhams?|dhs",
    "SAR": r"riyals?",
    "ZAR": r"(?:south african )?rand",
    "THB": r"฿|(?:thai )?baht",
    "MYR": r"ringgit|rm",
    "IDR": r"rupiah",
    "PLN": r"(?:polish )?zlot(?:ys?|ies|ych)|zl",
    "NOK": r"(?:norwegian )?kroner?",
    "SEK": r"(?:swedish )?kron(?:a|or)|kr",
    "DKK": r"danish kroner?",
    "TRY": r"₺|(?:turkish )?lira",
    "ILS": r"₪|shekels?",
    "CZK": r"korun[ay]?|(?<=\d\d0)kc|(?<=\d\d0 )kc",
    "HUF": r"forints?|(?<=00)ft|(?<=000 )ft",
    "RON": r"lei",
    "NGN": r"₦|naira",
    "KES": r"(?:kenyan )?shillings?|ksh",
    "RUB": r"ro?ubles?",
    "BDT": r"taka",
    DOLLAR: r"\$|dollars?|bucks?",
}
# "try 300" is not about lira.
_SPELLINGS = {
    code: names if code in ("TRY", "RUB", "RON", DOLLAR) else f"{names}|{code.lower()}" for code, names in NAMES.items()
}
CURRENCY = "|".join(_SPELLINGS.values())
SCALES = {
    "k": 1000,
    "grand": 1000,
    "thousand": 1000,
    "lakh": 100_000,
    "lakhs": 100_000,
    "lac": 100_000,
    "million": 10**6,
}
FIGURE = (
    r"(?P<figure>\d{1,3}(?:[,.]\d\d)*(?:[,. ]\d{3})+(?:\.\d\d)?|\d \d\d(?!\d)"
    r"|\d{1,9}(?:[.,]\d\d?)?|(?:a|one|two)(?= grand| lakh))"
    rf"(?: ?(?P<scale>{'|'.join(SCALES)}))?"
)


@dataclass(frozen=True, slots=True)
class Amount:
    figure: Decimal
    currency: str | None


amounts = Patterns("amount")
currencies = Patterns("currency")


def _code(match: Match, group: str | int) -> str | None:
    named = (
        code for code, names in _SPELLINGS.items() if re.compile(names).fullmatch(match.string, *match.span(group))
    )
    return next(named, None) if match[group] else None


@amounts.reads(rf"(?P<before>{CURRENCY}) ?{FIGURE}(?: ?(?P<after>{CURRENCY})(?! ?\d))?", sure=True)
@amounts.reads(rf"(?P<before>){FIGURE} ?(?P<after>{CURRENCY})", sure=True)
@amounts.reads(rf"(?P<before>){FIGURE}(?:ish)?(?P<after>)")
def _amount(match: Match) -> Amount | None:
    whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", match["figure"]).groups()  # type: ignore[union-attr]
    figure = Decimal(f"{number(re.sub('[,. ]', '', whole))}.{cents or 0}") * SCALES.get(match["scale"], 1)
    currency = _code(match, "after") or _code(match, "before")
    return Amount(round(figure, 2), currency) if currency or figure >= 10 else None


@currencies.reads(CURRENCY)
def _currency(match: Match) -> str | None:
    return _code(match, 0)
