"""Invitations to the project."""

import streamlit as st

from core.accounts.invitations import (
    INVITATION_LASTS,
    invite,
    open_invitations,
    withdraw_invitation,
)
from core.accounts.people import named
from core.phrases import moment
from pages.people.widgets import role_boxes, show_link
from pages.visit import Visit
from pages.widgets.text import errors_shown, rerun_with, table

_ROLES = "An author writes, a reviewer reviews, an annotator labels. A lead may do everything."


def invite_someone(visit: Visit) -> None:
    with st.form("invite"):
        st.header("Invite someone")
        st.caption(f"{_ROLES} They will see this project, and no other.")
        roles = role_boxes("invite", ())
        if st.form_submit_button("Make an invitation link", type="primary"):
            with errors_shown():
                token = invite(visit.workspace, visit.actor, roles, [visit.project.id])
                show_link(f"{INVITATION_LASTS.days} days", invitation=token)


def show_open_invitations(visit: Visit) -> None:
    waiting = {each.id: each for each in open_invitations(visit.workspace, visit.actor)}
    if not waiting:
        return
    with st.expander("Invitations that nobody has used yet"):
        table(
            ["Number", "Roles", "Made by", "Works until"],
            ((e.id, named(e.roles), e.invited_by, moment(e.expires_at)) for e in waiting.values()),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number = st.selectbox("Invitation", waiting, width=160)
            withdraws = st.button("Withdraw it")
        if withdraws:
            with errors_shown():
                withdraw_invitation(visit.workspace, visit.actor, number)
                rerun_with(f"Invitation {number} no longer works.")
