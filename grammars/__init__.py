"""The call language, and the GBNF that holds the model to it."""
