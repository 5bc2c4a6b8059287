"""The `demur` command."""

import io
import sys
from typing import Annotated

import typer

from cli import (
    agreement,
    annotators,
    argilla,
    audit,
    backups,
    batches,
    candidates,
    conditions,
    credit,
    erase,
    estimate,
    export,
    filtering,
    generate,
    import_inspect,
    import_label_studio,
    import_release,
    imports,
    jobs,
    judge_file,
    judges,
    known_answers,
    listings,
    models,
    prompt_templates,
    push,
    rates,
    release,
    report,
    run,
    runs,
    scan,
    serve,
    setup,
    taxonomy,
    users,
)
from cli.common import tell
from core.errors import DemurError

commands = typer.Typer(
    name="demur",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("demur"))
        raise typer.Exit


@commands.callback()
def _demur(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Build refusal benchmarks that people can trust. Start with `demur demo`."""


commands.command()(serve.serve)
commands.command()(serve.demo)
commands.command()(setup.init)
commands.add_typer(users.user_commands, name="user")
commands.command()(audit.audit)
commands.command()(erase.erase)
commands.add_typer(erase.erasure_commands, name="erasures")
imports.import_commands.command()(import_release.release)
imports.import_commands.command()(import_inspect.inspect)
imports.import_commands.command()(import_label_studio.label_studio)
commands.add_typer(imports.import_commands, name="import")
commands.add_typer(export.export_commands, name="export")
commands.command()(listings.items)
commands.command()(taxonomy.taxonomy)
commands.add_typer(models.model_commands, name="models")
commands.add_typer(conditions.condition_commands, name="conditions")
commands.add_typer(prompt_templates.template_commands, name="prompt-templates")
commands.command()(generate.generate)
commands.command("filter")(filtering.filter_pool)
commands.command()(candidates.candidates)
commands.command()(run.run)
commands.add_typer(runs.run_commands, name="runs")
commands.command()(jobs.worker)
commands.add_typer(judges.judge_commands, name="judges")
commands.command()(listings.responses)
commands.add_typer(batches.batch_commands, name="batches")
commands.add_typer(known_answers.known_commands, name="known-answers")
commands.add_typer(argilla.argilla_commands, name="argilla")
commands.command()(annotators.annotators)
commands.command()(agreement.agreement)
commands.command()(agreement.agree)
commands.command()(rates.rates)
commands.command()(report.report)
commands.command()(estimate.estimate)
commands.command()(judge_file.judge)
commands.command()(release.release)
commands.command()(release.releases)
commands.command()(release.verify)
commands.command()(scan.scan)
commands.add_typer(scan.waiver_commands, name="waivers")
commands.command()(credit.credit)
commands.command()(push.push)
commands.command()(backups.backup)
commands.command()(backups.restore)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character should show an escape, not stop.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands(prog_name="demur")
    except DemurError as error:
        tell(f"Error: {error}")
        sys.exit(1)
