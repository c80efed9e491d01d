"""The history of a trip's lowest fare, which everyone who watches that trip adds to."""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from hashlib import blake2b

from agent.phrases import day
from agent.replies.attachments import PriceChart
from agent.replies.summary import route_words
from agent.travel.money import Money
from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Price, Watch

MOST_POINTS = 120
MOST_LETTERS = 45
# None of these changes which fare is the lowest.
_BESIDE_THE_POINT = ("sort", "currency", "max_price")


def trip_of(search: Search, profile: Profile, demo: bool, flights: Sequence[str] = ()) -> str:
    """The same for two searches whose lowest fares can be compared. Neither can be read back from it."""
    plain = search.but(
        filters=search.filters.without(*_BESIDE_THE_POINT),
        cabin=profile.cabin_for(search),
        price_each=None,
        waived=(),
        allowed=(),
    )
    standing = (profile.standing(search, leg).without(*_BESIDE_THE_POINT) for leg in range(len(search.legs)))
    parts = [*(part.model_dump_json(exclude_defaults=True) for part in (plain, *standing)), *flights, "demo" * demo]
    return blake2b("\n".join(parts).encode(), digest_size=12).hexdigest()


def wishes_of(search: Search, profile: Profile) -> tuple[str, ...]:
    """The profile's part in a trip, as items of which each can only rule fares out."""
    items: list[str] = [profile.cabin_for(search)]
    for leg in range(len(search.legs)):
        for key, wish in profile.standing(search, leg).without(*_BESIDE_THE_POINT).given().items():
            items += [f"{leg} {key} {each}" for each in (wish if key.startswith("not_") else [wish])]
    return tuple(items)


def history_of(watch: Watch, profile: Profile, demo: bool, prices: Callable[[str], Sequence[Price]]) -> Sequence[Price]:
    return prices(trip_of(watch.search, profile, demo, watch.threshold.flights))


def _title(search: Search) -> str:
    first = search.legs[0]
    route = route_words(first, "to", anywhere=search.anywhere)
    when = f", {'from ' * bool(first.until)}{day(first.date)}" if first.date else ""
    shape = ", round trip" if search.is_round_trip else " and on" * (len(search.legs) > 1)
    return route[:MOST_LETTERS] + "..." * (len(route) > MOST_LETTERS) + when + shape


def chart_of(
    search: Search,
    prices: Sequence[Price],
    currency: str,
    zone: tzinfo,
    limit: Money | None,
    typical: tuple[Money, Money] | None,
) -> PriceChart:
    points = [(price.seen.astimezone(zone), fare.amount) for price in prices if (fare := price.fare.to(currency))]
    if (step := -(-len(points) // MOST_POINTS)) > 1:
        lows = (min(points[at : at + step], key=lambda point: point[1]) for at in range(0, len(points), step))
        points = sorted({*lows, *points[-2:]})
    low, high = (bound.to(currency) for bound in typical) if typical else (None, None)
    usual = (low.amount, high.amount) if low and high else None
    return PriceChart(_title(search), currency, tuple(points), limit.amount if limit else None, usual)
