"""Options and output that the import commands share."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import print_json, say, tell

if TYPE_CHECKING:
    from core.imports.summary import ImportSummary

DryRun = Annotated[bool, typer.Option("--dry-run", help="Check and count, and store nothing.")]
OnlyModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="The model that gave every response.")
]


def map_option(what: str) -> Any:
    return typer.Option("--map", metavar="OLD=NEW", help=f"Rename {what}. OLD= leaves it blank.")


def refuse_both(model: str | None, model_column: str | None) -> None:
    if model is not None and model_column:
        raise typer.BadParameter("Pass --model or --model-column, not both.")


def given_columns(**columns: str | None) -> dict[str, str]:
    return {field: column for field, column in columns.items() if column is not None}


def rename_pairs(renames: list[str] | None) -> list[tuple[str, str]]:
    parts = [rename.rpartition("=") for rename in renames or ()]
    if not all(old.strip() for old, _, _ in parts):
        raise typer.BadParameter("Write it as OLD=NEW.", param_hint="--map")
    return [(old, new) for old, _, new in parts]


def print_summary(summary: "ImportSummary", as_json: bool, dry_run: bool, **more: int) -> None:
    read = ", ".join(f"{field} from `{column}`" for field, column in summary.columns.items())
    for note in [f"Read {read}.", *summary.notes, *(["Nothing was stored."] if dry_run else [])]:
        tell(note)
    if as_json:
        counts = {name: getattr(summary, name) for name in ("added", "unchanged", "skipped")}
        print_json(counts | more)
    else:
        say(f"{summary.counts()}.")
