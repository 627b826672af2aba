from typing import NamedTuple


class Failure(Exception):
    """Stops an operator. The message is for the user, and gives the way out."""


class Note(NamedTuple):
    """A warning, of the baker or of the add-on."""

    code: str
    message: str
    object_name: str = ""
