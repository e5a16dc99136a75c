"""The following of one source, on a thread of its own. No Qt."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError

from gausslab.errors import InputError
from gausslab.tables.companions import companions
from gausslab.tables.reading.live.follower import Follower, Update
from gausslab.tables.reading.live.sources import Pipe, Source
from gausslab.tables.table import ReadOptions, Table

_PAUSE = 0.03  # seconds, in which a fast stream's rows gather into one update
_LONGEST_PAUSE = 0.5


class FollowJob(threading.Thread):
    """`latest` may be read and `options` set at any time. `updated` is called on this thread."""

    def __init__(self, source: Source, options: ReadOptions, updated: Callable[[], None]) -> None:
        super().__init__(name="gausslab-follow", daemon=True)
        self.source, self.options, self._updated = source, options, updated
        self.latest: Update | None = None
        self._cancelled, self._lock = threading.Event(), threading.Lock()

    def cancel(self) -> None:
        """Returns at once, and `updated` is not called afterwards."""
        with self._lock:
            self._cancelled.set()
        self.source.wake()

    def run(self) -> None:
        try:
            self._follow()
        except CancelledError:
            pass
        except Exception as error:
            logging.getLogger(__name__).exception("Following failed")
            failure = InputError(f"Following failed through a fault in GaussLab: {error!r}")
            self._publish(Update(failure, -1, None, ended=True))
        finally:
            if isinstance(self.source, Pipe):
                self._cancelled.wait()
                self.source.close()

    def _follow(self) -> None:
        follower = Follower(self.source, self.options, self._report)
        while not self._cancelled.is_set():
            follower.read_as(self.options)
            began = time.perf_counter()
            if (update := follower.poll()) is None:
                self.source.wait()
                continue
            if isinstance(update.outcome, Table):
                companions(update.outcome)  # they are remembered, which saves the window's thread the work
            self._publish(update)
            # A long table's update takes long, and must leave the fits most of the processor.
            self._cancelled.wait(min(max(2 * (time.perf_counter() - began), _PAUSE), _LONGEST_PAUSE))

    def _publish(self, update: Update) -> None:
        with self._lock:
            if not self._cancelled.is_set():
                self.latest = update
                self._updated()

    def _report(self, _: float) -> None:
        if self._cancelled.is_set():
            raise CancelledError
