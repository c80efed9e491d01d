"""The examples and the recipe behind the shipped adapter."""
