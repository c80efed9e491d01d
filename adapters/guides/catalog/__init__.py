"""A guide read from a folder of CSV tables."""

from adapters.guides.catalog.errors import CatalogError
from adapters.guides.catalog.guide import CatalogGuide

__all__ = ["CatalogError", "CatalogGuide"]
