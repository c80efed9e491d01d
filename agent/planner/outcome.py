"""What the planner is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.planner.needs import Need
from agent.travel.plan import Plan, Repair, Trip


@dataclass(frozen=True, slots=True)
class Brief:
    trip: Trip
    earlier: Plan | None = None
    """The plan to keep as much of as the wishes allow."""
    cheaper: Sequence[str] = ()
    """The parts of it on which to save."""
    is_touch_up: bool = False
    """Whether keeping the earlier plan matters more than the cheapest total."""
    declined: Sequence[tuple[str, ...]] = ()


@dataclass
class Outcome:
    plan: Plan | None = None
    is_minimum: bool = False
    """Whether Z3 proved that no plan made of what was looked up is cheaper."""
    clash: list[Need] | None = None
    """None unless the trip is proven impossible; empty where it is so without any wish."""
    repairs: list[Repair] = field(default_factory=list)
    timed_out: bool = False
    is_faulty: bool = False
    """Whether the checker threw out what the solver found."""
    is_whole: bool = False
    """Whether everything that a plan could use was looked up."""
