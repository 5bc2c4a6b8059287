"""Backing up a workspace, and restoring one."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, print_json, say, tell
from core.phrases import count_of, moment

_COUNTED = {"projects": "project", "items": "item", "responses": "response", "labels": "label"}


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A new file, or a folder for a dated one. By default, the workspace's backups/.",
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The same as FILE.")] = None,
    as_json: AsJson = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Write the whole workspace to one file, while people go on working."""
    if file and out:
        raise typer.BadParameter("Give FILE or --out, and not both.")

    from core.backups.making import make_backup
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        made = make_backup(workspace, file or out)
    if not made.rows["projects"]:
        tell("This workspace has no project. Are --home and DEMUR_DATABASE_URL the right ones?")
    if as_json:
        about = {"made_at": made.made_at.isoformat(), "format": made.format, "rows": made.rows}
        print_json({"file": str(made.file), "bytes": made.size} | about)
    else:
        say(f"Backed up {_contents(made.rows)} to {made.file} ({made.size / 1e6:,.1f} MB).")


def restore(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A backup, or the copy from before an upgrade.")
    ],
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Replace the work that is there, after backing it up."),
    ] = False,
    as_json: AsJson = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Fill a workspace from a backup, on SQLite or in DEMUR_DATABASE_URL's PostgreSQL."""
    from core.backups.restoring import restore_backup

    done = restore_backup(home, file, replace=replace)
    if done.erasures_undone:
        tell(
            f"The backup is from before {count_of(done.erasures_undone, 'erasure')}. "
            "What was erased may be back: erase it again."
        )
    if as_json:
        print_json(
            {
                "file": str(done.file),
                "made_at": done.made_at and done.made_at.isoformat(),
                "format": done.format,
                "rows": done.rows,
                "kept": done.kept and str(done.kept),
                "stopped_jobs": done.stopped_jobs,
                "erasures_undone": done.erasures_undone,
            }
        )
        return
    as_of = f", as of {moment(done.made_at)}" if done.made_at else ""
    say(f"Restored {_contents(done.rows)} to {done.place}{as_of}.")
    if done.kept:
        say(f"What was there is kept in {done.kept}")
    if done.stopped_jobs:
        say(f"Stopped {count_of(done.stopped_jobs, 'unfinished job')}, for a lead to resume.")
    say("Everyone signs in again. Passwords and roles are as they were in the backup.")


def _contents(rows: dict[str, int]) -> str:
    *most, last = (count_of(rows[table], noun) for table, noun in _COUNTED.items())
    return f"{', '.join(most)} and {last}"
