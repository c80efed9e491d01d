"""The fare cache and the sources' budgets."""
