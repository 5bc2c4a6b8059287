"""Options and output that the commands share. Heavy imports wait, so that --help is quick."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.phrases import excerpt

if TYPE_CHECKING:
    from core.projects import ProjectView
    from core.workspace import Workspace

DEFAULT_HOME = Path("demur-data")

Home = Annotated[
    Path, typer.Option("--home", envvar="DEMUR_HOME", metavar="DIR", help="The workspace's folder.")
]
ProjectName = Annotated[
    str | None,
    typer.Option(
        "--project", metavar="NAME", help="Needed if there are several, besides the demo."
    ),
]
# For a command that needs no workspace, so that a script can pass --home to every command.
IgnoredHome = Annotated[str | None, typer.Option("--home", hidden=True)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

TableFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX, JSON, JSONL or Parquet.")
]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if the guess is wrong.")]
Delimiter = Annotated[str | None, typer.Option(help="What parts the cells, such as ';' or tab.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]
HeaderRow = Annotated[int | None, typer.Option(min=1, help="The row that names the columns.")]


def column_option(holds: str) -> Any:
    return typer.Option(metavar="COL", help=f"The column of {holds}.")


def name_option(help: str) -> Any:
    return typer.Option(metavar="NAME", help=help)


def several(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeat for several.")


@contextmanager
def opened_project(home: Path, name: str | None) -> Iterator[tuple["Workspace", "ProjectView"]]:
    from core.accounts.actor import OPERATOR
    from core.projects import SIMULATED_NOTICE, find_project
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        project = find_project(workspace, OPERATOR, name)
        if project.simulated:
            tell(SIMULATED_NOTICE)
        yield workspace, project


def read_text_file(path: Path) -> str:
    from core.readers.text_file import read_text

    return read_text(path)


def _harmless(message: str) -> str:
    """Text from a file or a model must not drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in message)


def say(message: str) -> None:
    print(_harmless(message), flush=True)


def tell(message: str) -> None:
    """Progress, notes and errors, which stay out of the result."""
    print(_harmless(message), file=sys.stderr, flush=True)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_json_list(name: str, entries: Iterable[dict[str, Any]], **others: Any) -> None:
    """One object, written an entry at a time."""
    rest = iter(entries)
    # Whatever refuses the request does so before anything is printed.
    first = list(islice(rest, 1))
    sys.stdout.write(json.dumps(others | {name: []}).removesuffix("]}"))
    for position, entry in enumerate(chain(first, rest)):
        sys.stdout.write((", " if position else "") + json.dumps(entry, allow_nan=False))
    print("]}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str) -> None:
    lines = [[excerpt("" if cell is None else str(cell), 70) for cell in row] for row in rows]
    if not lines:
        say(empty)
        return
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    for line in [header, *lines]:
        say("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
