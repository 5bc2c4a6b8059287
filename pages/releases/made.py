"""A release that was made: its files, its card, and the way to the Hub."""

from functools import partial

import streamlit as st

from core.releases.making import clear_release
from core.releases.stored import ReleaseView
from core.screening.report import Blocked
from exports.release.building import card_of, release_as_zip
from exports.release.formats import FORMATS
from exports.release.summary import config_counts, release_warnings
from pages.releases.findings import show_findings
from pages.releases.hub import show_push
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice


def show_release(visit: Visit, release: ReleaseView) -> None:
    with st.container(border=True):
        st.text(f"{release.version}, made on {release.facts['date']}")
        if release.withdrawn:
            notice("warning", f"{release.withdrawn} It cannot be downloaded or pushed.")
            visit.link("erase", "See where its copies are")
            return
        aside(" · ".join(f"{name}: {n:,}" for name, n in config_counts(release.facts).items()))
        if held_out := release.facts["held_out"]:
            aside(f"Items held out: {held_out['items']:,}")
        if warnings := release_warnings(release):
            notice("warning", "\n".join(warnings))
        if release.is_cleared:
            _offer_files(visit, release)
        else:
            _offer_scan(visit, release)
        with st.expander("Its dataset card"):
            card = card_of(visit.workspace, visit.actor, release)
            st.code(card, language=None, wrap_lines=True, height=400)
        show_push(visit, release)


def _offer_files(visit: Visit, release: ReleaseView) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        formats = st.pills(
            "Besides Parquet",
            FORMATS,
            selection_mode="multi",
            format_func=str.upper,
            key=f"formats-{release.id}",
        )
        st.download_button(
            "Download",
            partial(release_as_zip, visit.workspace, visit.actor, release, formats),
            f"release-{release.version}.zip",
            "application/zip",
            key=f"download-{release.id}",
            on_click="ignore",
            icon=":material/download:",
        )


def _offer_scan(visit: Visit, release: ReleaseView) -> None:
    key = f"rescan-{release.id}"
    notice("info", "It has to pass the scan under today's waivers before its files can leave.")
    if st.button("Scan it again", key=f"{key}-button"):
        with errors_shown(), st.spinner("Scanning every text"):
            try:
                clear_release(visit.workspace, visit.actor, release)
                st.session_state.pop(key, None)
                st.rerun()
            except Blocked as blocked:
                st.session_state[key] = blocked.report
    if report := st.session_state.get(key):
        show_findings(visit, report, key)
