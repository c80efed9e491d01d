"""The wishes in force for a search, each with the legs that it covers and who said it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Literal

from agent.travel.offers import Offer
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.wishes import wishes_in
from agent.wishes.base import Wish

Source = Literal["trip", "leg", "profile"]


@dataclass(frozen=True, eq=False)
class Demand:
    wish: Wish
    legs: tuple[int, ...]
    source: Source


_NONE = frozenset[Demand]()


@dataclass(frozen=True, slots=True)
class Judged:
    offer: Offer
    broken: frozenset[Demand] = _NONE
    unconfirmed: frozenset[Demand] = _NONE

    @property
    def amount(self) -> Decimal:
        return self.offer.price.amount

    @property
    def cost(self) -> tuple[bool, Decimal, int]:
        """To order by price: confirmed offers first, and the shorter of two at one fare."""
        return bool(self.unconfirmed), self.offer.price.amount, self.offer.minutes

    @property
    def hidden_by_profile(self) -> bool:
        """Whether the profile rules it out, and nothing else does."""
        return bool(self.broken) and all(demand.source == "profile" for demand in self.broken)

    @property
    def unconfirmed_keys(self) -> list[str]:
        return sorted({key for demand in self.unconfirmed for key in demand.wish.given_keys()})


def demands_of(search: Search, profile: Profile) -> list[Demand]:
    currency = profile.currency_for(search)
    shared: dict[tuple[Wish, Source], list[int]] = defaultdict(list)
    own = []
    for index, leg in enumerate(search.legs):
        # A leg's limit and its refusals come on top of the trip's; its other wishes replace them.
        replaced = [key for key in leg.filters.given() if key != "max_price" and not key.startswith("not_")]
        for wish in wishes_in(search.filters.without(*replaced), currency):
            shared[wish, "trip"].append(index)
        for wish in wishes_in(profile.standing(search, index).without("currency"), profile.currency):
            shared[wish, "profile"].append(index)
        own += [Demand(wish, (index,), "leg") for wish in wishes_in(leg.filters, currency)]
    return [*(Demand(wish, tuple(legs), source) for (wish, source), legs in shared.items()), *own]


@cache
def _legs_within(legs: tuple[int, ...], first: int, count: int) -> tuple[int, ...]:
    return tuple(leg - first for leg in legs if first <= leg < first + count)


def judge(offer: Offer, demands: Sequence[Demand], first_leg: int = 0) -> Judged:
    """An offer may be part of a trip, from `first_leg` on: it is judged on the legs that it has."""
    broken = unconfirmed = _NONE
    for demand in demands:
        legs = _legs_within(demand.legs, first_leg, len(offer.journeys))
        verdict = demand.wish.test(offer, legs) if legs else True
        if verdict is None:
            unconfirmed |= {demand}
        elif not verdict:
            broken |= {demand}
    return Judged(offer, broken, unconfirmed)
