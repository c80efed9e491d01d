"""Reads the tables of stays, restaurants, sights and flat costs."""

import unicodedata
from collections.abc import Iterator
from typing import get_args

from adapters.guides import text
from adapters.guides.catalog import words
from adapters.guides.catalog.numbers import Numbers
from adapters.guides.catalog.sheets import Sheet
from agent.travel.guide import Allowance, Restaurant, Rule, Sight, Stay
from agent.travel.money import Money

_RULE_COLUMNS: tuple[Rule, ...] = ("pets", "smoking")


def _basics(sheet: Sheet) -> Iterator[tuple[str, Money | None, float | None, str | None]]:
    names = [unicodedata.normalize("NFC", text.without_controls(cell)).strip() or None for cell in sheet.cells("name")]
    numbers = Numbers(sheet)
    links = sheet.column("link", text.link)
    return zip(sheet.filled("name", names), numbers.prices("price"), numbers.ratings(), links, strict=True)


def _rules(sheet: Sheet) -> Iterator[tuple[frozenset[Rule] | None, frozenset[Rule]]]:
    """What each stay forbids, and what is left unsaid where it only has yes-or-no columns."""
    answers = (sheet.column(rule, words.yes) for rule in _RULE_COLUMNS)
    for written, *allowed in zip(sheet.column("rules", words.forbidden), *answers, strict=True):
        said = {rule: answer for rule, answer in zip(_RULE_COLUMNS, allowed, strict=True) if answer is not None}
        if not said:
            yield written, frozenset()
        else:
            unstated = frozenset(get_args(Rule) if written is None else ()).difference(said)
            yield frozenset(rule for rule, answer in said.items() if not answer).union(written or ()), unstated


def read_stays(sheet: Sheet) -> list[Stay]:
    numbers = Numbers(sheet)
    terms = sheet.column("room", words.room), numbers.counts("sleeps", least=1), numbers.counts("nights")
    return [
        Stay(
            name=name,
            # No room is free, so a 0 stands for a rate that nobody filled in.
            price=price if price and price.amount else None,
            rating=rating,
            link=link,
            room=room,
            sleeps=sleeps,
            minimum_nights=nights,
            forbids=forbids,
            unstated=unstated,
        )
        for (name, price, rating, link), (forbids, unstated), room, sleeps, nights in zip(
            _basics(sheet), _rules(sheet), *terms, strict=True
        )
    ]


def read_restaurants(sheet: Sheet) -> list[Restaurant]:
    return [
        Restaurant(name=name, price=price, rating=rating, link=link, cuisines=kinds or ())
        for (name, price, rating, link), kinds in zip(_basics(sheet), sheet.column("kinds", words.items), strict=True)
    ]


def read_sights(sheet: Sheet) -> list[Sight]:
    return [
        Sight(name=name, price=price, rating=rating, link=link, kinds=kinds or ())
        for (name, price, rating, link), kinds in zip(_basics(sheet), sheet.column("kinds", words.items), strict=True)
    ]


def read_costs(sheet: Sheet) -> list[Allowance]:
    numbers = Numbers(sheet)
    costs = zip(numbers.prices("meals"), numbers.prices("night"), strict=True)
    return [Allowance(meals, night, estimated=False) for meals, night in costs]
