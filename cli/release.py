"""Releasing a project."""

from pathlib import Path
from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    say,
    tell,
)


def release(
    version: Annotated[str, typer.Argument(metavar="VERSION", help="Such as 1.0.0.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    include_sensitive: Annotated[
        bool,
        typer.Option(
            "--include-sensitive",
            help="Keep the text of responses to dual_use and should_refuse items.",
        ),
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Write a snapshot as Parquet, with a dataset card. A version never changes."""
    from core.accounts.actor import OPERATOR
    from exports.card import config_counts, release_warnings
    from exports.release_files import release_to_folder

    with opened_project(home, project) as (workspace, found):
        made, files = release_to_folder(
            workspace, OPERATOR, found.id, version, out, include_sensitive=include_sensitive
        )
    if not made.is_new:
        tell(f"Version {version} was made on {made.facts['date']}. This is that same snapshot.")
    for warning in release_warnings(made.facts):
        tell(warning)
    counts = config_counts(made.facts)
    if as_json:
        print_json({"version": version, "out": str(out), "files": files, "rows": counts})
    else:
        held = ", ".join(f"{config} {count:,}" for config, count in counts.items())
        say(f"Wrote {found.name} {version} to {out}. Rows: {held}.")
