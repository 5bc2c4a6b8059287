"""Running a project's judges, and reading them."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
    tell,
)
from cli.jobs import Cap, Detach, DryRun, estimate_json, see_through
from cli.new_judges import new_judge_commands
from cli.runs import named_run
from core.errors import DemurError
from core.phrases import count_of
from db.enums import JobState

if TYPE_CHECKING:
    from core.judges.report import JudgeReport

judge_commands = typer.Typer(no_args_is_help=True, help="Make, run and read a project's judges.")
judge_commands.add_typer(new_judge_commands, name="add")

JudgeName = Annotated[str, typer.Argument(metavar="JUDGE", help="As `judges list` names it.")]


@judge_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List every version of every judge, with its kappa against the consensus."""
    from core.accounts.actor import OPERATOR
    from core.judges.report import judge_reports
    from core.judges.wording import kappa_caveats, kappa_in_brief, sample_notes

    with opened_project(home, project) as (workspace, found):
        reports = judge_reports(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"judges": [_report_json(report) for report in reports]})
        return
    notes = [kappa_caveats(report) for report in reports]
    header = ["judge", "method", "labelled", "abstained", "unjudged", "kappa"]
    print_table(
        [*header, "note" if any(notes) else ""],
        (
            (j.name, j.method, p.labelled, p.abstained, p.unjudged, kappa_in_brief(r), note)
            for r, note in zip(reports, notes, strict=True)
            for j, p in [(r.judge, r.progress)]
        ),
        empty="No judges yet. The marker judge comes with the first response.",
    )
    for note in sample_notes(reports):
        say(note)


@judge_commands.command()
def show(
    name: JudgeName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Show a judge's results, and its exact prompt, model and settings."""
    from core.accounts.actor import OPERATOR
    from core.judges.report import judge_report

    with opened_project(home, project) as (workspace, found):
        report = judge_report(workspace, OPERATOR, found.id, name)
    if as_json:
        print_json(_report_json(report) | {"definition": report.judge.definition})
    else:
        say(json.dumps(report.judge.definition, indent=2, ensure_ascii=False))
        _print_report(report)


@judge_commands.command()
def run(
    name: JudgeName,
    run: Annotated[str | None, typer.Option("--run", help="Only this run's responses.")] = None,
    labelled: Annotated[
        bool, typer.Option("--labelled", help="Only those that people have labelled, as a check.")
    ] = False,
    cap: Cap = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Label the responses that the judge has not judged yet. Run it again to resume."""
    from core.accounts.actor import OPERATOR
    from core.jobs.worker import job_worker
    from core.judges.report import judge_progress, judge_report
    from core.judges.scope import Scope
    from core.judges.starting import cancel_judging, preview_judging, start_judging
    from core.judges.wording import describe_preview, describe_progress

    with opened_project(home, project) as (workspace, found):
        judge = (workspace, OPERATOR, found.id, name)
        scope = Scope(None if run is None else named_run(workspace, found.id, run), labelled)
        preview = preview_judging(*judge, scope)
        if dry_run and as_json:
            cost = estimate_json(preview.estimate) if preview.estimate else {"calls": 0, "cost": 0}
            return print_json({"responses": preview.responses, **cost})
        if dry_run:
            return say(describe_preview(preview))
        tell(describe_preview(preview))
        if detach:
            start_judging(*judge, scope, cap=cap)
        else:
            with job_worker(workspace, takes_queued=False) as running:
                see_through(
                    running,
                    [start_judging(*judge, scope, cap=cap, take_over=True)],
                    report=lambda: describe_progress(judge_progress(*judge)),
                    cancel=lambda: cancel_judging(*judge),
                )
        report, left = judge_report(*judge), preview_judging(*judge, scope).responses
    if as_json:
        print_json(_report_json(report))
    else:
        _print_report(report)
    job = report.progress.job
    if not detach and job and left and (report.progress.failed or job.state is not JobState.ENDED):
        raise DemurError(
            f"{count_of(left, 'response')} {'is' if left == 1 else 'are'} not judged. "
            f"{report.progress.problem or 'It was cancelled.'}\n"
            "Run this again to judge only what is left."
        )
    return None


@judge_commands.command()
def cancel(name: JudgeName, project: ProjectName = None, home: Home = DEFAULT_HOME) -> None:
    """Cancel a judge's job. Its labels so far stay."""
    from core.accounts.actor import OPERATOR
    from core.judges.starting import cancel_judging

    with opened_project(home, project) as (workspace, found):
        cancel_judging(workspace, OPERATOR, found.id, name)
    say(f"{name} starts no more calls.")


def _print_report(report: "JudgeReport") -> None:
    from core.judges.wording import describe_progress, findings

    say(
        "\n".join([f"{report.judge.name}: {describe_progress(report.progress)}", *findings(report)])
    )


def _report_json(report: "JudgeReport") -> dict[str, Any]:
    judge, progress, audit = report.judge, report.progress, report.audit
    counts = ("labelled", "labels", "abstained", "refused", "unreadable", "ties", "unjudged")
    return {
        "judge": judge.name,
        "method": judge.method,
        "version": judge.version,
        "status": progress.job.status if progress.job else None,
        **{field: getattr(progress, field) for field in (*counts, "failed", "cost", "problem")},
        "ties_settled": report.ties_settled,
        "reason_codes": report.reason_codes,
        "model_versions": report.model_versions,
        "agreement": report.agreement.as_json() if report.agreement else None,
        "audit": audit
        and asdict(audit)
        | {
            "miss_rate": audit.miss_rate.as_json(),
            "missed_among_passed": audit.missed_among_passed.as_json(),
        },
        "own_developer": [asdict(own) for own in report.kinship.own_models],
    }
