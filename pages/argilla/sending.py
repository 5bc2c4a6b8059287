"""Where a batch is to go, what the scan found in it, and the lead's confirmation."""

import streamlit as st

from core.argilla import wording
from core.argilla.parcel import pack_batch
from core.batches.listing import draw_choices
from core.screening.report import Effect
from exports.argilla.access import ADDRESS_VARIABLE, address_in_environment
from exports.argilla.pushing import find_target, push_batch
from pages.releases.findings import show_findings
from pages.visit import Visit
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, notice, rerun_with


def offer_push(visit: Visit, batch: str) -> None:
    st.header("Send")
    key, fixed = f"argilla-{visit.project.id}-{batch}", address_in_environment()
    left, right = st.columns(2)
    # Where the machine names a server, its key goes to no other.
    typed = left.text_input(
        "Server",
        placeholder=f"The one in {ADDRESS_VARIABLE}" if fixed else "https://argilla.example.org",
        disabled=bool(fixed),
    )
    workspace = right.text_input("Argilla workspace", placeholder="Needed if there are several")
    dataset = left.text_input(
        "Name of the dataset", placeholder="The project's name and a number", key=f"{key}-dataset"
    )
    judge = right.selectbox(
        "Suggestions",
        ["", *draw_choices(*visit.scope).judges],
        format_func=lambda name: f"The labels of {name}" if name else "None, so that it is blind",
        key=f"{key}-judge",
    )
    aside("Annotators see the dataset's name, so keep models and tiers out of it.")
    # A confirmation is for these choices and no others.
    request = (key, fixed or typed, workspace.strip(), dataset.strip(), judge)
    if st.button("Scan and review"):
        st.session_state["argilla-request"] = request
    if st.session_state.get("argilla-request") == request:
        with errors_shown():
            _review(visit, batch, *request)


def _review(
    visit: Visit, batch: str, key: str, address: str, workspace: str, dataset: str, judge: str
) -> None:
    with st.spinner("Scanning the batch"):
        parcel = pack_batch(*visit.scope, batch, dataset=dataset or None, judge=judge or None)
    show_findings(visit, parcel.scan, key)
    if parcel.scan.total(Effect.BLOCKS):
        return
    notice("warning" if parcel.sensitive else "info", "\n".join(wording.describe_parcel(parcel)))
    with st.spinner("Asking Argilla"):
        target = find_target(*visit.scope, parcel, address=address, argilla_workspace=workspace)
    notice("info", target.describe())
    if st.button("Send to Argilla", type="primary"):
        with st.spinner("Sending", show_time=True):
            sent = once((key, target.dataset), lambda: push_batch(*visit.scope, parcel, target))
        st.session_state.pop("argilla-request", None)
        rerun_with(wording.describe_sent(sent))
