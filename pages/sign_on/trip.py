"""The trip to the provider of single sign-on, and back to the address at which it began."""

from pathlib import Path

import streamlit as st

from core.accounts.sign_on import Voucher, unused_voucher
from core.workspace import Workspace

_LEAVING, _BACK = "leaving-for-sign-on", "back-from-sign-on"


def is_offered() -> bool:
    """By Demur's variables, or by Streamlit's own secrets.toml."""
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def offer_trip(label: str) -> None:
    if st.button(label, icon=":material/key:", width="stretch"):
        st.session_state[_LEAVING] = True
    if st.session_state.get(_LEAVING) and _in_browser(leaving=True):
        del st.session_state[_LEAVING]
        st.login()


def voucher_brought_back(workspace: Workspace) -> Voucher | None:
    return unused_voucher(workspace, st.user.to_dict()) if st.user.get("is_logged_in") else None


def finish_trip(workspace: Workspace) -> None:
    """Streamlit brings everyone back to the first page, without their invitation or deep link.

    Call it inside a page: to stop before the navigation would lose the address again.
    """
    if not st.session_state.get(_BACK) and voucher_brought_back(workspace):
        if not _in_browser(leaving=False):
            st.stop()
        st.session_state[_BACK] = True


def _in_browser(*, leaving: bool) -> bool:
    """True once the browser has noted its address, or has found none to go back to."""
    script = Path(__file__).with_name("way_back.js").read_text("utf-8")
    component = st.components.v2.component("demur_way_back", js=script, html="<p></p>")
    sent = component(key=f"way-{leaving}", data={"leaving": leaving}, on_done_change=lambda: None)
    return bool(sent.get("done"))
