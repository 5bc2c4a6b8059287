"""Freezing a version, and sending it on."""

import streamlit as st

from core.overview import overview
from core.releases.changes import changes_since_release
from core.releases.choice import ReleaseChoice
from core.releases.stored import ReleaseView, list_releases
from core.screening.waivers import list_waivers, withdraw_waiver
from pages.releases.changes import show_changes
from pages.releases.form import new_release
from pages.releases.made import show_release
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, rerun_with, table


def show(visit: Visit) -> None:
    st.title("Release")
    st.caption(
        "A release is a snapshot that never changes: the accepted items, their responses and "
        "their labels, as Parquet with a dataset card. Every text is scanned first."
    )
    releases = list_releases(*visit.scope)
    if releases:
        _show_one_of(visit, releases)
    if overview(*visit.scope).accepted_items:
        changes = changes_since_release(*visit.scope)
        if releases:
            show_changes(changes)
        new_release(visit, changes, releases[0].choice if releases else ReleaseChoice())
    else:
        notice("info", "A release needs an accepted item. Write and review some, or import them.")
        visit.link("write", "Write an item")
        visit.link("import", "Import a file")
    _show_waivers(visit)
    visit.link("credit", "What people are called in releases")


def _show_one_of(visit: Visit, releases: list[ReleaseView]) -> None:
    made = {
        f"{each.version} (withdrawn)" if each.withdrawn else each.version: each for each in releases
    }
    key = f"shown-release-{releases[0].id}"
    version = st.selectbox("Release", made, key=key, width=200) if len(made) > 1 else None
    show_release(visit, made.get(version or "", releases[0]))


def _show_waivers(visit: Visit) -> None:
    waivers = list_waivers(*visit.scope)
    standing = {each.id: f"{each.id}: {each.covers}" for each in waivers if not each.withdrawn}
    if not waivers:
        return
    with st.expander(f"Waivers: {len(standing):,}"):
        table(
            ["No.", "Covers", "Reason", "Given", "State"],
            (
                (w.id, w.covers, w.reason, w.given, "withdrawn" if w.withdrawn else "stands")
                for w in waivers
            ),
        )
        if standing:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                chosen = st.selectbox("Waiver", standing, format_func=standing.__getitem__)
                if st.button("Withdraw it"):
                    with errors_shown():
                        withdraw_waiver(*visit.scope, chosen)
                        rerun_with(f"Waiver {chosen} is withdrawn.")
