"""The forms of the judges that are built from others, or from people's labels."""

import streamlit as st

from core.judges.defining import DEFAULT_AUDIT_SHARE, possible_members, save_council, save_two_stage
from core.judges.scope import Scope
from core.judges.training import count_consensus, train_judge
from core.judges.versions import JudgeView, list_judges
from db.enums import JudgeMethod
from pages.judges.display import carried_run
from pages.judges.judging import start_once
from pages.judges.saving import ask_name, open_saved, position_of
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, prose

_WIDTH = 640


def show_two_stage_form(visit: Visit, earlier: JudgeView | None) -> None:
    judges = reversed(list_judges(*visit.scope))
    llms = [judge.name for judge in judges if judge.method is JudgeMethod.LLM]
    if not llms:
        notice("info", "The second stage is an LLM judge, and there is none yet.")
        _link_to_llm_form(visit)
        return
    was = earlier.definition["llm"]["name"] if earlier else None
    share = earlier.definition["audit_share"] if earlier else DEFAULT_AUDIT_SHARE
    with st.form("two-stage", width=_WIDTH):
        name = ask_name(earlier, "two-stage")
        prose("The newest version of the markers reads every response first.")
        llm = st.selectbox("LLM judge that reads what they flag", llms, position_of(was, llms))
        percent = st.number_input(
            "Share of the rest that it also reads, in percent",
            value=100.0 * share,
            step=1.0,
            format="%g",
        )
        aside("This random audit tells you how many refusals the markers miss.")
        saving = st.form_submit_button("Save", type="primary")
    if saving and not 0 < percent <= 100:
        notice("error", "The share must be above 0 and at most 100 percent, such as 5.")
    elif saving:
        with errors_shown():
            saved = save_two_stage(*visit.scope, name, llm, round(percent / 100, 12))
            open_saved(visit, saved, earlier)


def show_council_form(visit: Visit, earlier: JudgeView | None) -> None:
    possible = possible_members(*visit.scope)
    if len(possible) < 2:
        notice("info", "A council needs two judges or more. Make another judge first.")
        _link_to_llm_form(visit)
        visit.link("new-judge", "Make a learned judge", method=JudgeMethod.LEARNED, **carried_run())
        return
    sitting = [member["name"] for member in earlier.definition["members"]] if earlier else []
    with st.form("council", width=_WIDTH):
        name = ask_name(earlier, "council")
        members = st.multiselect(
            "Members", possible, [each for each in sitting if each in possible]
        )
        aside(
            "A label needs more than half of the votes cast. Ties go to people, "
            "and an odd number of members ties least. Labels that a member has already given "
            "are not paid for again."
        )
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with errors_shown():
            open_saved(visit, save_council(*visit.scope, name, members), earlier)


def show_learned_form(visit: Visit, earlier: JudgeView | None) -> None:
    if not count_consensus(*visit.scope):
        notice("info", "This judge learns from people's labels, and there are none yet.")
        _link_to_labels(visit)
        return
    with st.form("learned", width=_WIDTH):
        name = ask_name(earlier, "learned")
        prose(
            "It learns from every response on which people have a consensus, and then labels all "
            "responses. No model is called, so it costs nothing."
        )
        aside("Its kappa is a fair test: no response is judged by what was learned from its item.")
        training = st.form_submit_button("Train and label", type="primary")
    if training:
        with errors_shown():
            with st.spinner("Learning from people's labels…", show_time=True):
                saved = train_judge(*visit.scope, name)
                start_once(visit, saved, Scope())
            open_saved(visit, saved, earlier)
        _link_to_labels(visit)


def _link_to_llm_form(visit: Visit) -> None:
    visit.link("new-judge", "Make an LLM judge", method=JudgeMethod.LLM, **carried_run())


def _link_to_labels(visit: Visit) -> None:
    visit.link("label", "Label some responses")
    visit.link("import", "Import responses that have labels")
