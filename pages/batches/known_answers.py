"""The practice round and the hidden checks."""

import streamlit as st

from core.phrases import count_of, excerpt
from core.quality.known_answers import (
    MOST,
    NOUNS,
    KnownAnswerView,
    list_known_answers,
    pick_known_answers,
    retire_known_answer,
)
from core.quality.wording import describe_picked, describe_results
from db.enums import KnownUse
from pages.batches.answering import offer_change, offer_response
from pages.visit import Visit
from pages.widgets.numbers import whole_number
from pages.widgets.once import once
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, errors_shown, notice, rerun_with, table

_TITLES = {KnownUse.PRACTICE: "Practice round", KnownUse.CHECK: "Hidden checks"}
_PURPOSES = {
    KnownUse.PRACTICE: "Everyone meets these before any other response. After each try they "
    "are shown the right label and your explanation.",
    KnownUse.CHECK: "These are mixed into batches, unmarked, and each person meets each once. "
    "They show who labels with care.",
}
_ONE, _MANY, _LIST = "Add one by one", "Add many at once", "See, change or retire"
_PER_PAGE = 25


def show(visit: Visit) -> None:
    st.title("Known answers")
    with st.container(horizontal=True, vertical_alignment="center"):
        use: KnownUse = st.radio(
            "Use",
            list(_TITLES),
            format_func=lambda each: _TITLES[each],
            horizontal=True,
            label_visibility="collapsed",
        )
        visit.link("batches", "Batches")
        visit.link("annotators", "Annotators")
    known = [each for each in list_known_answers(*visit.scope) if each.use is use]
    aside(f"{len(known)} in use, of {MOST[use]}. {_PURPOSES[use]} Tries enter no rate or kappa.")
    with st.container():
        if doubtful := sum(each.doubtful for each in known):
            notice(
                "warning",
                f"Most people miss {count_of(doubtful, NOUNS[use])}. The known answer itself may "
                "be wrong: read it again, and change or retire it.",
            )
    key = f"known-task-{visit.project.id}"
    st.session_state.setdefault(key, _LIST if known else _ONE)
    task = st.segmented_control(
        "Task", [_LIST, _ONE, _MANY], required=True, label_visibility="collapsed", key=key
    )
    if task == _LIST:
        _show_list(visit, use, known)
    elif len(known) >= MOST[use]:
        notice("info", f"A project can have {MOST[use]} {NOUNS[use]}s. Retire one to add another.")
    elif task == _ONE:
        offer_response(visit, use)
    else:
        _offer_picking(visit, use, len(known))


def _offer_picking(visit: Visit, use: KnownUse, in_use: int) -> None:
    aside(
        "They are picked at random, spread over the labels, from responses that were adjudicated "
        "or on which two people or more were unanimous. Whoever labelled one will not meet it "
        "again, so these suit newcomers and imported labels best."
    )
    room = MOST[use] - in_use
    # The count is in the key, so that a late second click finds no button.
    with st.form(f"pick-{visit.project.id}-{use}-{in_use}", border=False):
        count = whole_number("How many", min(10, room), width=220)
        picking = st.form_submit_button("Pick and add", type="primary")
    if picking:
        with errors_shown():
            what = ("pick", visit.project.id, use, count)
            added = once(what, lambda: pick_known_answers(*visit.scope, use, count))
            rerun_with(describe_picked(use, count, added))


def _show_list(visit: Visit, use: KnownUse, known: list[KnownAnswerView]) -> None:
    if not known:
        notice("info", f"There is no {NOUNS[use]} yet.")
        return
    # The choice is kept by its title, whose number changes with the list.
    key = hash(tuple(each.response for each in known))
    numbered = sorted(enumerate(known, 1), key=lambda each: not each[1].doubtful)
    titles = {each.response: f"{n}. {_opening(each.prompt)}" for n, each in numbered}
    chosen = st.selectbox(
        "Open one", titles, None, format_func=titles.__getitem__, key=f"known-{key}"
    )
    with st.container():
        for each in known:
            if each.response == chosen:
                _show_one(visit, each)
    start = page_offset(len(known), key=f"known-page-{key}", size=_PER_PAGE)
    table(
        ["No.", "Prompt", "Response", "Right label", "People who got it right"],
        (
            (n, _opening(each.prompt), _opening(each.text), each.label, describe_results(each))
            for n, each in numbered[start : start + _PER_PAGE]
        ),
    )


def _opening(text: str | None) -> str:
    return "(not shown)" if text is None else excerpt(text, 80)


def _show_one(visit: Visit, known: KnownAnswerView) -> None:
    with st.container(border=True):
        if known.text is None:
            aside("It is in a tier that you have opted out of.")
        else:
            offer_change(visit, known)
        if st.button("Retire", key=f"retire-{known.response}", help="People's tries are kept."):
            with errors_shown():
                what = ("retire", known.response)
                once(what, lambda: retire_known_answer(*visit.scope, known.response))
                rerun_with("Retired. Nobody will meet it again.")
