"""Checking a watched fare, and deciding what to say about it."""
