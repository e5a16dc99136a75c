"""One self-contained HTML file with a page's settings, results, figures and explanation."""

from dataclasses import replace
from html import escape
from itertools import takewhile

import numpy as np

from gausslab.pages.content import Grid, Words
from gausslab.pages.data.changes import changes
from gausslab.pages.edits import POINTS
from gausslab.scenario.scenario import PARAMETERS, Scenario
from gausslab.ui.exports.figures import picture
from gausslab.ui.exports.markup import embedded, grid, table, web_page
from gausslab.ui.panels.board import Board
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
    body = [
        "<h2>Settings</h2>",
        table((), _settings(frame.scenario, page.settings_shown(frame.scenario)) + progress),
        "<h2>Results</h2>",
        table((), numbers),
        "<h2>Figures and tables</h2>",
        *(() if board.notice.text() else map(_panel, board.panels.values())),
        "<h2>Explanation</h2>",
        *(_block(block, facts) for block in blocks if "derivation:" not in block.text),
    ]
    return web_page(page.full_title, f"GaussLab {__version__}, numpy {np.__version__}", "\n".join(body))


def _settings(scenario: Scenario, names: list[str]) -> list[tuple[str, str]]:
    rows = [(PARAMETERS[n].label, PARAMETERS[n].text(getattr(scenario, n)) or "not set") for n in names]
    if data := scenario.data:
        rows += [
            ("Data", f"{data.name}: {data.options.describe()}"),
            ("Columns", ", ".join(scenario.columns)),
        ]
        rows += [("Left out", omission.describe()) for omission in data.omissions]
        if scenario.group:
            rows.append(("Grouped by", scenario.group))
        rows += [
            (str(what), ", ".join(map(str, filter(None, cells)))) for what, *cells in changes(scenario).rows
        ]
    edited = [name for name in (*POINTS, "origin") if getattr(scenario, name) and not data]
    return rows + [
        (f"Edited: {PARAMETERS[name].label.lower()}", str(getattr(scenario, name))) for name in edited
    ]


def _panel(panel: PanelCard) -> str:
    content, title = panel.content, escape(panel.title)
    if isinstance(content, Grid):
        return grid(replace(content, title=panel.title))
    if isinstance(content, Words):
        return f"<h3>{title}</h3>" + "".join(f"<p>{escape(line)}</p>" for line in content.lines)
    return f'<img alt="{title}" width="{panel.width()}" src="{embedded("png", picture(panel, ".png"))}">'


def _block(block: Block, facts: dict[str, str]) -> str:
    text = block.filled(facts)
    if block.kind == "formula":
        source = embedded("svg+xml", formula_svg(block.latex, "black").encode())
        return f'<p class="formula"><img alt="{escape(block.latex)}" src="{source}"> {escape(text)}</p>'
    return f"<h3>{escape(text)}</h3>" if block.kind == "heading" else text
