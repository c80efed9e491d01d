"""Sources of fares."""
