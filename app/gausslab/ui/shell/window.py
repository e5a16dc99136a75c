"""The main window. It joins the parts, and remembers its layout and theme."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QMessageBox

from gausslab.assets import resource
from gausslab.errors import InputError
from gausslab.scenario.lessons import Lesson
from gausslab.scenario.scenario import Scenario
from gausslab.ui.controls.transport import StatusLine, Transport
from gausslab.ui.exports.exporter import Exporter
from gausslab.ui.panels.board import Board
from gausslab.ui.shell import faults
from gausslab.ui.shell.documents import Documents
from gausslab.ui.shell.menus import Menus, row_menu
from gausslab.ui.shell.session import Session
from gausslab.ui.shell.stage import Stage
from gausslab.ui.teaching.derivations import DerivationsDialog
from gausslab.ui.teaching.text import bundled, parse
from gausslab.ui.theme import Look, apply_look, look


class Window(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.theme = next((each for each in ("light", "dark") if each == settings.value("theme")), "system")
        self.presenting = False
        roomy = self.screen().availableSize().width() >= 1100 or QGuiApplication.platformName() == "offscreen"
        self._explaining = settings.value("explanation", roomy) not in ("false", False)
        self.session = session = Session(self, Scenario())
        apply_look(self._dark)
        self.documents = documents = Documents(self, session, settings)
        self.exporter = Exporter(self, self.attempt)
        transport = Transport(session, documents.new_sample, lambda: self.attempt(documents.reset))
        self.stage = Stage(session, transport, lambda key: self.attempt(lambda: documents.choose_source(key)))
        self.status = StatusLine(documents.importer.cancel)
        self.menus = Menus(self)
        self.derivations: DerivationsDialog | None = None
        self.setCentralWidget(self.stage)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setWindowIcon(QIcon(str(resource("icons", "gausslab.svg"))))
        self.setAcceptDrops(True)
        self._connect()
        self._restore()
        self._retitle()

    @property
    def board(self) -> Board:
        return self.stage.board

    def attempt(self, command: Callable[[], object]) -> None:
        """Runs a command. Any message that it gives goes to the status bar, and a refusal to the banner."""
        try:
            outcome = command()
        except InputError as error:
            self.stage.banner.say(str(error))
        else:
            if isinstance(outcome, str):
                self.status.note(outcome)

    def open(self, path: Path) -> None:
        self.attempt(lambda: self.documents.open(path))

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self._restyle()

    def present(self, presenting: bool) -> None:
        """Large text and thick lines. The explanation makes way, unless a lesson is open."""
        self.presenting = presenting
        self.stage.pane.setVisible(
            self.stage.pane.lesson is not None or (self._explaining and not presenting)
        )
        self._restyle()

    def explain(self, explaining: bool) -> None:
        self._explaining = explaining
        self.stage.pane.setVisible(explaining)

    def derive(self, name: str = "") -> None:
        self.derivations = self.derivations or DerivationsDialog(self)
        self.derivations.turn_to(name)

    def show_keys(self) -> None:
        self._inform("Mouse and keyboard", "".join(block.text for block in parse(bundled("help", "keys"))))

    def about(self) -> None:
        text = "".join(block.text for block in parse(bundled("help", "about")))
        self._inform("About GaussLab", text + "<p>" + faults.versions().replace("\n", "<br>"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.attempt(lambda: self.documents.take(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.attempt(lambda: event.setAccepted(self.documents.may_discard()))
        if event.isAccepted():
            self._settings.setValue("geometry", self.saveGeometry())
            self._settings.setValue("theme", self.theme)
            self._settings.setValue("explanation", self._explaining)
            if not self.presenting:
                self._settings.setValue("columns", self.stage.saveState())
            self.stop()

    def stop(self) -> None:
        self.documents.importer.close()
        self.session.close()

    @property
    def _dark(self) -> bool:
        system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return system if self.theme == "system" else self.theme == "dark"

    def _connect(self) -> None:
        session, documents, stage = self.session, self.documents, self.stage
        session.told.connect(stage.banner.say)
        session.framed.connect(self._follow)
        session.faulted.connect(lambda error: faults.report_fault(self, error))
        documents.changed.connect(self._retitle)
        documents.noted.connect(self.status.note)
        documents.lesson_opened.connect(self._teach)
        documents.importer.progressed.connect(self.status.reading)
        documents.importer.busy_changed.connect(self._reading)
        stage.row_chosen.connect(lambda row, at: row_menu(self, row, at))
        stage.menu_wanted.connect(self.exporter.panel_menu)
        stage.pane.lesson_wanted.connect(lambda lesson: self.attempt(lambda: documents.open_lesson(lesson)))
        stage.pane.derivation_wanted.connect(self.derive)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _restore(self) -> None:
        geometry, columns = self._settings.value("geometry"), self._settings.value("columns")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1440), min(room.height() - 40, 880))  # less the title bar
        if isinstance(columns, QByteArray):
            self.stage.restoreState(columns)
        self.stage.pane.setVisible(self._explaining)
        self.stage.tabs.setFocus()

    def _follow(self) -> None:
        if self.session.frame:
            self.status.follow(self.session.frame)

    def _reading(self, busy: bool) -> None:
        self.status.reading(0 if busy else None)
        self._follow()

    def _teach(self, lesson: Lesson | None) -> None:
        self.stage.pane.teach(lesson)
        if lesson:
            self.stage.pane.show()

    def _retitle(self) -> None:
        path = self.documents.path
        name = f"{path.name.replace('[*]', '[*][*]')} – " if path else ""
        self.setWindowTitle(f"{name}GaussLab[*]")
        self.setWindowModified(bool(self.documents.unsaved.describe(self.session.scenario)))

    def _restyle(self) -> None:
        if look == Look(self._dark, self.presenting):
            return
        self.stage.restyle(lambda: apply_look(self._dark, self.presenting))
        if self.derivations:
            self.derivations.deleteLater()
            self.derivations = None

    def _inform(self, title: str, html: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, html, QMessageBox.StandardButton.Close, self)
        box.setTextFormat(Qt.TextFormat.RichText)
        box.setIconPixmap(self.windowIcon().pixmap(56))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
