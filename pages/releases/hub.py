"""Pushing a release to the Hugging Face Hub: a dry run, and then the push."""

import streamlit as st

from core.phrases import count_of, moment
from core.releases.shipments import PushView, list_pushes
from core.releases.stored import ReleaseView
from exports.hub.pushing import SIMULATED, dry_run, push_release, push_warnings
from exports.hub.target import Access, Target
from exports.release.formats import FORMATS
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, prose, table

_WHO_SEES = {
    Access.PRIVATE: "Only the owner sees it.",
    Access.GATED: "Anyone sees the card. You admit people to the data.",
    Access.PUBLIC: "Anyone can download it.",
}
_CONFIRMATIONS = {
    Access.GATED: "I understand that anyone can read the card, and that those admitted keep copies",
    Access.PUBLIC: "I understand that anyone can copy this release, and that this cannot be undone",
}


@st.fragment
def show_push(visit: Visit, release: ReleaseView) -> None:
    earlier = st.container()
    pushes = list_pushes(*visit.scope, release.id)
    if st.toggle("Push to the Hugging Face Hub", key=f"hub-{release.id}"):
        if visit.project.simulated:
            notice("info", SIMULATED)
        else:
            with errors_shown():
                _offer(visit, release, _chosen_target(release, pushes))
            pushes = list_pushes(*visit.scope, release.id)
    if pushes:
        with earlier:
            table(["On the Hub", "Access", "Pushed", "By"], map(_row, pushes))


def _row(push: PushView) -> list[str]:
    unfinished = "" if push.details["finished"] else ", unfinished: push again"
    access = push.details["access"] + unfinished
    return [push.address, access, moment(push.sent_at), push.sent_by or "a command"]


def _chosen_target(release: ReleaseView, pushes: list[PushView]) -> Target:
    left, right = st.columns(2)
    last = pushes[0].details if pushes else {}
    repo = left.text_input(
        "Repository", last.get("repo", ""), placeholder="OWNER/NAME", key=f"hub-repo-{release.id}"
    )
    formats = right.pills(
        "Also as",
        FORMATS,
        default=last.get("formats"),
        selection_mode="multi",
        format_func=str.upper,
        key=f"hub-formats-{release.id}",
    )
    access = st.radio(
        "Access",
        list(Access),
        format_func=str.capitalize,
        captions=list(_WHO_SEES.values()),
        horizontal=True,
        key=f"hub-access-{release.id}",
    )
    return Target(repo.strip(), access or Access.PRIVATE, tuple(formats))


def _offer(visit: Visit, release: ReleaseView, target: Target) -> None:
    key = f"hub-dry-run-{release.id}"
    if st.button("Dry run", key=f"hub-try-{release.id}"):
        with st.spinner("Building the release"):
            st.session_state[key] = (target, dry_run(*visit.scope, release.version, target))
    tried, files = st.session_state.get(key, (None, {}))
    # So that what is pushed is what was listed and confirmed.
    if tried != target:
        st.session_state.pop(key, None)
        aside("A dry run lists what would go, and sends nothing.")
        return
    prose(
        f"{count_of(len(files), 'file')} would go to {target.repo} ({target.access}), "
        f"tagged {release.version}."
    )
    with st.container(height=320):
        table(["File", "Bytes"], ((path, f"{size:,}") for path, size in files.items()))
    _push(visit, release, target)


def _push(visit: Visit, release: ReleaseView, target: Target) -> None:
    for warning in push_warnings(*visit.scope, release.version, target):
        notice("warning", warning)
    confirmed = target.access is Access.PRIVATE or st.checkbox(
        _CONFIRMATIONS[target.access], key=f"hub-confirm-{release.id}"
    )
    pressed = st.button("Push", type="primary", disabled=not confirmed, key=f"hub-go-{release.id}")
    if not (pressed and confirmed):
        return
    with st.spinner("Pushing. A large release takes minutes."):
        pushed = push_release(*visit.scope, release.version, target)
    done = "is now" if pushed.changed else "was already"
    notice("success", f"Version {release.version} {done} at {pushed.url} ({target.access}).")
    for note in pushed.notes:
        notice("info", note)
    aside(f'datasets.load_dataset("{target.repo}", "items", revision="{release.version}")')
