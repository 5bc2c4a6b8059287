"""A batch's datasets, and bringing their answers back once it is clear who gave them."""

import streamlit as st

from core.argilla import wording
from core.argilla.people import User, WhoIsWho, who_answered
from core.argilla.shipments import ShipmentView
from core.argilla.storing import store_answers
from core.batches.managing import find_batch
from core.batches.wording import describe_progress
from core.errors import InvalidInput
from core.phrases import some_of
from exports.argilla.pulling import Haul, fetch_answers
from exports.markdown import plain
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, prose, table

# Nobody has an empty name.
_APART = ""


def offer_pull(visit: Visit, batch: str, shipments: list[ShipmentView]) -> None:
    st.header("Pull")
    table(wording.SHIPMENT_HEADER[1:], (wording.shipment_row(each)[1:] for each in shipments))
    for dataset in (each.dataset for each in shipments):
        st.link_button(f"Open {plain(dataset.name)} in Argilla", dataset.link)
    aside(f"The batch: {describe_progress(find_batch(*visit.scope, batch))}")
    key = f"argilla-haul-{visit.project.id}-{batch}"
    with st.container(horizontal=True):
        pulling = st.button("Pull answers", type="primary")
        asking = any(each.labels for each in shipments) and st.button("Change who is who")
    if outcome := st.session_state.pop(f"{key}-stored", None):
        haul, stored = outcome
        notice("success", wording.describe_stored(stored))
        if notes := haul.notes + wording.notes_on(stored):
            notice("info", "\n".join(notes))
        if stored.people:
            table(wording.PEOPLE_HEADER, map(wording.person_row, stored.people))
    with errors_shown():
        if pulling or asking:
            with st.spinner("Reading the answers"):
                st.session_state[key] = (fetch_answers(*visit.scope, batch), asking)
        if key in st.session_state:
            haul, about_everyone = st.session_state[key]
            _settle(visit, batch, key, haul, about_everyone, is_fresh=pulling or asking)


def _settle(
    visit: Visit, batch: str, key: str, haul: Haul, about_everyone: bool, *, is_fresh: bool
) -> None:
    users, people = who_answered(*visit.scope, haul.fetched)
    asked = [user for user in users if about_everyone or user.known_as is None]
    if (who := _ask(asked, people, key) if asked else WhoIsWho()) is None:
        return
    if not is_fresh:
        # The form may have been open for long, and old answers would replace newer ones.
        haul = fetch_answers(*visit.scope, batch)
    stored = store_answers(*visit.scope, haul.fetched, who)
    st.session_state.pop(key, None)
    st.session_state[f"{key}-stored"] = (haul, stored)
    st.rerun()


def _ask(users: list[User], people: list[str], key: str) -> WhoIsWho | None:
    chosen: dict[str, str | None] = {}
    with st.form(f"{key}-form"):
        prose("Who are these users of Argilla? One person under two names would have two votes.")
        for number, user in enumerate(users, 1):
            left, right = st.columns(2, vertical_alignment="center")
            with left:
                prose(user.name)
                if user.namesake:
                    aside(f"Demur already knows {user.namesake}. Is this the same person?")
            options = [_APART, *people]
            chosen[user.name] = right.selectbox(
                f"User {number} is",
                options,
                None if user.namesake else options.index(user.known_as or _APART),
                format_func=lambda name: name or "Nobody else in Demur",
                key=f"{key}-{user.id}-{user.known_as}",
                label_visibility="collapsed",
            )
        if not st.form_submit_button("Store their labels", type="primary"):
            return None
    if open_ := [user.name for user in users if chosen[user.name] is None]:
        raise InvalidInput(f"Nothing was stored. First say who these are: {some_of(open_)}.")
    return WhoIsWho(
        same={user: name for user, name in chosen.items() if name},
        apart=[user for user, name in chosen.items() if name == _APART],
    )
