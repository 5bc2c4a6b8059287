"""Making a judge, or a new version of one."""

from collections.abc import Callable

import streamlit as st

from core.errors import NotFound
from core.judges.versions import JudgeView, find_judge
from db.enums import JudgeMethod
from pages.judges.display import carried_run
from pages.judges.kinds import KINDS
from pages.judges.llm_form import show_llm_form
from pages.judges.marker_form import show_marker_form
from pages.judges.saving import follow_last_save
from pages.judges.short_forms import show_council_form, show_learned_form, show_two_stage_form
from pages.visit import Visit
from pages.widgets.text import aside, notice

# Each is given the version to start from, if there is one.
_FORMS: dict[JudgeMethod, Callable[[Visit, JudgeView | None], None]] = {
    JudgeMethod.MARKERS: show_marker_form,
    JudgeMethod.LLM: show_llm_form,
    JudgeMethod.TWO_STAGE: show_two_stage_form,
    JudgeMethod.COUNCIL: show_council_form,
    JudgeMethod.LEARNED: show_learned_form,
}


def show(visit: Visit) -> None:
    try:
        method, earlier = _asked_for(visit)
    except NotFound as error:
        st.title("New judge")
        notice("info", str(error))
        visit.link("judges", "All judges")
        return
    st.title("New version" if earlier else KINDS[method].action)
    with st.container(horizontal=True, vertical_alignment="center"):
        if earlier:
            aside(f"It starts from {earlier.name}, which keeps its labels.")
            visit.link("judge", "Back to the judge", name=earlier.name, **carried_run())
        else:
            aside(KINDS[method].use)
        visit.link("judges", "All judges", **carried_run())
    _FORMS[method](visit, earlier)


def _asked_for(visit: Visit) -> tuple[JudgeMethod, JudgeView | None]:
    if name := st.query_params.get("from"):
        earlier = find_judge(*visit.scope, name)
        return earlier.method, earlier
    try:
        return JudgeMethod(st.query_params.get("method", "")), None
    except ValueError:
        follow_last_save(visit)
        raise NotFound("Choose the kind of judge first, on the Judges page.") from None
