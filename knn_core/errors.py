"""The one error that the library raises for bad input."""


class InputError(ValueError):
    """Input that can't be used. The message is one line of plain text that names the cause and the remedy."""
