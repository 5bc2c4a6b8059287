"""Getting in: as the first lead, by a link, with a password or single sign-on, or into the demo."""

import streamlit as st

from core.accounts.credentials import MIN_PASSWORD_LENGTH
from core.accounts.invitations import accept_invitation, invited_roles
from core.accounts.passwords import name_to_reset, use_reset_link
from core.accounts.people import create_first_lead, has_accounts, needs_first_lead
from core.accounts.sign_ins import demo_is_open, enter_demo, sign_in
from core.accounts.sign_on import Voucher, join_by, sign_in_by
from core.errors import DemurError
from core.workspace import Workspace
from pages.server.client import client_address
from pages.server.cookie import keep_new_token, let_in
from pages.server.settings import serves_only_this_machine
from pages.sign_on.trip import finish_trip, is_offered, offer_trip, voucher_brought_back
from pages.widgets.text import aside, errors_shown, notice


def show(workspace: Workspace) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=460):
        st.space("medium")
        st.title("Demur")
        st.caption("Refusal benchmarks that people can trust.")
        keep_new_token()
        finish_trip(workspace)
        stranger = _try_sign_on(workspace)
        with errors_shown():
            if invitation := st.query_params.get("invitation"):
                _join(workspace, invitation, stranger)
                return
            if link := st.query_params.get("reset"):
                _reset(workspace, link)
                return
        if stranger:
            notice(
                "info",
                f"{stranger.shown} has no account here. Open an invitation link from a lead. "
                "If you have a password, use it, and connect single sign-on under Account.",
            )
        if serves_only_this_machine() and demo_is_open(workspace):
            if st.button("Open the demo", type="primary", width="stretch"):
                let_in(enter_demo(workspace))
            st.caption("It needs no account. Or, for your own work:")
        if has_accounts(workspace):
            _sign_in(workspace)
        else:
            _begin(workspace)


def _try_sign_on(workspace: Workspace) -> Voucher | None:
    """Lets in someone who is back from the provider. Gives the voucher of one with no account."""
    if (voucher := voucher_brought_back(workspace)) is None:
        return None
    try:
        token = sign_in_by(workspace, voucher)
    except DemurError as error:
        notice("error", str(error))
        return None
    if token:
        let_in(token)
    return voucher


def new_password(label: str = "Password") -> str:
    return st.text_input(
        label,
        type="password",
        autocomplete="new-password",
        placeholder=f"At least {MIN_PASSWORD_LENGTH} characters",
    )


def _credentials(heading: str, button: str, *, new: bool) -> tuple[str, str] | None:
    with st.form(button):
        st.header(heading)
        name = st.text_input("Name", autocomplete="username")
        if new:
            password = new_password()
        else:
            password = st.text_input("Password", type="password", autocomplete="current-password")
        return (name, password) if st.form_submit_button(button, type="primary") else None


def _sign_in(workspace: Workspace) -> None:
    if is_offered():
        offer_trip("Sign in with single sign-on")
    if given := _credentials("Sign in", "Sign in", new=False):
        with errors_shown():
            let_in(sign_in(workspace, *given, client_address()))
    if needs_first_lead(workspace):
        st.caption("There is no lead yet. Add one with `demur user add NAME --role lead`.")
    else:
        st.caption("No account? Ask a lead for an invitation link.")
        st.caption(
            "Forgot your password? Ask a lead for a link to choose a new one.",
            help="If no lead can sign in, whoever runs Demur can set a password on the server, "
            "with `demur user reset-password NAME`.",
        )


def _join(workspace: Workspace, invitation: str, voucher: Voucher | None) -> None:
    heading = f"You are invited as {' and '.join(invited_roles(workspace, invitation))}"
    if voucher:
        _join_by_sign_on(workspace, invitation, voucher, heading)
    elif given := _credentials(heading, "Create my account", new=True):
        with errors_shown():
            accept_invitation(workspace, invitation, *given)
            let_in(sign_in(workspace, *given, client_address()))
    if is_offered():
        offer_trip("Use another sign-on" if voucher else "Or join with single sign-on")


def _join_by_sign_on(workspace: Workspace, invitation: str, voucher: Voucher, heading: str) -> None:
    with st.form("join-by-sign-on"):
        st.header(heading)
        aside(f"You will sign in as {voucher.shown}, with no password of Demur's.")
        name = st.text_input("Name", voucher.name, help="What your team sees.")
        if st.form_submit_button("Create my account", type="primary"):
            with errors_shown():
                let_in(join_by(workspace, voucher, invitation, name))


def _reset(workspace: Workspace, link: str) -> None:
    name = name_to_reset(workspace, link)
    with st.form("reset"):
        st.header("Choose a new password")
        aside(f"Your name, for signing in, is {name}.")
        password = new_password()
        if st.form_submit_button("Save and sign in", type="primary"):
            with errors_shown():
                let_in(use_reset_link(workspace, link, password))


def _begin(workspace: Workspace) -> None:
    if not serves_only_this_machine():
        notice(
            "info", "There is no lead yet. To become one, open the link that the server printed."
        )
        return
    if given := _credentials("Create the lead's account", "Create the lead", new=True):
        with errors_shown():
            create_first_lead(workspace, *given)
            let_in(sign_in(workspace, *given, client_address()))
    st.caption("The lead makes projects, invites the others, and runs models.")
