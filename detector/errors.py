"""The errors that users can put right."""


class Unreadable(Exception):
    """Bad input. Says why in a short phrase that never holds an address, which may hold a password."""


class Unusable(Exception):
    """The device or the weights cannot be used, and trying again will not help."""
