"""Erasing a text that should never have been entered, and the record of that."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    print_json,
    read_text_file,
    say,
    several,
    tell,
)
from cli.default_list import ListsByDefault
from cli.erase_output import erasure_as_json, erasure_lines, extent_as_json, preview_lines
from core.errors import InvalidInput

erasure_commands = typer.Typer(
    cls=ListsByDefault, help="The record of what was erased. Alone, it lists the erasures."
)


def erase(
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="A file of just the text.")
    ] = None,
    item: Annotated[list[str] | None, several("ID", "Every prompt that this item has had.")] = None,
    response: Annotated[list[str] | None, several("ID", "All that this response says.")] = None,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why. It is kept, so it may not quote the text.")
    ] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show where it is.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    insist: Annotated[
        bool, typer.Option("--insist", help="Even if the text is short or common.")
    ] = False,
    no_compact: Annotated[
        bool,
        typer.Option("--no-compact", help="Leave the slow part to `demur erasures compact`."),
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Erase a text everywhere in the workspace, for good, and withdraw the releases that held it.

    Without --file, --item or --response, the text is read from standard input, so that it stays
    out of the shell's history. --project only says whose ids are meant.
    """
    from core.accounts.actor import OPERATOR
    from core.erasure.compacting import compact
    from core.erasure.erasing import check_erasable, erase_text
    from core.erasure.preview import preview_erasure
    from core.erasure.records import list_erasures
    from core.erasure.wanted import Wanted
    from core.projects import find_project
    from core.workspace import open_workspace

    if not (dry_run or reason.strip()):
        raise InvalidInput("Say why with --reason, or only look for the text with --dry-run.")
    with closing(open_workspace(home)) as workspace:
        project_id = find_project(workspace, OPERATOR, project).id if item or response else None
        text = read_text_file(file) if file else "" if item or response else _read_input()
        wanted = Wanted(text, project_id, tuple(item or ()), tuple(response or ()))
        preview = preview_erasure(workspace, OPERATOR, wanted)
        if dry_run and as_json:
            print_json({"dry_run": True, "doubt": preview.doubt} | extent_as_json(preview.shown))
            return
        if dry_run:
            say("\n".join(preview_lines(preview)))
            return
        if preview.extent.rows and not yes:
            tell("\n".join(preview_lines(preview)))
        check_erasable(preview, reason, insist=insist)
        if not yes:
            _confirm()
        done = erase_text(workspace, OPERATOR, preview, reason, insist=insist)
        try:
            if not no_compact:
                tell("Erased. Compacting the database, so that its files forget it too.")
                compact(workspace, OPERATOR)
        finally:
            done = next(each for each in list_erasures(workspace, OPERATOR) if each.id == done.id)
            if as_json:
                print_json({"dry_run": False} | erasure_as_json(done))
            else:
                say("\n".join(erasure_lines(done)))


def _read_input() -> str:
    from core.erasure.wanted import MAX_LENGTH

    if sys.stdin.isatty():
        tell("Paste the text. Then press Enter, and Ctrl-D.")
    unreadable = InvalidInput("The input is not UTF-8. Save it to a file, and pass --file.")
    try:
        text = sys.stdin.read(MAX_LENGTH + 1)
        text.encode()
    except UnicodeError:
        raise unreadable from None
    if "\0" in text:
        raise unreadable
    return text


def _confirm() -> None:
    tell("This cannot be undone. Type `erase` to go on:")
    if sys.stdin.readline().strip().lower() != "erase":
        raise InvalidInput("Nothing was erased. To go on without being asked, pass --yes.")


@erasure_commands.command("list")
def list_all(home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the erasures, each with the copies that Demur could not reach."""
    from core.accounts.actor import OPERATOR
    from core.erasure.records import list_erasures
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        erasures = list_erasures(workspace, OPERATOR)
    if as_json:
        print_json({"erasures": list(map(erasure_as_json, erasures))})
    else:
        told = "\n\n".join("\n".join(erasure_lines(each)) for each in erasures)
        say(told or "Nothing has been erased.")


@erasure_commands.command("compact")
def compact_files(home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """Rewrite the database's files without what was erased or deleted. Saving waits meanwhile."""
    from core.accounts.actor import OPERATOR
    from core.erasure.compacting import compact
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        compact(workspace, OPERATOR)
    if as_json:
        print_json({"compacted": True})
    else:
        say("The database is compacted.")
