"""Puts the sources of fares together from the settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import SecretStr
from sqlalchemy import Engine

from adapters.fares.cached import CachedFares, fare_cache
from adapters.fares.duffel import DuffelFares
from adapters.fares.flightapi import FlightApiFares
from adapters.fares.google.client import GoogleFares
from adapters.fares.lineup import Lineup
from adapters.fares.live import LiveSource
from adapters.fares.serpapi import SerpApiFares
from adapters.http.cache import Cache
from adapters.http.line import Line
from adapters.http.serpapi import SerpApi
from adapters.http.standing import Limits
from agent.travel.fares import FRESH_FOR, Fares, FareSource
from bot.settings import Settings, SourceName
from storage.fares import SqlFareStore, SqlLedger

KINDS: dict[SourceName, type[LiveSource]] = {
    "google": GoogleFares,
    "serpapi": SerpApiFares,
    "duffel": DuffelFares,
    "flightapi": FlightApiFares,
}


class SourceError(Exception):
    """The settings name a source that cannot be used. The message says how to mend that."""


@dataclass(frozen=True, slots=True)
class Sources:
    chat: FareSource
    watches: FareSource
    """Takes only the budget and pace that people can spare, and raises BudgetSpentError beyond that."""
    each: tuple[FareSource, ...]
    """Every source alone, without the shared cache."""
    serpapi: SerpApi | None
    """For hotels and places, on the same pace and budget as its fares."""
    store: SqlFareStore

    def prune(self, now: datetime) -> int:
        """Deletes the stale answers from the database, and counts them."""
        return self.store.prune(now - FRESH_FOR)


def build_sources(
    settings: Settings, engine: Engine, *, demo: bool, on_failure: Callable[[str], None] = lambda _: None
) -> Sources:
    """Raises SourceError. `on_failure` gets a source's name each time that a call to it fails for good."""
    store = SqlFareStore(engine)
    if demo:
        from adapters.fares.demo import DemoFares

        invented = CachedFares(DemoFares())
        return Sources(invented, invented, (invented,), None, store)

    names, cache = _chosen(settings), fare_cache(store)

    def line(name: SourceName) -> Line:
        return Line(name, KINDS[name].label, _limits(settings, name), SqlLedger(engine), on_failure=on_failure)

    def source(name: SourceName, cache: Cache[Fares] | None = None, background: bool = False) -> LiveSource:
        return KINDS[name](
            _url(settings, name), _key(settings, name), replace(line(name), background=background), cache
        )

    serpapi_key = _key(settings, "serpapi")
    return Sources(
        Lineup([source(name, cache) for name in names]),
        Lineup([source(name, cache, background=True) for name in names], patient=True),
        tuple(Lineup([source(name)]) for name in names),
        SerpApi(_url(settings, "serpapi"), serpapi_key, line("serpapi")) if serpapi_key else None,
        store,
    )


def _chosen(settings: Settings) -> list[SourceName]:
    usable = [name for name in KINDS if name == "google" or _key(settings, name)]
    for name in settings.fares:
        if name not in usable:
            raise SourceError(
                f"FAREBIRD_FARES names {name}, which needs a key. "
                f"Set FAREBIRD_{name.upper()}_KEY, or take {name} out of FAREBIRD_FARES."
            )
    return list(dict.fromkeys(settings.fares)) or usable


def _key(settings: Settings, name: SourceName) -> str:
    secret: SecretStr | None = getattr(settings, f"{name}_key", None)
    key = secret.get_secret_value().strip() if secret else ""
    if not (key.isascii() and key.isprintable()):
        raise SourceError(f"FAREBIRD_{name.upper()}_KEY holds a character that no key has. Copy the key again.")
    return key


def _url(settings: Settings, name: SourceName) -> str:
    return str(getattr(settings, f"{name}_url")).rstrip("/")


def _limits(settings: Settings, name: SourceName) -> Limits:
    return Limits(
        interval=60 / getattr(settings, f"{name}_per_minute"),
        budget=getattr(settings, f"{name}_budget"),
        background_share=settings.watch_share,
        timeout=settings.source_timeout,
    )
