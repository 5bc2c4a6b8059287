"""One judge: whether to believe it, its work, its verdicts and its definition."""

import streamlit as st

from core.errors import NotFound
from core.judges.report import JudgeReport, judge_report
from core.judges.versions import METHOD_TITLES, JudgeView, list_judges
from core.judges.wording import findings
from pages.judges.definition import show_definition
from pages.judges.display import carried_run
from pages.judges.judging import show_judging
from pages.judges.marker_draft import forget_saved_draft
from pages.judges.verdicts import show_verdicts
from pages.visit import Visit
from pages.widgets.text import aside, escaped, notice

# st.title would read the judge's name as Markdown.
_LIKE_A_TITLE = "margin: 0; font: 600 2rem/1.2 'Source Serif', serif; overflow-wrap: anywhere"


def show(visit: Visit) -> None:
    forget_saved_draft()
    try:
        report = judge_report(*visit.scope, st.query_params.get("name", ""))
    except NotFound as error:
        st.title("Judge")
        notice("info", str(error))
        visit.link("judges", "All judges")
        return
    # Each part keeps its place when another grows, or it would lose what is open in it.
    with st.container():
        _show_heading(visit, report.judge)
        _show_findings(visit, report)
    with st.container(border=True):
        show_judging(visit, report.judge, report.progress)
    verdicts, definition = st.tabs(["Verdicts", "Definition"])
    with verdicts:
        show_verdicts(visit, report)
    with definition:
        show_definition(visit, report)


def _show_heading(visit: Visit, judge: JudgeView) -> None:
    family = [each for each in list_judges(*visit.scope) if each.family == judge.family]
    st.html(f'<h1 style="{_LIKE_A_TITLE}">{escaped(judge.name)}</h1>')
    with st.container(horizontal=True, vertical_alignment="center"):
        aside(
            f"{METHOD_TITLES[judge.method]} · version {judge.version} · "
            f"{judge.kind} · made on {judge.created_at:%Y-%m-%d}"
        )
        if family[-1].id != judge.id:
            visit.link("judge", "Open the newest version", name=family[-1].name, **carried_run())
        visit.link("new-judge", "Make a new version", **{"from": judge.name}, **carried_run())
        visit.link("judges", "All judges", **carried_run())


def _show_findings(visit: Visit, report: JudgeReport) -> None:
    agreement, *others = findings(report)
    notice("info" if report.agreement else "warning", agreement)
    for finding in others:
        notice("warning" if finding in report.kinship.warnings else "info", finding)
    with st.container(horizontal=True, vertical_alignment="center"):
        if report.progress.is_moving:
            aside("These findings are brought up to date when the judge has finished.")
        elif report.agreement:
            aside("Kappa is 1 for full agreement and 0 for chance. In brackets: its 95% interval.")
            visit.link("agreement", "See where it goes wrong", rater=report.judge.name)
        else:
            aside("To check it, have people and the judge label the same responses.")
        if report.progress.ties > report.ties_settled:
            visit.link("label", "Settle the ties")
            visit.link("new-batch", "Draw a batch of them")
        elif not report.agreement:
            visit.link("label", "Label some responses")
