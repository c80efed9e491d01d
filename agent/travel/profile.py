"""Standing preferences, and how they give way to what is said for one trip."""

from agent.travel.search import Cabin, Codes, Filters, Search, Value
from agent.world.airlines import airlines

DEFAULT_CURRENCY = "USD"
LISTS = ("airlines", "aircraft", "via")
"""The filters that have a `not_` twin."""

# What a wish for one trip displaces in the profile, besides the key of the same name.
_DISPLACES = {
    "alliance": ("airlines",),
    "stop_saves": ("max_stops",),
    "max_stops": ("stop_saves",),
}


class Profile(Value):
    filters: Filters = Filters()
    home: Codes = ()
    cabin: Cabin | None = None
    zone: str | None = None

    @property
    def currency(self) -> str:
        return self.filters.currency or DEFAULT_CURRENCY

    def cabin_for(self, search: Search) -> Cabin:
        return search.cabin or self.cabin or "economy"

    def currency_for(self, search: Search) -> str:
        return search.filters.currency or self.currency

    def standing(self, search: Search, leg: int) -> Filters:
        """The wishes that hold for one leg: those neither waived nor at odds with what was said for the trip."""
        said = search.said(leg)
        kept = self.filters.without(*search.waived).given()
        for key in said.given().keys() - {f"not_{name}" for name in LISTS}:
            for displaced in (key, *_DISPLACES.get(key, ())):
                kept.pop(displaced, None)
        for wanted in LISTS:
            refused = f"not_{wanted}"
            for key, opposed in (
                (refused, [*search.allowed, *(getattr(said, wanted) or ())]),
                (wanted, getattr(said, refused) or ()),
            ):
                kept[key] = tuple(item for item in kept.get(key, ()) if item not in opposed) or None
        for kind in ("depart", "arrive"):
            after, before = (getattr(said, key) or kept.get(key) for key in (f"{kind}_after", f"{kind}_before"))
            if (
                after
                and before
                and after >= before
                and (getattr(said, f"{kind}_after") or getattr(said, f"{kind}_before"))
            ):
                kept[f"{kind}_after"] = kept[f"{kind}_before"] = None
        clashes = {
            "max_stops": said.via and kept.get("max_stops") == 0,
            "via": said.max_stops == 0,
            "alliance": any(
                code not in airlines() or airlines()[code].alliance != kept.get("alliance")
                for code in said.airlines or ()
            ),
            "min_layover": kept.get("min_layover", 0) > (said.max_layover or 10**6),
            "max_layover": kept.get("max_layover", 10**6) < (said.min_layover or 0),
        }
        return Filters().but(**{key: value for key, value in kept.items() if not clashes.get(key)})

    def in_force(self, search: Search, leg: int) -> Filters:
        return self.standing(search, leg).under(search.said(leg))

    def set_aside(self, search: Search) -> list[str]:
        """The keys that this trip does not keep to in full, other than by giving them a value of its own."""
        legs = range(len(search.legs))
        return [
            key
            for key, value in self.filters.given().items()
            if key in search.waived
            or any(
                getattr(self.standing(search, leg), key) != value
                and (key.startswith("not_") or getattr(search.said(leg), key) is None)
                for leg in legs
            )
        ]
