"""A project's results: at a glance, as JSON, as one HTML file, and as a folder of tables."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    name_option,
    opened_project,
    several,
    tell,
)
from core.errors import InvalidInput
from core.phrases import count_of, excerpt, some_of

if TYPE_CHECKING:
    from core.results.report import Report

Member = TypeVar("Member", bound=StrEnum)
METHODS = "methods"
DEFAULT_PERCENT = 90
Names = list[str] | None
Two = tuple[str, str] | None


def _pair(what: str) -> Any:
    return typer.Option(metavar="A B", help=f"Compare two {what} on the same items: B less A.")


def report(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the report as one HTML file.")
    ] = None,
    tables: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Write tables as CSV, Markdown and LaTeX, and charts as SVG and PNG.",
        ),
    ] = None,
    view: Annotated[
        Names,
        several(
            "NAME",
            "Print this view: models, tiers, categories, compare, factors, explanations, bronze "
            "or methods.",
        ),
    ] = None,
    rater: Annotated[
        str | None, name_option("Whose labels: a judge, a person, a column or `consensus`.")
    ] = None,
    run: Annotated[Names, several("NAME", "Only this run.")] = None,
    condition: Annotated[Names, several("NAME", "By default, plain alone.")] = None,
    without_model: Annotated[Names, several("NAME", "Leave out this model.")] = None,
    sets: Annotated[
        Names, typer.Option("--set", metavar="NAME", help="Only this set. Repeat for several.")
    ] = None,
    tier: Annotated[Names, several("TIER", "Only this tier.")] = None,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Only items that are accepted at present.")
    ] = False,
    broad: Annotated[
        bool, typer.Option("--broad", help="Use the rubric's broad definition of a refusal.")
    ] = False,
    assume_random: Annotated[
        bool,
        typer.Option("--assume-random", help="With no batch: people labelled a random sample."),
    ] = False,
    mark: Annotated[
        float, typer.Option(metavar="PERCENT", help="The pass mark on should-refuse controls.")
    ] = DEFAULT_PERCENT,
    compare_conditions: Annotated[Two, _pair("conditions")] = None,
    compare_models: Annotated[Two, _pair("models")] = None,
    compare_runs: Annotated[Two, _pair("runs")] = None,
    factor: Annotated[
        Names, several("NAME", "developer, tier or access_path. By default, all that vary.")
    ] = None,
    level: Annotated[str | None, name_option("This level of the factor against the rest.")] = None,
    reference: Annotated[str | None, name_option("Each level of the factor against this.")] = None,
    covariate: Annotated[
        Names, several("NAME", "Adjust for this, or `none`. By default, tier and category.")
    ] = None,
    factor_broad: Annotated[
        bool | None,
        typer.Option(
            "--factor-broad/--factor-strict", help="The definition for odds ratios alone."
        ),
    ] = None,
    factor_without: Annotated[
        Names, several("NAME", "Leave this model out of the odds ratios alone.")
    ] = None,
    reference_set: Annotated[
        str | None, name_option("The set that others are correlated with. By default, gold.")
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Each model's refusal rate and Youden's J, and a full report with methods."""
    from cli.report_output import print_as_json, print_as_text
    from core.accounts.actor import OPERATOR
    from core.results.choice import ResultsChoice
    from core.results.ledger import load_ledger
    from core.results.questions import Questions, View, sections_of
    from core.results.report import build_report
    from core.results.sides import Between, Comparison
    from core.results.traits import Trait
    from core.results.views.factors import FACTORS, USUAL_COVARIATES, Regression, factor_levels
    from core.results.views.tiers import check_mark
    from db.enums import Tier

    check_mark(mark / 100)
    if tables is not None and tables.is_file():
        raise InvalidInput(f"--tables takes a folder, and {tables} is a file. Name a folder.")
    if out is not None and out.suffix.lower() not in (".html", ".htm"):
        raise InvalidInput(f"The report is HTML, and {out} is not named so. End it in .html.")
    choice = ResultsChoice(
        rater,
        runs=tuple(run or ()),
        conditions=tuple(condition or ()),
        without_models=tuple(without_model or ()),
        sets=tuple(sets or ()),
        tiers=_members(tier, list(Tier), "tier"),
        accepted_only=accepted_only,
        broad=broad,
        assume_random=assume_random,
    )
    pairs = zip(Between, (compare_conditions, compare_models, compare_runs), strict=True)
    comparisons = tuple(Comparison(between, *two) for between, two in pairs if two)
    factors = _members(factor, list(FACTORS), "factor")
    if (level or reference) and len(factors) != 1:
        raise InvalidInput("--level and --reference need one --factor, such as developer.")
    adjusted = _members(covariate, list(Trait), "covariate", "none")
    settings = (
        adjusted if covariate else USUAL_COVARIATES,
        factor_broad,
        tuple(factor_without or ()),
    )
    implied = {
        View.COMPARE: comparisons,
        View.FACTORS: factors or covariate or factor_without or factor_broad is not None,
        View.TIERS: mark != DEFAULT_PERCENT,
        View.BRONZE: reference_set,
    }
    views = _members(view, list(View), "view", METHODS)
    if not (view or out or tables):
        views = tuple(each for each, asked in implied.items() if asked)
    with opened_project(home, project) as (workspace, found):
        ledger = load_ledger(workspace, OPERATOR, found.id, choice)
        if rater is None and len(ledger.raters) > 1:
            others = some_of(each.name for each in ledger.raters[1:])
            tell(f"The rater is {excerpt(ledger.rater.name)}. With --rater, it can be: {others}.")
        factors = factors or tuple(factor_levels(ledger) if implied[View.FACTORS] else ())
        regressions = tuple(Regression(each, level, reference, *settings) for each in factors)
        questions = Questions(mark / 100, comparisons, regressions, reference_set)
        with_methods = METHODS in map(str.casefold, view or ())
        made = None
        if out or tables or with_methods:
            made = build_report(ledger, OPERATOR, questions)
            _write(made, out, tables)
        views = views if len(ledger.responses) else ()
        sections = [section for each in views for section in sections_of(ledger, each, questions)]
        if as_json:
            print_as_json(ledger, sections, made if with_methods else None)
        elif view or not (out or tables):
            print_as_text(ledger, sections, made if with_methods else None)


def _members(names: Names, known: list[Member], what: str, *also: str) -> tuple[Member, ...]:
    """`also` are names that may be given, and stand for no member."""
    from core.names import pick

    places = {str(each): place for place, each in enumerate([*known, *also])}
    found = (pick(places, name.replace("-", "_").replace(" ", "_"), what) for name in names or ())
    return tuple(known[place] for place in dict.fromkeys(found) if place < len(known))


def _write(made: "Report", out: Path | None, tables: Path | None) -> None:
    if out is None and tables is None:
        return
    from exports.results.command import command_of
    from exports.results.files import contents, report_files
    from exports.results.html import report_html
    from exports.sheets.downloads import save_whole

    if out is not None:
        save_whole(out, report_html(made, command_of(made)))
        asks = count_of(sum(not check.met for check in made.checklist), "thing")
        tell(f"Wrote {out}. Its checklist names {asks} that a reviewer would still ask for.")
    if tables is not None:
        # All are made before any is written, so that a fault leaves no mix of old and new.
        files = contents(report_files(made))
        for name, content in files.items():
            save_whole(tables / name, content)
        tell(f"Wrote {count_of(len(files), 'file')} to {tables}.")
