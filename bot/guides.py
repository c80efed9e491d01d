"""Puts the guide together from the settings."""

from pathlib import Path

from adapters.guides.catalog import CatalogGuide
from adapters.guides.demo import DemoGuide
from adapters.guides.nearby import LIMITS, NearbyGuide
from adapters.guides.openstreetmap import OpenStreetMapGuide
from adapters.guides.serpapi import SerpApiGuide
from adapters.guides.wikivoyage import WikivoyageGuide
from adapters.guides.worldwide import MOST_LISTINGS, Combined
from adapters.http.line import Line
from agent.travel.guide import Guide
from bot.settings import Settings
from bot.sources import Sources


def build_guide(settings: Settings, sources: Sources, *, demo: bool, catalog: Path | None) -> Guide:
    """Raises CatalogError."""
    guide = DemoGuide() if demo else _live(settings, sources)
    return CatalogGuide(catalog.expanduser(), guide) if catalog else guide


def _live(settings: Settings, sources: Sources) -> Guide:
    def keyless(kind: type[NearbyGuide], url: object) -> NearbyGuide:
        return kind(str(url), Line(kind.label.lower(), kind.label, LIMITS), settings.contact)

    books = [keyless(WikivoyageGuide, settings.wikivoyage_url), keyless(OpenStreetMapGuide, settings.overpass_url)]
    free = Combined(books, enough=MOST_LISTINGS)
    return Combined([SerpApiGuide(sources.serpapi), free], enough=1) if sources.serpapi else free
