"""The pane that holds the current lesson, if any, above the page's explanation."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gausslab.engine.scheduler import Frame
from gausslab.errors import InputError
from gausslab.pages.page import Page
from gausslab.scenario.lessons import Lesson, lessons
from gausslab.ui.teaching.prose import Prose
from gausslab.ui.teaching.text import FACT, Block, bundled, parse
from gausslab.ui.widgets import button, column, label, scrolling

ANSWER = "what it shows"  # the heading from which a lesson's text is held back


def explanation(page: Page, frame: Frame) -> tuple[tuple[Block, ...], dict[str, str]]:
    """The blocks, and their live numbers."""
    try:
        facts = dict(page.facts(frame))
    except InputError:
        facts = {}
    text = bundled("explanations", page.id)
    return parse(text, frame.scenario.data is not None, bool(facts.get("bounds"))), facts


class TeachingPane(QFrame):
    lesson_wanted = Signal(object)
    derivation_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.lesson: Lesson | None = None
        self.position, self.title = label(kind="section"), label(kind="headline", wrap=True)
        self.story, self.explanation = Prose(), Prose()
        self.reveal = button(
            "Show the answer", "Predict first, then try it, then look.", lambda: self._tell(True)
        )
        self.back = button("Previous", "The lesson before (Ctrl+[).", lambda: self.turn(-1))
        self.next = button("Next", "The next lesson (Ctrl+]).", lambda: self.turn(1))
        self.leave = button("Close", "Leave the lesson. The page stays as it is.", lambda: self.teach(None))
        self.next.setObjectName("primary")
        self._lesson_part, self._buttons, sheet = QWidget(), QWidget(), QWidget()
        lesson = column(self._lesson_part, spacing=6)
        lesson.setContentsMargins(0, 7, 0, 14)
        for widget in (self.position, self.title, self.story, self.reveal):
            lesson.addWidget(widget)
        body = column(sheet)
        body.setContentsMargins(12, 3, 12, 10)
        body.addWidget(self._lesson_part)
        body.addWidget(self.explanation)
        body.addStretch()
        line = QHBoxLayout(self._buttons)
        line.setContentsMargins(11, 8, 11, 11)
        for each in (self.leave, self.back, self.next):
            line.addWidget(each)
        self._area = scrolling(sheet, by_keys=True)
        self._area.setAccessibleName("Explanation")
        layout = column(self, 1)
        layout.addWidget(self._area, 1)
        layout.addWidget(self._buttons)
        for prose in (self.story, self.explanation):
            prose.derivation_wanted.connect(self.derivation_wanted)
        self.teach(None)

    def follow(self, page: Page, frame: Frame) -> None:
        self.explanation.display(*explanation(page, frame))

    def teach(self, lesson: Lesson | None) -> None:
        self.lesson = lesson
        self._lesson_part.setVisible(lesson is not None)
        self._buttons.setVisible(lesson is not None)
        if lesson:
            course = lessons() if lesson in lessons() else (lesson,)
            place = course.index(lesson) + 1
            self.position.setText(f"Lesson {place} of {len(course)}" if len(course) > 1 else "Lesson")
            self.title.setText(lesson.title)
            self.back.setEnabled(place > 1)
            self.next.setEnabled(place < len(course))
        self._tell(False)
        self._area.verticalScrollBar().setValue(0)

    def turn(self, steps: int) -> None:
        """With no lesson open, it turns to the first."""
        place = lessons().index(self.lesson) + steps if self.lesson and self.lesson in lessons() else 0
        if 0 <= place < len(lessons()):
            self.lesson_wanted.emit(lessons()[place])

    def restyle(self) -> None:
        self.story.clear()
        self.explanation.clear()
        self._tell(self.reveal.isHidden())

    def _tell(self, whole: bool) -> None:
        blocks = parse(self.lesson.text) if self.lesson else ()
        answers = (
            i for i, block in enumerate(blocks) if block.kind == "heading" and block.text.lower() == ANSWER
        )
        end = len(blocks) if whole else next(answers, len(blocks))
        as_typed = {match[1]: match[0] for block in blocks for match in FACT.finditer(block.text)}
        self.story.display(blocks[:end], as_typed)  # a lesson has no live numbers
        self.reveal.setVisible(end < len(blocks))
        self.explanation.setVisible(end == len(blocks))  # it would give the answer away
