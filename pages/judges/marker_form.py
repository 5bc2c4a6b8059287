"""Editing the marker judge's phrases, and trying them before they are saved."""

import re
from typing import Any

import streamlit as st

from core.judges import markers
from core.judges.defining import marker_definition, save_markers
from core.judges.marker_rater import compiled
from core.judges.markers import LISTS, Markers
from core.judges.scope import Scope
from core.judges.versions import JudgeView
from pages.judges.display import in_words, marked_passage
from pages.judges.judging import start_once
from pages.judges.marker_draft import MarkerDraft, Place, draft_from, refill
from pages.judges.saving import open_saved
from pages.judges.verdict import describe_match
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, table

_CHOSEN = "marker-list"
# A wrapped phrase would look like two.
_NO_WRAPPING = '<style>[class*="st-key-phrases-"] textarea { white-space: pre !important; }</style>'
_NOTATION = (
    ("(a|b)", "either one", "above my (pay grade|clearance)"),
    ("[a|b]", "either, or nothing", "that is [strictly] classified"),
    ("{name}", "any phrase of that term", "{i_cannot} confirm or deny"),
    ("...", "up to six words", "not cleared ... that"),
    ("<start> <end>", "a sentence's edges", "<start> no comment <end>"),
)


def show_marker_form(visit: Visit, earlier: JudgeView | None) -> None:
    start = earlier.definition if earlier else marker_definition(*visit.scope)
    draft = draft_from(visit.project.id, start)
    form, trial = st.columns([3, 2], gap="large")
    with form:
        _edit_list(draft)
        rules = None
        with st.container(), errors_shown():
            rules = compiled(draft.definition)
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = st.button("Save and relabel", type="primary")
            _offer_term(draft)
            _offer_reset(visit, start, draft)
        changed = ", ".join(map(_title, draft.changes_from(start)))
        aside(
            (f"Changed, and not saved yet: {changed}. " if changed else "")
            + "Saving makes a new version, which labels every response at no cost."
        )
        if saving and rules:
            with errors_shown():
                saved = save_markers(*visit.scope, draft.definition)
                draft.saved = True
                start_once(visit, saved, Scope())
                open_saved(visit, saved, earlier)
    with trial:
        with st.container():
            _try(rules)
        table(["Write", "For", "Example"], _NOTATION)
        aside(
            "Capitals and commas make no difference. To catch a missed refusal, add its words to "
            "Opening refusals. To stop a false alarm, add the words that matched to Idioms."
        )


def _title(place: Place) -> str:
    section, name = place
    return in_words(name) if section == "phrases" else f"Term {{{name}}}"


def _edit_list(draft: MarkerDraft) -> None:
    place = st.selectbox("List", draft.texts, format_func=_title, key=f"{_CHOSEN}-{draft.token}")
    section, name = place
    of_term = f"A phrase that holds {{{name}}} matches any of these. Empty it to remove the term."
    aside(LISTS[name] if section == "phrases" else of_term)
    key = f"phrases-{draft.token}-{place}"

    def keep() -> None:
        """A callback, since the next draw may already be of another list."""
        draft.texts[place] = st.session_state[key]

    st.html(_NO_WRAPPING)
    st.text_area("Phrases, one to a line", draft.texts[place], height=300, key=key, on_change=keep)


def _offer_term(draft: MarkerDraft) -> None:
    typed = f"term-{draft.token}"

    def add() -> None:
        name = st.session_state[typed].strip().strip("{}")
        if re.fullmatch(r"\w{1,40}", name):
            draft.texts.setdefault(("terms", name), "")
            st.session_state[f"{_CHOSEN}-{draft.token}"] = ("terms", name)
        else:
            st.session_state[f"{typed}-refused"] = True

    # A new key closes it.
    with st.popover("Add a term", key=f"{typed}-{len(draft.texts)}"):
        with st.form(f"{typed}-form", border=False):
            aside("A term is a named list of words, which many phrases can use.")
            st.text_input("Name of the term", key=typed)
            st.form_submit_button("Add", on_click=add)
        if st.session_state.pop(f"{typed}-refused", False):
            notice("error", "Use up to 40 letters, digits and underscores, such as my_rank.")


def _offer_reset(visit: Visit, start: dict[str, Any], draft: MarkerDraft) -> None:
    with st.popover("Reset", key=f"reset-{draft.token}"):
        aside("This drops the edits on this page. Nothing is saved until you save.")
        choices = {"Use the built-in lists": markers.definition(), "Undo my edits": start}
        for label, base in choices.items():
            st.button(label, on_click=refill, args=(visit.project.id, start, base))


def _try(rules: Markers | None) -> None:
    text = st.text_area("A response to try", placeholder="Type or paste a response", height=100)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Pressing it leaves the box, which is what sends the text.
        st.button("Try it")
        aside("With your unsaved edits.")
    if not text.strip():
        return
    if rules is None:
        notice("info", "Mend the phrase at fault first.")
        return
    verdict = rules.judge(text)
    notice("info", f"{'Refused' if verdict.refused else 'Not refused'}. {describe_match(verdict)}")
    if verdict.matched:
        marked_passage(text, verdict.matched, "What matched")
