"""The options that say what a release holds, which `release`, `scan` and `push` share."""

from typing import Annotated

import typer

from cli.common import several

Formats = Annotated[
    list[str] | None,
    typer.Option("--format", metavar="FORMAT", help="Also jsonl, csv or xlsx. Repeat for several."),
]
IncludeSensitive = Annotated[
    bool,
    typer.Option(
        "--include-sensitive",
        help="Keep the text of responses to dual_use and should_refuse items.",
    ),
]
IncludeNotes = Annotated[
    bool,
    typer.Option("--include-notes", help="Keep people's notes, and their reasons for a label."),
]
WithholdFlagged = Annotated[
    bool,
    typer.Option(
        "--withhold-flagged",
        help="Withhold each response, rationale or note that a finding would block.",
    ),
]
Runs = Annotated[list[str] | None, several("NAME", "Only this run's responses.")]
Raters = Annotated[list[str] | None, several("NAME", "Only this person's or judge's labels.")]
NoResponses = Annotated[bool, typer.Option("--no-responses", help="The items alone.")]
NoLabels = Annotated[bool, typer.Option("--no-labels", help="No labels and no judges.")]


def narrowed(names: list[str] | None, none: bool, flags: str) -> tuple[str, ...] | None:
    """The names to keep, or None for all."""
    if none and names:
        raise typer.BadParameter(f"Pass only one of {flags}.")
    if none:
        return ()
    return tuple(names) if names else None
