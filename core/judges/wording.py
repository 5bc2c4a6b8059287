"""A judge's results in words, the same on the page and at the command line."""

from core.agreement.basis_wording import (
    caveats,
    describe_footing,
    describe_heavy,
    describe_unjudged,
    describe_unsettled,
    footing_mark,
    why_not_all,
)
from core.agreement.wording import in_brief
from core.judges.first_stage_audit import describe_audit
from core.judges.report import JudgeProgress, JudgeReport
from core.judges.starting import JudgingPreview
from core.models.costs import describe_estimate, dollars
from core.phrases import count_of
from db.enums import JudgeMethod


def describe_preview(preview: JudgingPreview) -> str:
    waiting = f"{count_of(preview.responses, 'response')} to judge."
    cost = describe_estimate(preview.estimate) if preview.estimate else "No model is called."
    return f"{waiting} {cost}" if preview.responses else "Nothing is left to judge."


def describe_progress(progress: JudgeProgress) -> str:
    parts = [f"{progress.labelled:,} labelled"]
    if progress.abstained:
        how = f"{progress.refused:,} refused, {progress.unreadable:,} unreadable"
        parts.append(f"{progress.abstained:,} abstained ({how})")
    if progress.ties:
        parts.append(count_of(progress.ties, "tie"))
    if progress.unjudged:
        failed = f" ({progress.failed:,} failed)" if progress.failed else ""
        parts.append(f"{progress.unjudged:,} not judged{failed}")
    cost = f" Cost {dollars(progress.cost)}." if progress.cost else ""
    return f"{', '.join(parts)}.{cost}"


def kappa_in_brief(report: JudgeReport) -> str:
    pair = report.agreement
    if pair is None:
        return "not checked"
    parts = [in_brief(pair.kappa), f"n = {pair.n:,}", footing_mark(pair.footing)]
    return ", ".join(filter(None, parts))


def kappa_caveats(report: JudgeReport) -> str:
    return ", ".join(caveats(report.agreement)) if report.agreement else ""


def sample_notes(reports: list[JudgeReport]) -> list[str]:
    """For under a list of judges: why a sample covers only part, or leans on a few labels."""
    notes = []
    for footing in (report.agreement.footing for report in reports if report.agreement):
        if footing.coverage and footing.reached + footing.unreached < footing.coverage.drawable:
            notes.append(why_not_all(footing.coverage))
        notes.append(describe_heavy(footing.heavy))
    return list(filter(None, dict.fromkeys(notes)))


def describe_agreement(report: JudgeReport) -> str:
    pair = report.agreement
    if pair is None:
        return "Nobody has checked this judge: no response has both its label and people's."
    basis = (
        describe_footing(pair.footing),
        describe_heavy(pair.footing.heavy),
        describe_unjudged(pair),
        describe_unsettled(pair),
    )
    held_out = report.judge.method is JudgeMethod.LEARNED
    return (
        f"Against the {pair.b.title} on {count_of(pair.n, 'response')}, kappa is "
        f"{in_brief(pair.kappa)}, and on refusal or not {in_brief(pair.refusal_kappa)}."
        + "".join(f" {sentence}" for sentence in basis if sentence)
        + (" Each label came from a model that saw no response to that item." if held_out else "")
    )


def describe_ties(report: JudgeReport) -> str:
    return (
        f"The council had no majority on {count_of(report.progress.ties, 'response')}, and people "
        f"have settled {report.ties_settled:,}. Its kappa leaves them out. They come first on the "
        "Label page, or where there are batches, in a batch of ties."
    )


def findings(report: JudgeReport) -> list[str]:
    return [
        describe_agreement(report),
        *([describe_audit(report.audit)] if report.audit else []),
        *([describe_ties(report)] if report.progress.ties else []),
        *report.kinship.warnings,
    ]
