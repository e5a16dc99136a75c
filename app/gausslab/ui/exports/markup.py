"""The parts of a report as HTML. Every text is escaped, and every picture is inside the page."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from string import Template

from gausslab.assets import resource
from gausslab.pages.content import Grid, text_of


def web_page(title: str, subtitle: str, body: str) -> str:
    template = Template(resource("report.html").read_text("utf-8"))
    return template.substitute(title=escape(title), subtitle=escape(subtitle), body=body)


def paragraph(text: str) -> str:
    return "<p>" + escape(text).replace("\n", "<br>") + "</p>" if text else ""


def grid(content: Grid) -> str:
    heading = f"<h3>{escape(content.title)}</h3>" if content.title else ""
    rows = ([text_of(cell) for cell in row] for row in content.rows)
    return heading + paragraph(content.warning) + table(content.header, rows)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [("th", header), *(("td", row) for row in rows)]
    cells = ("".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) for tag, row in lines if any(row))
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in cells) + "</table>"


def embedded(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
