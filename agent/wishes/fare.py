"""Wishes about the price, and what the ticket includes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from agent.phrases import counted
from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.search import Filters
from agent.wishes.base import Bend, Wish


@dataclass(frozen=True)
class _Priced(Wish):
    money: Money

    @classmethod
    def read(cls, filters: Filters, currency: str) -> Self:
        return cls(Money(getattr(filters, cls.keys[0]), currency))


@dataclass(frozen=True)
class MaxPrice(_Priced):
    keys = ("max_price",)

    def words(self) -> str:
        return f"under {self.money}"

    def _price(self, offer: Offer, legs: Sequence[int]) -> Money | None:
        price = offer.leg_prices[legs[0]] if offer.leg_prices and len(legs) == 1 else offer.price
        return price.to(self.money.currency)

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        price = self._price(offer, legs)
        return price.amount <= self.money.amount if price else None

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        limit = Decimal(math.ceil((self._price(offer, legs) or self.money).amount))
        return Bend(f"raise the limit to {Money(limit, self.money.currency)}", {"max_price": limit}, float(limit))


@dataclass(frozen=True)
class StopSaves(_Priced):
    keys = ("stop_saves",)
    nonstop: Money | None = None
    """The lowest fare without a stop that meets the other wishes; until it is known, any stop will do."""

    def words(self) -> str:
        return f"nonstop unless a stop saves {self.money}"

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        if not self.nonstop or not any(offer.journeys[leg].stops for leg in legs):
            return True
        nonstop, price = (money.to(self.money.currency) for money in (self.nonstop, offer.price))
        return nonstop.amount - price.amount >= self.money.amount if nonstop and price else None

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        return Bend("allow a stop")


@dataclass(frozen=True)
class Bags(Wish):
    keys = ("bags",)
    count: int

    def words(self) -> str:
        return counted(self.count, "checked bag")

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        return None if offer.bags is None else offer.bags >= self.count

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        words = f"take {counted(offer.bags, 'bag')}" if offer.bags else "leave checked bags out of the price"
        return Bend(words, {"bags": offer.bags or None})


@dataclass(frozen=True)
class NoBasic(Wish):
    keys = ("basic",)
    allowed: bool = False

    def words(self) -> str:
        return "no basic economy"

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        return None if offer.basic is None else not offer.basic

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        return Bend("take basic economy")


@dataclass(frozen=True)
class Refundable(Wish):
    keys = ("refundable",)
    wanted: bool = True

    def words(self) -> str:
        return "refundable"

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        return offer.refundable

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        return Bend("take a non-refundable fare")
