"""Choosing between a pseudonym and credit by name."""

import streamlit as st

from core.names import MAX_NAME_LENGTH
from core.releases.credit import Contributor, list_contributors, set_credit
from db.enums import Role
from pages.visit import Visit
from pages.widgets.text import errors_shown, prose, rerun_with, table


def show(visit: Visit) -> None:
    st.title("Your name in releases")
    st.caption(
        "A release may be published. It says who wrote each gold item and who gave each label, "
        "under a pseudonym unless you ask for credit. A release that is made already never "
        "changes, so a name in it stays, and anyone who compares two can link it to your pseudonym."
    )
    everyone = list_contributors(*visit.scope)
    own = next(each for each in everyone if each.person_id == visit.actor.person_id)
    prose(f"In the next release of {visit.project.name} you appear as {own.public_name}.")
    with st.form("own-credit"):
        _ask(visit, own, "Credit me as", "Save")
    if visit.actor.may(Role.LEAD):
        _show_others(visit, [each for each in everyone if each != own])


def _show_others(visit: Visit, others: list[Contributor]) -> None:
    if others:
        st.header("Everyone else")
        table(["Name", "Appears as"], ((each.name, each.public_name) for each in others))
    if imported := {each.public_name: each for each in others if each.person_id is None}:
        st.caption("Imported raters cannot sign in. Credit one only if they asked for it.")
        chosen = st.selectbox("Imported rater", imported, format_func=lambda n: imported[n].name)
        with st.form(f"credit-{imported[chosen].rater_id}"):
            _ask(visit, imported[chosen], "Credit them as", "Save their name")


def _ask(visit: Visit, who: Contributor, label: str, button: str) -> None:
    name = st.text_input(
        label,
        who.public_name if who.is_credited else "",
        max_chars=MAX_NAME_LENGTH,
        placeholder="Empty, for the pseudonym",
    )
    if st.form_submit_button(button, type="primary"):
        with errors_shown():
            saved = set_credit(*visit.scope, who.public_name, name)
            rerun_with(f"Later releases will say {saved.public_name}.")
