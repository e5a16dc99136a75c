"""One self-contained HTML file with a page's settings, results, figures and explanation."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import takewhile
from string import Template

import numpy as np

from gausslab.assets import resource
from gausslab.engine.cache import Cache
from gausslab.pages.catalogue import pages
from gausslab.pages.content import Grid, Words, text_of
from gausslab.pages.edits import POINTS
from gausslab.scenario.scenario import PARAMETERS, Scenario
from gausslab.ui.exports.figures import picture
from gausslab.ui.panels.board import Board
from gausslab.ui.panels.offscreen import board_for
from gausslab.ui.panels.panel import PanelCard
from gausslab.ui.teaching.formula import formula_svg
from gausslab.ui.teaching.pane import explanation
from gausslab.ui.teaching.text import Block
from gausslab.version import __version__


def report(board: Board) -> str:
    assert board.frame
    page, frame = board.page, board.frame
    numbers = [(card.number.label, card.number.text, card.number.detail) for card in board.cards]
    progress = [
        (s.counted, f"{s.done:,} of {s.total:,}") for s in frame.statuses.values() if s.done < s.total
    ]
    blocks, facts = explanation(page, frame)
    blocks = tuple(takewhile(lambda block: block.text != "Try", blocks))
    boards = [board]
    if page.tab == "data":  # whoever asks about their data wants all that is known of them
        cache = Cache()
        boards = [
            board_for(frame.scenario.but(view=each.id), cache=cache)
            for each in pages("data")
            if each.id != "data-sheet"
        ]
    panels = [panel for each in boards if not each.notice.text() for panel in each.panels.values()]
    shown = dict.fromkeys(name for each in boards for name in each.page.settings_shown(frame.scenario))
    html = Template(resource("report.html").read_text("utf-8")).substitute(
        title=escape(
            frame.scenario.data.name if frame.scenario.data and page.tab == "data" else page.full_title
        ),
        versions=f"GaussLab {__version__}, numpy {np.__version__}",
        settings=_table((), _settings(frame.scenario, list(shown)) + progress),
        results=_table((), numbers),
        panels="\n".join(dict.fromkeys(map(_panel, panels))),
        explanation="\n".join(_block(block, facts) for block in blocks if "derivation:" not in block.text),
    )
    for each in boards:
        if each is not board:
            each.deleteLater()
    return html


def _settings(scenario: Scenario, names: list[str]) -> list[tuple[str, str]]:
    rows = [(PARAMETERS[n].label, PARAMETERS[n].text(getattr(scenario, n)) or "not set") for n in names]
    if table := scenario.data:
        rows += [
            ("Data", f"{table.name}: {table.options.describe()}"),
            ("Columns", ", ".join(scenario.columns)),
        ]
        rows += [("Left out", omission.describe()) for omission in table.omissions]
        if scenario.group:
            rows.append(("Grouped by", scenario.group))
        if scenario.excluded:
            rows.append(("Excluded lines", ", ".join(map(str, table.lines[list(scenario.excluded)]))))
    edited = [name for name in (*POINTS, "origin") if getattr(scenario, name) and not table]
    return rows + [
        (f"Edited: {PARAMETERS[name].label.lower()}", str(getattr(scenario, name))) for name in edited
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [("th", header), *(("td", row) for row in rows)]
    cells = ("".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) for tag, row in lines if any(row))
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in cells) + "</table>"


def _panel(panel: PanelCard) -> str:
    content, title = panel.content, escape(panel.title)
    if isinstance(content, Grid):
        table = _table(content.header, ([text_of(cell) for cell in row] for row in content.rows))
        return f"<h3>{title}</h3><p>{escape(content.warning)}</p>{table}"
    if isinstance(content, Words):
        return f"<h3>{title}</h3>" + "".join(f"<p>{escape(line)}</p>" for line in content.lines)
    return f'<img alt="{title}" width="{panel.width()}" src="{_embedded("png", picture(panel, ".png"))}">'


def _block(block: Block, facts: dict[str, str]) -> str:
    text = block.filled(facts)
    if block.kind == "formula":
        source = _embedded("svg+xml", formula_svg(block.latex, "black").encode())
        return f'<p class="formula"><img alt="{escape(block.latex)}" src="{source}"> {escape(text)}</p>'
    return f"<h3>{escape(text)}</h3>" if block.kind == "heading" else text


def _embedded(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
