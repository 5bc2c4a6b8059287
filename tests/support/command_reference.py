"""Builds docs/commands.md from the commands' own help."""

import typer

from cli.main import commands
from tests.support.processes import ROOT

PAGE = ROOT / "docs" / "commands.md"
_OPENING = """\
# Commands

With `--json`, stdout is one JSON object, and notes and progress go to stderr. Exit 0 is success, 1
is a refused input or a failed job, and 2 is wrong usage. `scripts/document-commands` writes this
page from `--help`.
"""


def _sections(command, path):
    if hasattr(command, "commands"):
        for name, child in command.commands.items():
            yield from _sections(child, f"{path} {name}")
    else:
        context = typer.Context(command, info_name=path, terminal_width=100)
        yield f"## {path}\n\n```text\n{command.get_help(context)}\n```\n"


def command_reference():
    return "\n".join([_OPENING, *_sections(typer.main.get_command(commands), "demur")])


if __name__ == "__main__":
    PAGE.write_text(command_reference(), "utf-8")
