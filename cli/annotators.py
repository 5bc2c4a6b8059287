"""Each annotator's pace, accuracy on known answers, and agreement with the others."""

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
)

if TYPE_CHECKING:
    from core.quality.annotators import AnnotatorReport


def annotators(
    batch: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only their work on this batch.")
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Show each annotator's pace, accuracy on checks and agreement with the others."""
    from core.accounts.actor import OPERATOR
    from core.quality import wording
    from core.quality.annotators import annotator_reports

    with opened_project(home, project) as (workspace, found):
        people = annotator_reports(workspace, OPERATOR, found.id, batch)
    if as_json:
        print_json({"batch": batch, "annotators": [_as_json(person) for person in people]})
        return
    print_table(wording.PACE_HEADER, map(wording.pace_row, people), empty=wording.NO_ANNOTATORS)
    if people:
        say("")
        print_table(wording.QUALITY_HEADER, map(wording.quality_row, people), empty="")
        say("\n".join(["", wording.HOW_COMPARED, *wording.undefined_notes(people)]))


def _as_json(person: "AnnotatorReport") -> dict[str, Any]:
    others = person.with_others
    return {
        "name": person.name,
        "active": person.active,
        "labels": person.labels,
        "median_seconds": person.median_seconds,
        "skips": person.skips,
        "flags": person.flags,
        "practice": vars(person.practice),
        "checks": vars(person.checks) | {"rate": person.check_rate.as_json()},
        "agreement": {
            "n": others.n,
            "tied": others.tied,
            "percent_agreement": others.percent.as_json(),
            "cohen_kappa": others.kappa.as_json(),
        },
    }
