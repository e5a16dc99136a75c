"""The one exception that stands for bad input."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one plain line that names the cause."""
