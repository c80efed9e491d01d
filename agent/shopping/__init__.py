"""From a complete search to ranked offers, or to repairs."""
