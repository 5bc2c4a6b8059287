"""Freezing a version and downloading it."""

from functools import partial

import streamlit as st

from core.errors import Conflict
from core.overview import overview
from core.releases.snapshot import ReleaseView, list_releases, make_release
from exports.card import config_counts, release_warnings
from exports.release_files import release_as_zip
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, rerun_with


def show(visit: Visit) -> None:
    st.title("Release")
    st.caption(
        "A release is a snapshot that never changes: the accepted items, their responses and "
        "their labels, as Parquet with a dataset card."
    )
    releases = list_releases(*visit.scope)
    if overview(*visit.scope).accepted_items:
        _new_release(visit, first=not releases)
    else:
        notice("info", "A release needs an accepted item. Write and review some, or import them.")
        visit.link("write", "Write an item")
        visit.link("import", "Import a file")
    for release in releases:
        _offer(visit, release)


def _new_release(visit: Visit, *, first: bool) -> None:
    with st.form(f"release-{visit.project.id}"):
        version = st.text_input("Version", "1.0.0" if first else "", placeholder="1.1.0", width=200)
        sensitive = st.checkbox("Include the text of responses to dual_use and should_refuse items")
        if st.form_submit_button("Make the release", type="primary"):
            with errors_shown():
                made = make_release(*visit.scope, version.strip(), include_sensitive=sensitive)
                if not made.is_new:
                    raise Conflict(f"Version {made.version} exists. Choose a new version.")
                rerun_with(f"Version {made.version} is ready to download.")


def _offer(visit: Visit, release: ReleaseView) -> None:
    with st.container(border=True):
        left, right = st.columns([3, 1], vertical_alignment="center")
        with left:
            st.text(f"{release.version}, made on {release.facts['date']}")
            aside(" · ".join(f"{name}: {n:,}" for name, n in config_counts(release.facts).items()))
        right.download_button(
            "Download",
            partial(release_as_zip, visit.workspace, visit.actor, release),
            f"release-{release.version}.zip",
            "application/zip",
            key=f"download-{release.id}",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
        for warning in release_warnings(release.facts):
            notice("warning", warning)
