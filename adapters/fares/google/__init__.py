"""Real fares, read from the Google Flights results page."""

from adapters.fares.google.client import GoogleFares

__all__ = ["GoogleFares"]
