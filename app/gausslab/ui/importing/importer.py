"""Takes a file or pasted text to a Table without blocking the window."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from gausslab.scenario.work import Origin
from gausslab.tables.reading.problems import AmbiguousError
from gausslab.tables.table import AUTOMATIC, ReadOptions, Table
from gausslab.ui.importing.dialog import PreviewDialog
from gausslab.ui.importing.job import ReadJob

FILE_FILTER = "*.csv *.tsv *.tab *.txt *.dat *.prn *.asc *.log *.xlsx *.xlsm *.xlsb *.xls *.ods *.npy"


class Importer(QObject):
    """Reads one source at a time. Use it from the window's thread, where its signals arrive too."""

    loaded = Signal(object)  # a Table
    failed = Signal(str)
    progressed = Signal(float)  # from 0 to 1
    busy_changed = Signal(bool)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.dialog: PreviewDialog | None = None
        self._window = parent
        self.origin = Origin()  # of the table that was last loaded
        self._source: Path | bytes = b""
        self._job: ReadJob | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.cancel)

    @property
    def busy(self) -> bool:
        """True while reading; false while the preview waits for the user."""
        return self._job is not None

    def open(self, source: Path | bytes, *, preview: bool = False, options: ReadOptions = AUTOMATIC) -> None:
        """Replaces any reading in progress. Ends in `loaded` or `failed`, unless it is cancelled."""
        self.cancel()
        self._source = source
        self._switch(ReadJob(source, options, preview=preview))

    def cancel(self) -> None:
        """Returns at once. The thread ends by itself, at its next report of progress."""
        if self.dialog:
            self.dialog.reject()
        self._switch(None)

    def _switch(self, job: ReadJob | None) -> None:
        previous, self._job = self._job, job
        if previous:
            previous.cancelled = True
        if job:
            job.start()
            self._timer.start()
        else:
            self._timer.stop()
        if self.busy != (previous is not None):
            self.busy_changed.emit(self.busy)

    def _poll(self) -> None:
        job = self._job
        if job is None:
            return
        ended = not job.is_alive()
        if job.glimpse and not self.dialog:
            self.dialog = PreviewDialog(job.glimpse, job.options, self._window)
            self.dialog.options_changed.connect(self._preview)
            self.dialog.finished.connect(self._dialog_finished)
            self.dialog.open()
        if not ended:
            if self.dialog:
                self.dialog.show_progress(job.share)
            self.progressed.emit(job.share)
        elif isinstance(job.outcome, AmbiguousError) and not job.preview:
            self._preview(job.options)
        else:
            self._switch(None)
            self.origin = Origin(job.source, job.options, job.stamp)
            if self.dialog and job.outcome:
                self.dialog.show_outcome(job.glimpse, job.outcome)
            elif isinstance(job.outcome, Table):
                self.loaded.emit(job.outcome)
            else:
                self.failed.emit(str(job.outcome))

    def _preview(self, options: ReadOptions) -> None:
        self._switch(ReadJob(self._source, options, preview=True))

    def _dialog_finished(self, result: int) -> None:
        dialog, self.dialog = self.dialog, None
        self._switch(None)
        if dialog:
            dialog.deleteLater()
            if result == QDialog.DialogCode.Accepted:
                self.loaded.emit(dialog.table)
