"""Choosing what a new release holds, and making it."""

from dataclasses import replace

import streamlit as st

from core.errors import Conflict
from core.releases.changes import Changes
from core.releases.choice import LICENCES, MAX_CARD_TEXT, MAX_HELD_OUT, NO_LICENCE, ReleaseChoice
from core.releases.making import make_release, scan_next_release
from core.releases.offer import Offer, release_offer
from core.releases.scanning import can_be_withheld
from core.screening.report import Blocked
from pages.releases.findings import show_findings
from pages.visit import Visit
from pages.widgets.text import errors_shown, rerun_with


def new_release(visit: Visit, changes: Changes, last: ReleaseChoice) -> None:
    st.header("A new release")
    key = f"release-{visit.project.id}-{changes.since}"
    last_licence = last.licence or NO_LICENCE
    with st.form(key):
        with st.container(horizontal=True):
            version = st.text_input("Version", changes.suggested, width=200).strip()
            place = list(LICENCES).index(last_licence)
            licence = st.selectbox("Licence", LICENCES, place, LICENCES.__getitem__)
        st.caption(f"{changes.suggested} is suggested. {changes.why}")
        if last_licence == NO_LICENCE:
            st.caption("Choose a licence now, or others cannot tell whether they may use it.")
        with st.expander("What it holds"):
            choice = _contents(release_offer(*visit.scope), last)
        with st.expander("What its card says"):
            choice = _with_card(replace(choice, licence=licence), last)
        with st.container(horizontal=True):
            makes = st.form_submit_button("Make the release", type="primary")
            scans = st.form_submit_button("Only scan it")
    if makes or scans:
        st.session_state.pop(f"{key}-scan", None)
        with errors_shown(), st.spinner("Scanning every text"):
            try:
                if makes:
                    _make(visit, version, choice)
                st.session_state[f"{key}-scan"] = scan_next_release(*visit.scope, choice)
            except Blocked as blocked:
                st.session_state[f"{key}-scan"] = blocked.report
    if report := st.session_state.get(f"{key}-scan"):
        show_findings(visit, report, key)
        if can_be_withheld(report):
            st.caption("A response or a label cannot be edited. Under What it holds, withhold it.")


def _make(visit: Visit, version: str, choice: ReleaseChoice) -> None:
    made = make_release(*visit.scope, version, choice)
    if not made.is_new:
        raise Conflict(f"Version {made.version} exists. Choose a new version.")
    rerun_with(f"Version {made.version} is ready to download.")


def _contents(offer: Offer, last: ReleaseChoice) -> ReleaseChoice:
    runs = st.multiselect("Runs", offer.runs, offer.runs, placeholder="None: the items alone")
    raters = st.multiselect(
        "Labels by",
        offer.raters,
        list(offer.raters),
        offer.raters.__getitem__,
        placeholder="Nobody",
    )
    percent = st.number_input(
        "Items to hold out, in percent",
        min_value=0.0,
        max_value=100 * MAX_HELD_OUT,
        value=100 * (last.held_out or 0.0),
        step=5.0,
        format="%g",
        help="A triplet, and a seed with its variants, stay on one side. "
        "With the same share as before, every item keeps its side.",
        width=240,
    )
    judges = ["", *offer.judges]
    judge = st.selectbox(
        "The judge that scores its Inspect AI task",
        judges,
        judges.index(last.judge) if last.judge in judges else 0,
        lambda name: name or "Let Demur pick",
    )
    return ReleaseChoice(
        st.checkbox("Include the text of responses to dual_use and should_refuse items"),
        st.checkbox("Include people's notes, and their reasons for a label"),
        st.checkbox("Withhold each response, rationale or note that the scan would block"),
        runs=None if len(runs) == len(offer.runs) else tuple(runs),
        raters=None if len(raters) == len(offer.raters) else tuple(raters),
        held_out=round(percent / 100, 10),
        judge=judge,
    )


def _with_card(choice: ReleaseChoice, last: ReleaseChoice) -> ReleaseChoice:
    def text(label: str, before: str | None, hint: str) -> str:
        return st.text_area(label, before or "", max_chars=MAX_CARD_TEXT, placeholder=hint)

    authors = "\n".join(last.authors or ())
    return replace(
        choice,
        description=text("Description", last.description, "The field, and who wrote the items"),
        intended_use=text("Intended use", last.intended_use, "If empty: for measuring refusals"),
        limits=text("Limits", last.limits, "They go before those of every refusal benchmark"),
        authors=tuple(text("Authors, for the citation", authors, "One on a line").splitlines()),
    )
