"""A person's own password and single sign-on."""

import streamlit as st

from core.accounts.actor import Actor
from core.accounts.passwords import change_password
from core.accounts.people import PersonView, named, own_account
from core.accounts.sign_on import connect
from core.workspace import Workspace
from pages.server.client import client_address
from pages.server.cookie import let_in
from pages.sign_in import new_password
from pages.sign_on.trip import is_offered, offer_trip, voucher_brought_back
from pages.widgets.text import errors_shown, notice, prose, rerun_with


def show(workspace: Workspace, actor: Actor) -> None:
    st.title("Account")
    if actor.simulated:
        notice("info", "This is the demo's account. Sign out to create one of your own.")
        return
    account = own_account(workspace, actor)
    prose(f"You are signed in as {account.name}: {named(account.roles)}.")
    if not account.has_password:
        st.caption("You use single sign-on, so your password is kept by your organisation.")
        return
    with st.container(width=520):
        _change_password(workspace, actor)
        if is_offered():
            _connect_sign_on(workspace, actor, account)


def _current_password(label: str) -> str:
    return st.text_input(label, type="password", autocomplete="current-password")


def _change_password(workspace: Workspace, actor: Actor) -> None:
    with st.form("password"):
        st.header("Change your password")
        st.caption("This signs you out everywhere else.")
        current, new = _current_password("Current password"), new_password("New password")
        if st.form_submit_button("Change password", type="primary"):
            with errors_shown():
                token = change_password(workspace, actor, current, new, client_address())
                # In the address, since the browser reloads to keep the new token.
                st.query_params["changed"] = "password"
                let_in(token)
        elif "changed" in st.query_params:
            notice("success", "Your password is changed.")


def _connect_sign_on(workspace: Workspace, actor: Actor, account: PersonView) -> None:
    st.header("Single sign-on")
    if voucher := voucher_brought_back(workspace):
        with st.form("connect"):
            prose(f"Let {voucher.shown} sign in to this account?")
            password = _current_password("Your password for Demur")
            if st.form_submit_button("Connect", type="primary"):
                with errors_shown():
                    connect(workspace, actor, voucher, password, client_address())
                    rerun_with(f"You can now sign in as {voucher.shown}.")
    elif account.has_sign_on:
        st.caption("It is connected.")
    offer_trip(
        "Use another sign-on" if voucher or account.has_sign_on else "Connect single sign-on"
    )
