"""The one error that this package raises for bad input."""


class Unreadable(Exception):
    """Says why in a short phrase that never holds an address, since that may hold a password."""
