"""The lines of a Python program that get the data on screen, as `table`."""

from pathlib import Path

from gausslab.assets import resource
from gausslab.errors import InputError
from gausslab.scenario.document import Document
from gausslab.scenario.fingerprint import fingerprint
from gausslab.tables.table import Table

_INLINE = 100_000  # bytes; longer cells are read from a saved scenario, if there is one


def table_code(document: Document, table: Table) -> str:
    """It passes on only the options that the user chose, so that it reads the source as the window did."""
    if not len(table.lines):
        return "table = gausslab.empty_table()"
    origin, saved = document.origin(table), document.file_holding(table)
    source = origin.source
    if isinstance(source, Path) and source.parent == resource("examples"):
        source = source.read_bytes()  # whoever runs the code may not have this installation
    options = "".join(
        f", {name}={value!r}" for name, value in vars(origin.chosen).items() if value is not None
    )
    from_saved = f"table = gausslab.load_scenario({str(saved)!r}).data"
    if isinstance(source, bytes) and not (saved and len(source) > _INLINE):
        return f"table = gausslab.read_table({source!r}{options})"
    if isinstance(source, Path) and source.is_file():
        name, code = source.name, f"table = gausslab.read_table({str(source)!r}{options})"
        if saved:
            note = f"{name} is gone, so the data come from {saved.name}."
            code = (
                f"if os.path.exists({str(source)!r}):\n    {code}\nelse:\n    {_say(note)}\n    {from_saved}"
            )
    elif saved:
        name, code = saved.name, from_saved
    else:
        raise InputError(
            "The file that these data came from is gone or has been replaced."
            " Save the scenario, and the program will read them from there."
        )
    changed = f"{name} no longer holds the data that GaussLab showed, so the numbers may differ."
    return f"{code}\nif gausslab.fingerprint(table) != {fingerprint(table)!r}:\n    {_say(changed)}"


def _say(text: str) -> str:
    return f"print({text!r}, file=sys.stderr)"
