"""Each wish as one value that tests an offer, names its looser form and puts itself into words."""

from agent.travel.search import Filters
from agent.wishes.base import Wish
from agent.wishes.carriers import AircraftIn, AirlinesIn, InAlliance, NotAircraft, NotAirlines
from agent.wishes.fare import Bags, MaxPrice, NoBasic, Refundable, StopSaves
from agent.wishes.routing import MaxLayover, MaxMinutes, MaxStops, MinLayover, NotVia, Via
from agent.wishes.timing import Arrives, Departs, NoRedeye

WISHES: tuple[type[Wish], ...] = (
    MaxStops,
    StopSaves,
    Departs,
    Arrives,
    NoRedeye,
    AirlinesIn,
    NotAirlines,
    InAlliance,
    AircraftIn,
    NotAircraft,
    Via,
    NotVia,
    MaxMinutes,
    MinLayover,
    MaxLayover,
    Bags,
    NoBasic,
    Refundable,
    MaxPrice,
)


def wishes_in(filters: Filters, currency: str) -> list[Wish]:
    """`currency` is that of the amounts, unless the filters name one."""
    given = filters.given()
    return [kind.read(filters, filters.currency or currency) for kind in WISHES if given.keys() & kind.keys]
