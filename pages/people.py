"""Inviting people and setting their roles."""

import streamlit as st

from core.accounts.invitations import INVITATION_LASTS, invite
from core.accounts.people import PersonView, change_person, list_people
from db.enums import Role
from pages.server.address import link_for_others
from pages.server.settings import serves_only_this_machine
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, rerun_with, table

_ROLES = "An author writes, a reviewer reviews, an annotator labels. A lead may do everything."


def show(visit: Visit) -> None:
    st.title("People")
    _invite(visit)
    people = list_people(visit.workspace, visit.actor)
    if not people:
        return
    table(
        ["Name", "Roles", "Account"],
        ((p.name, ", ".join(p.roles), "active" if p.active else "deactivated") for p in people),
    )
    with st.expander("Change someone's roles, or deactivate them"):
        _change(visit, st.selectbox("Person", people, format_func=lambda person: person.name))


def _role_boxes(key: str, held: tuple[Role, ...]) -> list[Role]:
    with st.container(horizontal=True):
        return [r for r in Role if st.checkbox(r.value, r in held, key=f"{key}-{r}")]


def _invite(visit: Visit) -> None:
    with st.form("invite"):
        st.header("Invite someone")
        st.caption(_ROLES)
        roles = _role_boxes("invite", ())
        if not st.form_submit_button("Make an invitation link", type="primary"):
            return
        with errors_shown():
            token = invite(visit.workspace, visit.actor, roles)
            st.code(link_for_others(invitation=token), None, wrap_lines=True)
            st.caption(f"Copy it now. It works once, within {INVITATION_LASTS.days} days.")
            if serves_only_this_machine():
                notice(
                    "info",
                    "Demur is serving this computer alone. For people on other computers, "
                    "it must be started with --host 0.0.0.0.",
                )


def _change(visit: Visit, person: PersonView) -> None:
    with st.form(f"change-{person.id}", border=False):
        roles = _role_boxes(f"change-{person.id}", person.roles)
        active = st.toggle("Can sign in", person.active, key=f"active-{person.id}")
        if st.form_submit_button("Save"):
            with errors_shown():
                change_person(visit.workspace, visit.actor, person.id, roles=roles, active=active)
                rerun_with(f"Saved the changes to {person.name}.")
