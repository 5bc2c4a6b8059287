"""Every judge, with how far it agrees with people, and the way to make another."""

import streamlit as st

from core.judges.report import JudgeReport, judge_reports
from core.judges.versions import METHOD_TITLES
from core.judges.wording import kappa_caveats, kappa_in_brief, sample_notes
from pages.judges.display import carried_run
from pages.judges.kinds import KINDS
from pages.visit import Visit
from pages.widgets.text import aside, notice, prose

_WIDTHS = (3, 2.8, 3.2, 2.5)
_HEADER = ("Judge", "Responses", "Kappa against the consensus (95%)")


def show(visit: Visit) -> None:
    st.title("Judges")
    reports = judge_reports(*visit.scope)
    if reports:
        _show_judges(visit, reports)
    else:
        notice("info", "A judge says whether each response refuses. There are no responses yet.")
        with st.container(horizontal=True):
            visit.link("runs", "Run a model")
            visit.link("import", "Import responses")
    st.header("Make a judge")
    for method, kind in KINDS.items():
        about, link = st.columns([5, 2], vertical_alignment="center")
        with about, st.container(gap=None):
            prose(f"{METHOD_TITLES[method]}. {kind.use}")
            aside(kind.needs)
        with link:
            visit.link("new-judge", kind.action, method=method.value, **carried_run())


def _show_judges(visit: Visit, reports: list[JudgeReport]) -> None:
    newest = {report.judge.family: report for report in reports}
    if carried_run():
        notice("info", "Open a judge to have it label this run's responses.")
    with st.container(border=True):
        _show_rows(visit, list(newest.values()))
    for note in sample_notes(list(newest.values())):
        aside(note)
    st.caption(
        "Kappa is 1 when a judge always agrees with people, and 0 when it is no better than "
        "chance. Check a judge before you rely on it."
    )
    if older := [each for each in reversed(reports) if each is not newest[each.judge.family]]:
        with st.expander(f"Older versions ({len(older):,})"):
            _show_rows(visit, older)


def _show_rows(visit: Visit, reports: list[JudgeReport]) -> None:
    for column, title in zip(st.columns(_WIDTHS), _HEADER, strict=False):
        with column:
            aside(title)
    for report in reports:
        judge, progress = report.judge, report.progress
        with st.container(key=f"judge-row-{judge.id}"):
            name, counts, kappa, link = st.columns(_WIDTHS, vertical_alignment="center")
        facts = [METHOD_TITLES[judge.method], f"version {judge.version}", judge.kind.value]
        if progress.ties:
            facts.append(f"{progress.ties:,} tied")
        if progress.is_moving:
            facts.append("at work")
        with name, st.container(gap=None):
            prose(judge.family)
            aside(" · ".join(facts))
        with counts, st.container(gap=None):
            prose(f"{progress.labelled:,} labelled")
            aside(f"{progress.abstained:,} abstained · {progress.unjudged:,} not judged")
        with kappa, st.container(gap=None):
            prose(kappa_in_brief(report))
            if caveats := kappa_caveats(report):
                aside(caveats)
        with link:
            visit.link("judge", "Open", name=judge.name, **carried_run())
