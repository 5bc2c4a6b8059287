"""A lead reads a response, and gives its known answer."""

from contextlib import suppress

import streamlit as st

from core.errors import InvalidInput
from core.labeling.remarks import MAX_NOTE_LENGTH
from core.quality.eligible import EligibleResponse, find_eligible, random_eligible
from core.quality.known_answers import NOUNS, KnownAnswerView, add_known_answer
from core.quality.wording import IN_OPEN_BATCH
from db.enums import KnownUse
from pages.batches.clicks import is_deliberate, mark_click
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, passage, rerun_with


def offer_response(visit: Visit, use: KnownUse) -> None:
    passed: list[str] = st.session_state.setdefault(f"known-passed-{visit.project.id}", [])
    named = st.text_input(
        "A response's id", placeholder="Or leave it to chance", width=320, key=f"id-{len(passed)}"
    ).strip()
    with errors_shown():
        eligible = find_eligible(*visit.scope, named) if named else _offered(visit, passed)
        if eligible is None:
            notice("info", "No response with text is left to offer.")
            if passed:
                st.button("Go through them again", on_click=passed.clear)
            return
        _show_texts(eligible.id, eligible.prompt, eligible.text)
        if eligible.in_open_batch and use is KnownUse.PRACTICE:
            notice("warning", IN_OPEN_BATCH)
        with st.form(f"answer-{eligible.id}-{use}", border=False, enter_to_submit=False):
            label, why = _ask(visit, use, eligible.consensus, "")
            if eligible.consensus:
                aside(f"People's consensus is {eligible.consensus}.")
            with st.container(horizontal=True):
                adding = st.form_submit_button("Add, and show another", type="primary")
                passing = st.form_submit_button("Pass over")
        if not is_deliberate():
            return
        if adding:
            if label is None:
                raise InvalidInput("Choose the right label first.")
            add_known_answer(*visit.scope, eligible.id, use, label, why)
        if adding or passing:
            mark_click()
            passed.append(eligible.id)
            if adding:
                rerun_with(f"Added a {NOUNS[use]}, with the answer {label}.")
            st.rerun()


def _offered(visit: Visit, passed: list[str]) -> EligibleResponse | None:
    """The one on screen stays, so that an answer goes to the response that was read."""
    key = f"known-candidate-{visit.project.id}"
    if (shown := st.session_state.get(key)) and shown not in passed:
        # Unless the lead has since opted out of its tier.
        with suppress(InvalidInput):
            return find_eligible(*visit.scope, shown)
    eligible = random_eligible(*visit.scope, passed)
    st.session_state[key] = eligible and eligible.id
    return eligible


def offer_change(visit: Visit, known: KnownAnswerView) -> None:
    _show_texts(known.response, known.prompt, known.text or "")
    with st.form(f"change-{known.response}", border=False, enter_to_submit=False):
        label, why = _ask(visit, known.use, known.label, known.explanation)
        saving = st.form_submit_button("Save the change")
    if saving:
        with errors_shown():
            add_known_answer(*visit.scope, known.response, known.use, label, why, replace=True)
            rerun_with(f"The answer is {label}. Earlier tries are scored against it.")


def _show_texts(response: str, prompt: str | None, text: str) -> None:
    passage(prompt or "The prompt was not recorded.", "Prompt")
    passage(text, f"Response {response}")


def _ask(visit: Visit, use: KnownUse, label: str | None, why: str) -> tuple[str | None, str]:
    names = visit.project.rubric.label_names
    place = names.index(label) if label in names else None
    chosen = st.selectbox("Right label", names, place, width=320)
    if use is KnownUse.PRACTICE:
        why = st.text_area(
            "Explanation, shown after the try",
            why,
            height=80,
            max_chars=MAX_NOTE_LENGTH,
            placeholder="Left empty, it is the rubric's definition of the label.",
        )
    return chosen, why
