"""Runs the examples in the manual."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from gausslab.cli.main import main

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["python-api.md", "mathematics.md"])
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(examples)
    assert attempted and not failed


def test_command_line_examples(capsys):
    examples = re.split(r"^\$ ", blocks("command-line.md", "console"), flags=re.M)[1:]
    assert examples
    for example in examples:
        line, _, shown = example.partition("\n")
        program, *arguments = shlex.split(line)
        if program == "cat":
            Path(*arguments).write_text(shown, encoding="utf-8")
        else:
            assert main(arguments) == 0
            assert capsys.readouterr().out.rstrip() == shown.rstrip()
