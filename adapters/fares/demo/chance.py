"""Randomness that depends on nothing but a key."""

from hashlib import blake2b


def dice(key: str) -> bytes:
    """64 throws, each from 0 to 255."""
    return blake2b(key.encode()).digest()


def between(low: float, high: float, throw: int) -> float:
    return low + (high - low) * throw / 255
