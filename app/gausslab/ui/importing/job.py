"""One reading of one file, on a thread of its own. No Qt: the window polls it."""

import logging
import threading
from concurrent.futures import CancelledError
from pathlib import Path

from gausslab.errors import InputError
from gausslab.files import Stamp, stamp
from gausslab.tables.table import Glimpse, ReadOptions, Table


def still_reading() -> bool:
    return any(thread.name in ("gausslab-import", "gausslab-follow") for thread in threading.enumerate())


class ReadJob(threading.Thread):
    """`share` and `glimpse` may be read at any time, and `outcome` once the thread has ended."""

    def __init__(self, source: Path | bytes, options: ReadOptions, *, preview: bool) -> None:
        super().__init__(name="gausslab-import", daemon=True)
        self.source, self.options, self.preview = source, options, preview
        self.cancelled = False
        self.share = 0.0
        self.stamp: Stamp | None = None  # of the file, before it was read
        self.glimpse: Glimpse | None = None  # only for a preview
        self.outcome: Table | InputError | None = None

    def run(self) -> None:
        try:
            from gausslab.tables.reading.reader import glimpse, read_table

            self.stamp = stamp(self.source) if isinstance(self.source, Path) else None
            if self.preview:
                self.glimpse = glimpse(self.source, self.options, self._report)
            self.outcome = read_table(self.source, self.options, progress=self._report)
        except CancelledError:
            pass
        except InputError as error:
            self.outcome = error.with_traceback(None)  # its frames hold everything read so far
        except Exception as error:
            logging.getLogger(__name__).exception("Reading failed")
            self.outcome = InputError(f"Reading failed through a fault in GaussLab: {error!r}")

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = share
