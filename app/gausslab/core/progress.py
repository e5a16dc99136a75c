"""How long work in the core reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]  # takes the share done, from 0 to 1, and may raise to cancel


def unwatched(share: float) -> None:
    """The default `Progress`."""
