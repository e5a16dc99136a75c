from pathlib import Path

import pytest

from tests.packaging.screen import virtual_screen


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture
def scripts(checkout, monkeypatch):
    """Lets a test import the modules in packaging/, as its scripts do."""
    monkeypatch.syspath_prepend(checkout / "packaging")


@pytest.fixture
def screen():
    with virtual_screen() as screen:
        yield screen
