"""Finds every span of a message that could be a value; the model decides which are."""
