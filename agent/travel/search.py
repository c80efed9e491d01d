"""The trip under discussion. These values are stored by their field names, so a rename needs a migration."""

import datetime
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

Cabin = Literal["economy", "premium", "business", "first"]
Alliance = Literal["star", "oneworld", "skyteam"]
Sort = Literal["price", "duration", "departure", "arrival", "latest"]
Codes = tuple[str, ...]

MAX_TRAVELLERS = 9
MAX_LEGS = 6
MAX_DAYS_AHEAD = 730


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Filters(Value):
    """What was wished for a trip, for one leg, or always. None means no wish; `agent.wishes` says what each means."""

    max_price: Decimal | None = None
    currency: str | None = None
    max_stops: int | None = None
    stop_saves: Decimal | None = None
    airlines: Codes | None = None
    not_airlines: Codes | None = None
    alliance: Alliance | None = None
    aircraft: Codes | None = None
    not_aircraft: Codes | None = None
    via: Codes | None = None
    not_via: Codes | None = None
    depart_after: datetime.time | None = None
    depart_before: datetime.time | None = None
    arrive_after: datetime.time | None = None
    arrive_before: datetime.time | None = None
    max_minutes: int | None = None
    min_layover: int | None = None
    max_layover: int | None = None
    redeye: Literal[False] | None = None
    basic: Literal[False] | None = None
    refundable: Literal[True] | None = None
    bags: int | None = None
    sort: Sort | None = None

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self.__dict__.items() if value is not None}

    def without(self, *keys: str) -> Self:
        return self.but(**dict.fromkeys(keys))

    def under(self, others: "Filters") -> Self:
        """With the others' values in place of its own, except that the `not_` lists add up."""
        own, new = self.given(), others.given()
        lists = {key: tuple(dict.fromkeys(own[key] + new[key])) for key in own.keys() & new if key.startswith("not_")}
        return self.but(**new | lists)


class Party(Value):
    adults: int = 1
    children: int = 0
    infants: int = 0

    @property
    def size(self) -> int:
        return self.adults + self.children + self.infants


class Leg(Value):
    origins: Codes = ()
    destinations: Codes = ()
    date: datetime.date | None = None
    until: datetime.date | None = None
    weekdays: tuple[int, ...] = ()
    """The days that will do within the window; Monday is 0."""
    stay: tuple[int, int] | None = None
    """The fewest and the most nights until the next leg, where that leg's date was given so."""
    filters: Filters = Filters()


class Search(Value):
    legs: tuple[Leg, ...] = (Leg(),)
    returns: bool = False
    """Whether the last leg is the way home."""
    party: Party = Party()
    cabin: Cabin | None = None
    """None until one is named for this trip, so that the profile's applies."""
    filters: Filters = Filters()
    price_each: Decimal | None = None
    """The limit for one traveller, where it was given so: `max_price` then follows the party's size."""
    anywhere: bool = False
    waived: Codes = ()
    """Profile keys set aside for this trip."""
    allowed: Codes = ()
    """Airlines, aircraft and airports that are fine for this trip, whatever the profile says."""

    def said(self, leg: int) -> Filters:
        """What was wished for one leg on this trip."""
        return self.filters.under(self.legs[leg].filters)

    def with_leg(self, index: int, **changes: object) -> Self:
        legs = list(self.legs)
        legs[index] = legs[index].but(**changes)
        return self.but(legs=tuple(legs))

    @property
    def open_stay(self) -> tuple[int, int] | None:
        """A round trip's length, while its return has no date because its departure has no single day."""
        return self.legs[0].stay if self.returns and len(self.legs) == 2 and not self.legs[1].date else None

    @property
    def missing(self) -> tuple[str, ...]:
        """What has to be asked before fares can be looked up, out of `from`, `to`, `date` and `return`."""
        legs = self.legs
        outward = legs[:-1] if self.returns else legs
        gaps = {
            "from": not legs[0].origins,
            "to": not (all(leg.destinations for leg in outward) or (self.anywhere and self.is_simple)),
            "date": not all(leg.date or (at and legs[at - 1].stay) for at, leg in enumerate(outward)),
            "return": self.returns and not legs[-1].date and not legs[-2].stay,
        }
        return tuple(name for name, gap in gaps.items() if gap)

    @property
    def is_round_trip(self) -> bool:
        if len(self.legs) != 2:
            return False
        out, back = self.legs
        return set(out.origins) == set(back.destinations) and set(out.destinations) == set(back.origins)

    @property
    def is_simple(self) -> bool:
        """One way or a round trip, and not multi-city or an open jaw."""
        return len(self.legs) == 1 or self.is_round_trip
