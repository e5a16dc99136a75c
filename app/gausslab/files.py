"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gausslab.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Gives a file that takes the place of `path` once it is complete. Until then the old one stays."""
    target = path.resolve()
    draft = target.parent / f".gausslab-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path.name}: it is read-only, or not a file.")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path.name}: {(error.strerror or str(error)).lower()}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
