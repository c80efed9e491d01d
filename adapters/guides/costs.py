"""Rough prices by country, for what a source lists without one."""

import re
from decimal import Decimal

from adapters.guides.whereabouts import locate
from agent.travel.guide import Allowance, City
from agent.travel.money import Money

MEAL = 24
"""Dollars for one person in an ordinary restaurant in the US."""
ROOM = 150
"""Dollars for a night in an ordinary double room in the US."""
TICKET = 18
MEALS_A_DAY = 2.5
"""Breakfast costs about half of another meal."""

_LEVELS = {
    1.25: "CH IS NO BM KY MC BS",
    1.0: "US DK IE LU GB NL SG IL AU FI SE CA HK BB MV SC PF",
    0.85: "FR DE BE AT IT NZ AE QA MO PR AW KW",
    0.7: "ES PT GR JP KR MT CY SI EE HR CZ SA BH OM UY CR JM TW",
    0.35: "IN PK BD NP LK VN KH LA MM ID PH EG TN BO PY NI UZ KG ET MG",
}
_BY_COUNTRY = {country: level for level, countries in _LEVELS.items() for country in countries.split()}
_ELSEWHERE = 0.5


def price_level(city: City) -> float:
    """What a visitor pays there, as a share of prices in the US."""
    return _BY_COUNTRY.get(site.country_code, _ELSEWHERE) if (site := locate(city)) else 1.0


def dollars(amount: float) -> Money:
    return Money(Decimal(round(amount)), "USD")


def estimated_allowance(city: City) -> Allowance:
    level = price_level(city)
    return Allowance(meals=dollars(level * MEAL * MEALS_A_DAY), night=dollars(level * ROOM / 2))


def estimated_ticket(kinds: tuple[str, ...], level: float) -> Money:
    """Nothing for the kinds of sight that seldom have a gate."""
    gated = re.search(
        r"museum|galler|zoo|aquarium|castle|palace|tower|theme|amusement|tour\b|botanic", " ".join(kinds), re.IGNORECASE
    )
    return dollars(level * TICKET if gated else 0)
