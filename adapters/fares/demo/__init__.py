"""Invented flights between real airports, which need no network and are the same on every machine."""

from adapters.fares.demo.source import DemoFares

__all__ = ["DemoFares"]
