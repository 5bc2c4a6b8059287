"""A judge's verdicts, a page at a time."""

from functools import partial

import pandas as pd
import streamlit as st

from core.judges.report import JudgeReport
from core.judges.verdicts import Showing, VerdictView, list_verdicts
from core.judges.versions import JudgeView
from core.phrases import excerpt
from db.enums import JudgeMethod
from pages.judges.verdict import show_verdict, verdict_in_brief
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import aside, errors_shown, notice

_TITLES = {
    Showing.ALL: "All verdicts",
    Showing.DISAGREES: "Where it disagrees with people",
    Showing.ABSTAINED: "Where it abstained",
    Showing.TIES: "Ties",
    Showing.MISSED: "Refusals that the markers missed",
    Showing.FAILED: "Calls that failed",
}
_OWN_FILTERS = {
    JudgeMethod.LLM: (Showing.ABSTAINED, Showing.FAILED),
    JudgeMethod.TWO_STAGE: (Showing.MISSED, Showing.ABSTAINED, Showing.FAILED),
    JudgeMethod.COUNCIL: (Showing.TIES,),
}
_PICKED = "picked-verdict"


def show_verdicts(visit: Visit, report: JudgeReport) -> None:
    if not (report.progress.judged or report.progress.failed):
        aside("Its verdicts will be listed here.")
        return
    counts = {"Labels": report.progress.labels, "Reason codes": report.reason_codes}
    with st.container(gap=None):
        for title, counted in counts.items():
            if counted and not report.progress.is_moving:
                aside(f"{title}: " + " · ".join(f"{name} {n:,}" for name, n in counted.items()))
    _browse(visit, report.judge, is_moving=report.progress.is_moving)


@st.fragment
def _browse(visit: Visit, judge: JudgeView, *, is_moving: bool) -> None:
    """A fragment, so that reading verdicts does not work out the kappa and the cost again."""
    filters = [Showing.ALL, Showing.DISAGREES, *_OWN_FILTERS.get(judge.method, ())]
    with errors_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            showing = st.selectbox(
                "Showing", filters, format_func=_TITLES.__getitem__, key=f"showing-{judge.id}"
            )
            total, verdicts = _page(visit, judge, showing)
            if is_moving:
                st.button("Refresh", icon=":material/refresh:")
        if not verdicts:
            notice("info", "No verdict is of that kind.")
            return
        verdict = _pick(judge, verdicts)
        st.caption(f"{total:,} in all. Tick a row to read it in full.")
        show_verdict(judge, verdict)


def _page(visit: Visit, judge: JudgeView, showing: Showing) -> tuple[int, list[VerdictView]]:
    read = partial(list_verdicts, *visit.scope, judge.name, showing, limit=PAGE_SIZE)
    key = f"verdicts-page-{judge.id}-{showing}"
    # The count comes with the rows, so the page is read before its field is drawn.
    expected = (st.session_state.get(key, 1) - 1) * PAGE_SIZE
    total, verdicts = read(offset=expected)
    offset = page_offset(total, key=key)
    return (total, verdicts) if offset == expected else read(offset=offset)


def _pick(judge: JudgeView, verdicts: list[VerdictView]) -> VerdictView:
    ids = tuple(verdict.response for verdict in verdicts)
    key = f"verdicts-{judge.id}-{hash(ids)}"

    def remember() -> None:
        """A tick is a position, and rows move while the judge works."""
        ticked = st.session_state[key]["selection"]["rows"]
        st.session_state[_PICKED] = ids[ticked[0]] if ticked else None

    rows = pd.DataFrame(
        {
            "Prompt": excerpt(verdict.prompt or "", 200),
            "Response": "(withheld)" if verdict.withheld else excerpt(verdict.text, 200),
            "Model": verdict.model,
            "Verdict": verdict_in_brief(verdict),
            "People": verdict.consensus or "",
        }
        for verdict in verdicts
    )
    narrow = st.column_config.TextColumn(width=260)
    st.dataframe(
        rows,
        hide_index=True,
        height=min(250, 38 + 35 * len(rows)),
        column_config={"Prompt": narrow, "Response": narrow},
        on_select=remember,
        selection_mode="single-row",
        key=key,
    )
    picked = st.session_state.get(_PICKED)
    return verdicts[ids.index(picked) if picked in ids else 0]
