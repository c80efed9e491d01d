"""The port to a guide: where to sleep, eat and go in a city, and how to get to the next. None means unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, Protocol

from agent.travel.money import Money
from agent.travel.offers import Offer
from agent.travel.search import Codes, Party

Room = Literal["entire", "private", "shared"]
Rule = Literal["pets", "smoking", "parties", "children", "visitors"]


class GuideUnavailableError(Exception):
    """The guide gave no answer, which is not the same as nothing there. The message says why, for the user."""


@dataclass(frozen=True, slots=True)
class City:
    name: str
    """As its source spells it."""
    region: str = ""
    """The state or province, in full."""
    country: str = ""
    airports: Codes = ()
    position: tuple[float, float] | None = None
    """Latitude and longitude."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    name: str
    price: Money | None = None
    """In any currency: a stay's for one unit and night, a meal's or a ticket's for one person."""
    estimated: bool = False
    """Whether the price is a guess and not the source's own."""
    rating: float | None = None
    """Out of 5."""
    link: str | None = None
    credit: str | None = None
    """Whom a plan that uses it has to credit, such as "Wikivoyage (CC BY-SA 4.0)"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stay(Listing):
    room: Room | None = None
    sleeps: int | None = None
    """How many share one unit; a bigger party takes several. Unknown counts as two."""
    minimum_nights: int | None = None
    forbids: frozenset[Rule] | None = None
    """What its house rules are known to forbid; None where it publishes none."""
    unstated: frozenset[Rule] = frozenset()
    """What a source that only tells of some rules is silent on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Restaurant(Listing):
    cuisines: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Sight(Listing):
    kinds: tuple[str, ...] = ()
    """In the source's words: "Art museum", "park"."""


@dataclass(frozen=True, slots=True)
class Allowance:
    """Flat costs for one person, which stand in where a city has no restaurants or stays listed, or no prices."""

    meals: Money | None = None
    """For a whole day."""
    night: Money | None = None
    estimated: bool = True


@dataclass(frozen=True, slots=True)
class Road:
    mode: Literal["drive", "taxi"]
    price: Money
    """For one vehicle."""
    seats: int
    minutes: int | None = None
    km: float | None = None
    estimated: bool = False


@dataclass(frozen=True, slots=True)
class Visit:
    """The days on which a party may be in a city. The planner asks once for all of them."""

    city: City
    first: date
    last: date
    party: Party
    currency: str
    now: datetime
    room: Room | None = None
    cuisines: tuple[str, ...] = ()
    """Wishes, which a source that lists only its top twenty may search for. The caller still tests each listing."""


class Guide(Protocol):
    """Several threads may ask at once, and any question may raise GuideUnavailableError.

    Listings come in the source's own order, which stands for its preference where there are no ratings.
    """

    @property
    def is_demo(self) -> bool: ...

    @property
    def cities_per_plan(self) -> int:
        """How many cities one message may ask about."""

    def cities(self) -> Sequence[City]:
        """All that it knows, for the planner to match names, states and countries against.

        Empty for a guide that covers the world, which is then asked about the gazetteer's cities, with every field set.
        The planner may fill in the blank fields of a listed city, so a guide finds it again by name and region.
        """

    def stays(self, visit: Visit) -> Sequence[Stay]: ...

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]: ...

    def sights(self, visit: Visit) -> Sequence[Sight]: ...

    def allowance(self, city: City) -> Allowance: ...

    def roads(self, origin: City, destination: City) -> Sequence[Road]:
        """Those that take less than a day. The planner asks about every pair, so this must not use the network."""

    @property
    def has_flights(self) -> bool:
        """Whether its own timetable takes the place of the fare source."""

    def flights(self, origin: City, destination: City, day: date, party: Party) -> Sequence[Offer]:
        """From its own timetable: one journey each, priced for the whole party.

        A segment's `airline` is the IATA code where the name is a known airline's, else the name, or "" with none;
        `airline + number` is shown as the flight's number where `airline` is a code, else `number` alone.
        A stop at an unnamed airport is two segments that meet at "". Ends may be city names in place of codes.
        """
