"""What every wish can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from agent.travel.offers import Journey, Offer
from agent.travel.search import Filters


@dataclass(frozen=True, slots=True)
class Bend:
    """The least that a wish has to give for some offer to meet it."""

    words: str
    changes: dict[str, object] = field(default_factory=dict)
    """The new values of its filter keys; a key that is left out is dropped."""
    size: float = 0
    """To compare two bends of the same wish."""


class Wish(ABC):
    keys: ClassVar[tuple[str, ...]]
    """The filter keys that hold it."""

    @classmethod
    def read(cls, filters: Filters, currency: str) -> Self:
        return cls(*(getattr(filters, key) for key in cls.keys))

    def given_keys(self) -> set[str]:
        """Its keys, less the open end of a window."""
        return {key for key, value in zip(self.keys, vars(self).values(), strict=False) if value is not None}

    @abstractmethod
    def words(self) -> str: ...

    @abstractmethod
    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        """Whether these legs of the offer meet it; None where the source does not say."""

    @abstractmethod
    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend: ...


class JourneyWish(Wish):
    """A wish that each journey meets or breaks by itself."""

    @abstractmethod
    def holds(self, journey: Journey) -> bool | None: ...

    @abstractmethod
    def admitting(self, journeys: Sequence[Journey]) -> Bend: ...

    def test(self, offer: Offer, legs: Sequence[int]) -> bool | None:
        verdicts = [self.holds(offer.journeys[leg]) for leg in legs]
        return False if False in verdicts else None if None in verdicts else True

    def bend(self, offer: Offer, legs: Sequence[int]) -> Bend:
        return self.admitting([offer.journeys[leg] for leg in legs])
