"""Importing a file: upload, check the guessed columns, preview, confirm."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import DemurError
from core.imports.columns import ImportOptions, looks_like_responses
from core.imports.item_columns import DETAIL_FIELDS
from core.imports.item_files import OwnTable, read_item_tables
from core.imports.item_sheets import UnrelatedFile
from core.imports.items import import_items
from core.imports.responses import import_responses
from core.imports.summary import ImportSummary
from core.phrases import count_of, excerpt
from core.readers.read import SUFFIXES
from core.readers.table import ReadOptions, Table
from pages.importing import inspect_logs, label_studio, release
from pages.importing.choices import item_options, response_options
from pages.importing.preview import show_changes
from pages.importing.wording import with_fields
from pages.visit import Visit
from pages.widgets.remembering import forget_remembered, remembered
from pages.widgets.text import aside, notice, rerun_with

_ITEMS, _RESPONSES = "Items", "Responses, with any labels"


def show(visit: Visit) -> None:
    st.title("Import")
    _SOURCES[st.radio("From", _SOURCES, horizontal=True)](visit)


def _table(visit: Visit) -> None:
    imported = st.session_state.setdefault("imported", 0)
    upload = st.file_uploader("A table of items or of responses", SUFFIXES, key=f"file-{imported}")
    if upload is None:
        forget_remembered()
        st.caption(
            "Items need a column of prompts, or for triplets the columns benign, borderline and "
            "dual_use. An edited export of the items makes revisions, which go to review. "
            "Responses need a column of responses too, and may have a column of labels "
            "for each rater. You will see a preview before anything is stored."
        )
        visit.link("sheets", "Download a template, or the items to edit")
        return
    try:
        _choose(visit, upload)
    except DemurError as error:
        notice("error", with_fields(str(error)))


def _choose(visit: Visit, upload: UploadedFile) -> None:
    with st.expander("If the file is misread"):
        first, second, third, fourth = st.columns(4)
        how = ReadOptions(
            first.text_input("Encoding", placeholder="windows-1251", key=f"{upload.file_id}-e")
            or None,
            second.text_input("Delimiter", placeholder="; or tab", key=f"{upload.file_id}-d")
            or None,
            third.text_input("Sheet", key=f"{upload.file_id}-s") or None,
            fourth.number_input("Header row", 1, value=None, key=f"{upload.file_id}-h"),
        )
    key = f"{upload.file_id}-{visit.project.id}-{how}"
    tables = remembered(
        "tables",
        key,
        lambda: read_item_tables(upload.name, upload.getvalue(), how, ImportOptions()),
    )
    table, rubric = tables[0], visit.project.rubric
    kind = _ITEMS
    if not isinstance(table, OwnTable):
        guess = remembered(
            "kind", key, lambda: int(looks_like_responses(table, rubric.label_names))
        )
        kind = st.radio("This file holds", [_ITEMS, _RESPONSES], guess, horizontal=True, key=key)
    if kind == _ITEMS:
        key, importer = f"{key}-items", partial(import_items, *visit.scope, tables)
        options = item_options(tables, key)
    else:
        key, importer = f"{key}-responses", partial(import_responses, *visit.scope, table)
        options = response_options(table, rubric, key)
    if options is not None:
        _confirm(table, importer, options, key, "Items" if kind == _ITEMS else "Runs and Agreement")


def _confirm(
    table: Table,
    importer: Callable[..., ImportSummary],
    options: ImportOptions,
    key: str,
    where: str,
) -> None:
    st.header("Preview")
    try:
        preview = remembered("preview", (key, options), lambda: importer(options, preview=True))
    except UnrelatedFile as doubt:
        notice("warning", with_fields(str(doubt)))
        if not st.checkbox("Replace the project's prompts with these", key=f"{key}-rewrite"):
            return
        options = replace(options, allow_rewrites=True)
        preview = remembered("rewrites", (key, options), lambda: importer(options, preview=True))
    _show_preview(preview)
    attested = bool(preview.gold_rewritten) and st.checkbox(
        f"No AI helped with the edits to {count_of(preview.gold_rewritten, 'gold item')}",
        key=f"{key}-attested",
    )
    ready = preview.rows_to_store and (attested or not preview.gold_rewritten)
    if st.button(
        f"Import {count_of(preview.rows_to_store, 'row')}", type="primary", disabled=not ready
    ):
        forget_remembered()
        with st.spinner("Importing…"):
            done = importer(replace(options, attested_no_ai=attested))
        st.session_state["imported"] += 1
        rerun_with(f"Imported {table.name}: {done.counts()}. Look under {where}.")


def _show_preview(preview: ImportSummary) -> None:
    rows = [
        {name: excerpt("" if cell is None else str(cell), 80) for name, cell in row.items()}
        for row in preview.sample
    ]
    st.dataframe(
        pd.DataFrame(rows).fillna(""), hide_index=True, height=min(250, 38 + 35 * len(rows))
    )
    details = [preview.columns[field] for field in DETAIL_FIELDS if field in preview.columns]
    if details:
        aside(f"Also read: {', '.join(details)}.")
    show_changes(preview.changes)
    for note in preview.notes:
        notice("info", with_fields(note))
    if preview.rows_to_store:
        st.write(f"If you go on: {preview.counts()}.")
    else:
        notice("info", "The project already holds all of this file, so there is nothing to add.")


_SOURCES: dict[str, Callable[[Visit], None]] = {
    "A table": _table,
    "Inspect AI logs": inspect_logs.show,
    "Label Studio": label_studio.show,
    "A Demur release": release.show,
}
