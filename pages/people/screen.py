"""The project's members."""

import streamlit as st

from core.accounts.members import set_member
from core.accounts.passwords import RESET_LASTS, make_reset_link
from core.accounts.people import PersonView, change_person, list_people, named
from pages.people.inviting import invite_someone, show_open_invitations
from pages.people.widgets import role_boxes, show_link
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, rerun_with, table


def show(visit: Visit) -> None:
    st.title("People")
    invite_someone(visit)
    people = list_people(visit.workspace, visit.actor)
    members = {each.id: each for each in people if visit.project.id in each.project_ids}
    if members:
        st.header("In this project")
        rows = ((each.name, named(each.roles), _state(each)) for each in members.values())
        table(["Name", "Roles", "Account"], rows)
        with st.expander("Change someone's roles, reset their password, or remove them"):
            _change(visit, _choose("Person", members))
    if others := {each.id: each for each in people if each.id not in members}:
        with st.expander("Add someone who has an account"):
            _add(visit, _choose("Account", others))
    show_open_invitations(visit)


def _state(person: PersonView) -> str:
    if not person.active:
        return "deactivated"
    if person.is_locked_out:
        return "locked out by wrong passwords: a reset link lets them in"
    return "active, with single sign-on" if person.has_sign_on else "active"


def _choose(label: str, people: dict[int, PersonView]) -> PersonView:
    return people[st.selectbox(label, people, format_func=lambda id_: people[id_].name)]


def _add(visit: Visit, person: PersonView) -> None:
    st.caption(f"They keep their roles: {named(person.roles)}.")
    if st.button("Add to this project"):
        with errors_shown():
            set_member(*visit.scope, person.id)
            rerun_with(f"{person.name} is now in {visit.project.name}.")


def _change(visit: Visit, person: PersonView) -> None:
    if person.can_be_changed:
        _change_account(visit, person)
    else:
        notice(
            "info",
            f"{person.name} also works in a project that you are not in. Their roles and password "
            "can be changed by a lead who is in all of their projects, or on the server.",
        )
    with st.container(horizontal=True):
        resets = person.can_be_changed and st.button("Make a link to reset their password")
        removes = st.button("Remove from this project", help="Their work stays.")
    with errors_shown():
        if resets:
            token = make_reset_link(visit.workspace, visit.actor, person.id)
            show_link(f"{RESET_LASTS.total_seconds() / 3600:.0f} hours", reset=token)
        if removes:
            set_member(*visit.scope, person.id, member=False)
            rerun_with(f"{person.name} is no longer in {visit.project.name}. Their work stays.")


def _change_account(visit: Visit, person: PersonView) -> None:
    with st.form(f"change-{person.id}", border=False):
        roles = role_boxes(f"change-{person.id}", person.roles)
        active = st.toggle("Can sign in", person.active, key=f"active-{person.id}")
        st.caption("These hold in all of their projects.")
        if st.form_submit_button("Save"):
            with errors_shown():
                change_person(visit.workspace, visit.actor, person.id, roles=roles, active=active)
                rerun_with(f"Saved the changes to {person.name}.")
