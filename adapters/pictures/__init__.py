"""Draws the pictures that replies describe."""
