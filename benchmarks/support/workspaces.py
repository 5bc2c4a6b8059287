"""The made-up workspace of a benchmark that is run by itself."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.made_up.project import fill
from benchmarks.suite.sizes import SIZES, Size
from core.accounts.actor import OPERATOR
from core.projects import list_projects
from core.workspace import Workspace, open_workspace


def workspace_parser(description: str, size: Size) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("home", nargs="?", type=Path, metavar="DIR", help="keeps the project for the next time")
    add("--size", choices=SIZES, default=size.name, help=f"of a new project; default {size.name}")
    return parser


@contextmanager
def made_up_workspace(options: argparse.Namespace) -> Iterator[Workspace]:
    """In the PostgreSQL of DEMUR_DATABASE_URL, if that is set."""
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder, "home")
        with closing(open_workspace(home, create=True)) as workspace:
            if not list_projects(workspace, OPERATOR):
                fill(workspace, SIZES[options.size])
            yield workspace
