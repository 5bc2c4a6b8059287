"""Erasing a text that should never have been entered: look for it, then erase it."""

import streamlit as st

from core.erasure.compacting import compact
from core.erasure.erasing import MAX_REASON_LENGTH, erase_text
from core.erasure.preview import Preview, preview_erasure
from core.erasure.records import list_erasures
from core.erasure.wanted import Wanted
from core.errors import DemurError
from core.phrases import count_of
from pages.erasure.extent import show_extent
from pages.erasure.forgetting import PREVIEW
from pages.visit import Visit
from pages.widgets.text import aside, carry_notice, errors_shown, notice, prose, rerun_with

_TEXT, _ITEM, _RESPONSE = "A text", "An item's prompt", "A response"
_COMPACTING = "Compacting the database. Whoever saves something has to wait for it."


def show(visit: Visit) -> None:
    st.title("Erase")
    st.caption(
        "For what should never have been entered, such as a real name or a key. The text is "
        "replaced by a mark everywhere in the workspace, for good, and the releases that held it "
        "are withdrawn. To keep an item out of runs and releases, retire it instead."
    )
    # A new form after each erasure, so that the text does not stay in its field.
    done = st.session_state.setdefault("erased-here", 0)
    _look(visit, f"{visit.project.id}-{done}")
    project_id, preview = st.session_state.get(PREVIEW, (None, None))
    with st.container():
        if project_id == visit.project.id:
            _offer(visit, preview)
    _show_record(visit)


def _look(visit: Visit, key: str) -> None:
    linked = st.query_params.get("item", "")
    what = st.radio(
        "What to erase",
        (_TEXT, _ITEM, _RESPONSE),
        index=1 if linked else 0,
        horizontal=True,
        on_change=_drop_preview,
    )
    # No form, so that a change to the field takes away a preview that is no longer its own.
    if what == _TEXT:
        text = st.text_area("The text", key=f"erase-text-{key}", on_change=_drop_preview)
        aside("Case, spacing and accents do not matter. Other wordings of it are not found.")
        wanted = Wanted(text)
    else:
        id_ = st.text_input(
            "Its id",
            linked if what == _ITEM else "",
            key=f"erase-{what}-{key}",
            on_change=_drop_preview,
        )
        ids = tuple(filter(None, [id_.strip()]))
        wanted = Wanted("", visit.project.id, *((ids, ()) if what == _ITEM else ((), ids)))
        aside(
            "Every prompt that the item has had is erased, wherever it is repeated."
            if what == _ITEM
            else "Its text and its reasoning are erased, wherever they are repeated."
        )
    if st.button("Look for it", icon=":material/search:"):
        _drop_preview()
        with errors_shown(), st.spinner("Reading every text in the workspace"):
            preview = preview_erasure(visit.workspace, visit.actor, wanted)
            st.session_state[PREVIEW] = (visit.project.id, preview)


def _drop_preview() -> None:
    st.session_state.pop(PREVIEW, None)


def _offer(visit: Visit, preview: Preview) -> None:
    if not preview.extent.rows:
        notes = (note.text for note in preview.extent.notes)
        notice("info", " ".join(["There is nowhere to erase it from. Check its wording.", *notes]))
        return
    st.header(f"It is in {count_of(preview.extent.rows, 'place')}")
    show_extent(preview.shown, "Releases that will be withdrawn", preview.example)
    with st.form(f"erase-{id(preview)}"):
        if preview.doubt:
            notice("warning", preview.doubt)
        insist = bool(preview.doubt) and st.checkbox("Erase it from all of these anyway")
        reason = st.text_input("Why it is erased", max_chars=MAX_REASON_LENGTH)
        aside("The reason is kept, so do not quote the text.")
        at_once = st.checkbox("Compact the database at once, which holds up saving", value=True)
        understood = st.checkbox("I understand that this cannot be undone")
        if st.form_submit_button("Erase it", type="primary"):
            if not understood:
                notice("error", "Tick the last box first. Nothing was erased.")
                return
            with errors_shown():
                _erase(visit, preview, reason, insist=insist, at_once=at_once)


def _erase(visit: Visit, preview: Preview, reason: str, *, insist: bool, at_once: bool) -> None:
    # Nothing is drawn between the steps, since a second click would end the page there.
    with st.spinner(f"Erasing. {_COMPACTING}" if at_once else "Erasing."):
        done = erase_text(visit.workspace, visit.actor, preview, reason, insist=insist)
        told = f"Erased from {count_of(done.extent.rows, 'place')}."
        try:
            if at_once:
                compact(visit.workspace, visit.actor)
            carry_notice(f"{told} The copies that Demur cannot reach are listed below.")
        except DemurError as error:
            carry_notice(f"{told} {error}", "warning")
        _drop_preview()
        st.session_state["erased-here"] += 1
    st.query_params.pop("item", None)
    st.rerun()


def _show_record(visit: Visit) -> None:
    erasures = list_erasures(visit.workspace, visit.actor)
    if not erasures:
        return
    st.header("Erasures")
    if not all(each.compacted for each in erasures):
        notice("warning", "The database's files still hold what was erased, until it is compacted.")
        if st.button("Compact it now"):
            with errors_shown():
                with st.spinner(_COMPACTING):
                    compact(visit.workspace, visit.actor)
                rerun_with("The database is compacted.")
    for each in erasures:
        title = f"Erasure {each.id}, on {each.at:%Y-%m-%d}: {count_of(each.extent.rows, 'place')}"
        with st.expander(title, expanded=each is erasures[0] and PREVIEW not in st.session_state):
            prose(f"By {each.by or 'a command'}, at {each.at:%H:%M} UTC. Reason: {each.reason}")
            show_extent(each.extent, "Releases withdrawn")
