"""A paper's results: the seven views, and the report."""

import streamlit as st

from core.results.cautions import TARGET, cautions, scope
from core.results.choice import result_options
from core.results.latest import current_ledger
from core.results.ledger import Ledger
from core.results.questions import View, sections_of
from pages.results import report
from pages.results.choices import ask_choice
from pages.results.questions import ask_within
from pages.results.section import show_section
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice

_REPORT = "report"
_TITLES = {view.value: view.capitalize() for view in View} | {
    View.CATEGORIES.value: "Categories and items",
    View.BRONZE.value: "Bronze and gold",
    _REPORT: "Report",
}


def show(visit: Visit) -> None:
    st.title("Results")
    options = result_options(*visit.scope)
    if not options.runs:
        notice("info", "Results need responses, and there are none yet.")
        visit.link("runs", "Run a model")
        visit.link("import", "Import responses")
        return
    choice, view = ask_choice(visit, options), _ask_view()
    with errors_shown():
        ledger = current_ledger(*visit.scope, choice)
        if not len(ledger.responses):
            notice(
                "info", "No response is left with these choices. Choose more, or wait for a run."
            )
            return
        # A view's own key, so that nothing of the last one stays on screen as if it were its own.
        with st.container(key=f"results-{view}"):
            _show_view(visit, ledger, view)


def _ask_view() -> str:
    if "results-view" not in st.session_state:
        linked = st.query_params.get("view", "")
        st.session_state["results-view"] = linked if linked in _TITLES else View.MODELS.value
    view = (
        st.segmented_control(
            "View",
            _TITLES,
            format_func=_TITLES.__getitem__,
            key="results-view",
            required=True,
            label_visibility="collapsed",
        )
        or View.MODELS.value
    )
    # In the address too, so that a reload stays on the view.
    if st.query_params.get("view", View.MODELS.value) != view:
        st.query_params["view"] = view
    return view


def _show_view(visit: Visit, ledger: Ledger, view: str) -> None:
    with st.container():
        for caution in cautions(ledger):
            notice("warning", caution)
    if view == _REPORT:
        report.show(visit, ledger)
        return
    (section,) = sections_of(ledger, View(view), ask_within(ledger, View(view)))
    if section.tables:
        aside(f"{section.basis or scope(ledger)} {TARGET} Click a figure to read its responses.")
    show_section(visit, ledger, section)
