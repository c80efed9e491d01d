"""When nothing meets every wish: the smallest changes that are known to work."""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from agent.account import Choice
from agent.phrases import listed
from agent.replies.summary import leg_name
from agent.shopping.demands import Demand, Judged, Source, demands_of, judge
from agent.travel.profile import Profile
from agent.travel.search import Filters, Search
from agent.wishes.base import Bend
from agent.wishes.fare import MaxPrice


def _bends(miss: Judged, first_leg_only: bool = False) -> list[tuple[Demand, Bend]]:
    demands = sorted(miss.broken, key=lambda demand: (isinstance(demand.wish, MaxPrice), demand.wish.keys, demand.legs))
    return [(d, d.wish.bend(miss.offer, d.legs[:1] if first_leg_only else d.legs)) for d in demands]


def nearest_misses(offers: Sequence[Judged], first_leg_only: bool = False) -> list[list[Judged]]:
    """The offers for each set of broken wishes that has no smaller one inside it: fewest first, then least bent."""
    groups = defaultdict(list)
    for each in offers:
        if each.broken:
            groups[each.broken].append(each)
    minimal = [group for broken, group in groups.items() if not any(other < broken for other in groups)]
    for group in minimal:
        group.sort(
            key=lambda e: (bool(e.unconfirmed), [b.size for _, b in _bends(e, first_leg_only)], e.offer.price.amount)
        )

    def order(group: list[Judged]) -> tuple[object, ...]:
        broken = group[0].broken
        costs_only_money = all(isinstance(demand.wish, MaxPrice) for demand in broken)
        return (
            len(broken),
            not costs_only_money,
            sum(d.source == "profile" for d in broken),
            group[0].offer.price.amount,
        )

    return sorted(minimal, key=order)


def bent(search: Search, profile: Profile, demand: Demand, bend: Bend) -> Search:
    changes = dict.fromkeys(demand.wish.keys) | bend.changes
    if "max_price" in changes and demand.source != "leg":
        search = search.but(price_each=None)
    if demand.source == "trip":
        return search.but(filters=search.filters.but(**changes))
    if demand.source == "leg":
        return search.with_leg(demand.legs[0], filters=search.legs[demand.legs[0]].filters.but(**changes))

    key, looser = demand.wish.keys[0], Filters().but(**changes)
    if key.startswith("not_"):
        fine = [item for item in getattr(profile.filters, key) if item not in (getattr(looser, key) or ())]
        return search.but(allowed=tuple(dict.fromkeys((*search.allowed, *fine))))
    search = search.but(
        waived=tuple(dict.fromkeys((*search.waived, *(k for k in changes if getattr(profile.filters, k) is not None))))
    )
    if key == "max_price":
        same_currency = profile.currency_for(search) == profile.currency
        return search.but(filters=search.filters.but(**changes)) if same_currency else search
    for leg in demand.legs:
        search = search.with_leg(leg, filters=search.legs[leg].filters.but(**looser.given()))
    return search


def repair_for(miss: Judged, search: Search, profile: Profile) -> Choice:
    """The search that admits this offer, and how to say so."""
    words, keys = [], set()
    # Dropping a leg's wish can uncover the trip's, and dropping that the profile's.
    for _ in get_args(Source):
        for demand, bend in _bends(miss):
            search = bent(search, profile, demand, bend)
            one_leg = demand.source == "leg" and len(search.legs) > 1
            words.append(f"{bend.words} ({leg_name(search, demand.legs[0])})" if one_leg else bend.words)
            keys |= demand.wish.given_keys()
        miss = judge(miss.offer, demands_of(search, profile))
    text = listed(dict.fromkeys(words))
    price = "" if str(miss.offer.price) in text else f": {miss.offer.price}"
    return Choice(text=f"{text[0].upper()}{text[1:]}{price}", search=search, changes=tuple(sorted(keys)))
