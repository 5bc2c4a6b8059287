"""Importing Label Studio's export: upload, check the guesses, preview, confirm."""

import streamlit as st

from core.errors import DemurError
from core.imports.label_studio.export import Export
from core.imports.label_studio.importing import import_label_studio
from core.imports.label_studio.options import LabelStudioOptions
from core.imports.label_studio.reading import read_export
from core.imports.summary import ImportSummary
from core.phrases import count_of, excerpt
from pages.importing.label_studio_choices import choose_options, with_boxes
from pages.visit import Visit
from pages.widgets.remembering import forget_remembered, remembered
from pages.widgets.text import aside, notice, rerun_with, table

_SHOWN_TASKS = 5


def show(visit: Visit) -> None:
    imported = st.session_state.setdefault("imported", 0)
    upload = st.file_uploader("A Label Studio export", ["json"], key=f"label-studio-{imported}")
    if upload is None:
        forget_remembered()
        st.caption(
            "In Label Studio, open the project, press Export and choose JSON. Each task becomes a "
            "response, and each annotator a rater. A later export adds only what is new. "
            "You will see a preview before anything is stored."
        )
        return
    key = f"{upload.file_id}-{visit.project.id}"
    try:
        export = remembered("export", key, lambda: read_export(upload.name, upload.getvalue()))
        if options := choose_options(export, visit.project.rubric, key):
            _confirm(visit, export, options, key)
    except DemurError as error:
        notice("error", with_boxes(str(error)))


def _confirm(visit: Visit, export: Export, options: LabelStudioOptions, key: str) -> None:
    st.header("Preview")
    preview = remembered(
        "preview",
        (key, options),
        lambda: import_label_studio(*visit.scope, export, options, preview=True),
    )
    _show_preview(preview)
    title = f"Import {count_of(preview.added, 'task')}"
    if st.button(title, type="primary", disabled=not preview.added):
        forget_remembered()
        with st.spinner("Importing…"):
            done = import_label_studio(*visit.scope, export, options)
        st.session_state["imported"] += 1
        rerun_with(f"Imported {export.table.name}: {done.counts()}. Look under Runs and Agreement.")


def _show_preview(preview: ImportSummary) -> None:
    tasks = preview.sample[:_SHOWN_TASKS]
    table(
        [name.capitalize() for name in tasks[0]],
        ([excerpt(str("" if cell is None else cell), 160) for cell in t.values()] for t in tasks),
    )
    if (count := preview.added + preview.unchanged) > len(tasks):
        aside(f"The first {len(tasks)} of {count:,} tasks.")
    notice("info", "\n".join(preview.notes))
    if preview.added:
        st.write(f"If you go on: {preview.counts()}.")
    else:
        notice("info", "The project already holds all of this file, so there is nothing to add.")
