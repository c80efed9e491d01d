"""The database's tables. JSON columns hold the values of `agent`, by their field names."""

from storage.tables import accounts, fares, people, queues
from storage.tables.base import Table

__all__ = ["Table", "accounts", "fares", "people", "queues"]
