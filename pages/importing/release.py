"""Importing a release: upload its zip, choose the project, preview, confirm."""

from io import BytesIO

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import DemurError
from core.imports.release.importing import import_release
from core.imports.release.summary import ReleaseImport
from core.projects import SIMULATED_NOTICE
from exports.release.reading import opened_zip
from pages.projects import JUST_MADE
from pages.visit import Visit
from pages.widgets.remembering import forget_remembered, remembered
from pages.widgets.text import notice, prose, rerun_with, table


def show(visit: Visit) -> None:
    imported = st.session_state.setdefault("imported", 0)
    upload = st.file_uploader("The zip of a release", ["zip"], key=f"release-{imported}")
    if upload is None:
        forget_remembered()
        st.caption(
            "Use the zip that Download gives on a Release page. It becomes a project, with its "
            "items, responses, labels and batches. A later version goes on top of an earlier one. "
            "You will see a preview before anything is stored."
        )
        return
    name = st.text_input(
        "Into the project",
        placeholder="Leave it empty for the release's own",
        help="The name of a new project, or of one that is here.",
        key=f"{upload.file_id}-project",
        width=480,
    )
    try:
        _confirm(visit, upload, name.strip() or None)
    except DemurError as error:
        notice("error", str(error).replace("Pass --project with a new name", "Type a new name"))


def _confirm(visit: Visit, upload: UploadedFile, project: str | None) -> None:
    def run(name: str | None, *, preview: bool) -> ReleaseImport:
        with opened_zip(upload.name, BytesIO(upload.getvalue())) as release:
            return import_release(visit.workspace, visit.actor, release, name, preview=preview)

    with st.spinner("Checking every file…"):
        preview = remembered(
            "release", (upload.file_id, project), lambda: run(project, preview=True)
        )
    _show_preview(preview)
    if st.button("Import the release", type="primary", disabled=not preview.is_new):
        forget_remembered()
        with st.spinner("Importing…"):
            done = run(project, preview=False)
        st.session_state["imported"] += 1
        st.session_state[JUST_MADE] = str(done.project_id)
        rerun_with(f"Imported {done.title}: {done.counts()}. You are now in {done.project}.")


def _show_preview(preview: ReleaseImport) -> None:
    st.header("Preview")
    prose(f"This is {preview.title}, and every file matches its checksum.")
    table(list(preview.rows), [[f"{count:,}" for count in preview.rows.values()]])
    if not preview.is_new:
        notice("info", f"The project {preview.project} has this release, so nothing is added.")
        return
    simulated = [SIMULATED_NOTICE.replace("project", "release")] if preview.simulated else []
    if notes := [*simulated, *preview.notes]:
        notice("info", "\n".join(notes))
    which = "project" if preview.project_id else "new project"
    prose(f"If you go on, in the {which} {preview.project}: {preview.counts()}.")
