"""Every page, and every experiment that some page shows."""

from importlib import import_module

from gausslab.pages.page import Page
from gausslab.scenario.scenario import VIEWS


def _page(id: str) -> Page:
    """The page "bias-curves" is in bias/curves.py, and "overview" in overview/overview.py."""
    words = id.split("-")
    page: Page = import_module(f"gausslab.pages.{words[0]}.{words[-1]}").PAGE
    return page


PAGES = {id: _page(id) for id in VIEWS}
TABS = tuple(dict.fromkeys(page.tab for page in PAGES.values()))


def pages(tab: str) -> list[Page]:
    return [page for page in PAGES.values() if page.tab == tab]
