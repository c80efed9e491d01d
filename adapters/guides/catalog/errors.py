"""What goes wrong in reading a catalog."""


class CatalogError(Exception):
    """The message names the file, the row where there is one, and the cause."""
