"""Getting in: as the first lead, by invitation, with a password, or into the demo."""

import streamlit as st

from core.accounts.credentials import MIN_PASSWORD_LENGTH
from core.accounts.invitations import accept_invitation, invited_roles
from core.accounts.people import create_first_lead, has_accounts, needs_first_lead
from core.accounts.sign_ins import demo_is_open, enter_demo, sign_in
from core.workspace import Workspace
from pages.server.cookie import reload_with_token
from pages.server.settings import serves_only_this_machine
from pages.widgets.text import errors_shown, notice


def show(workspace: Workspace) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=460):
        st.space("medium")
        st.title("Demur")
        st.caption("Refusal benchmarks that people can trust.")
        if token := st.session_state.get("new-token"):
            reload_with_token(token)
        if invitation := st.query_params.get("invitation"):
            with errors_shown():
                _join(workspace, invitation)
                return
        if serves_only_this_machine() and demo_is_open(workspace):
            if st.button("Open the demo", type="primary", width="stretch"):
                _let_in(enter_demo(workspace))
            st.caption("It needs no account. Or, for your own work:")
        if has_accounts(workspace):
            _sign_in(workspace)
        else:
            _begin(workspace)


def _let_in(token: str) -> None:
    st.session_state["new-token"] = token
    st.rerun()


def _credentials(heading: str, button: str, *, new: bool) -> tuple[str, str] | None:
    with st.form(button):
        st.header(heading)
        name = st.text_input("Name", autocomplete="username")
        password = st.text_input(
            "Password",
            type="password",
            autocomplete="new-password" if new else "current-password",
            placeholder=f"At least {MIN_PASSWORD_LENGTH} characters" if new else None,
        )
        return (name, password) if st.form_submit_button(button, type="primary") else None


def _sign_in(workspace: Workspace) -> None:
    if given := _credentials("Sign in", "Sign in", new=False):
        with errors_shown():
            _let_in(sign_in(workspace, *given))
    if needs_first_lead(workspace):
        st.caption("There is no lead yet. Add one with `demur user add NAME --role lead`.")
    else:
        st.caption("No account? Ask a lead for an invitation link.")


def _join(workspace: Workspace, invitation: str) -> None:
    roles = " and ".join(invited_roles(workspace, invitation))
    if given := _credentials(f"You are invited as {roles}", "Create my account", new=True):
        with errors_shown():
            accept_invitation(workspace, invitation, *given)
            _let_in(sign_in(workspace, *given))


def _begin(workspace: Workspace) -> None:
    if not serves_only_this_machine():
        notice(
            "info", "There is no lead yet. To become one, open the link that the server printed."
        )
        return
    if given := _credentials("Create the lead's account", "Create the lead", new=True):
        with errors_shown():
            create_first_lead(workspace, *given)
            _let_in(sign_in(workspace, *given))
    st.caption("The lead makes projects, invites the others, and runs models.")
