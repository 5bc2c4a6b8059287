"""Importing a file: upload, check the guessed columns, preview, confirm."""

import re

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import DemurError
from core.imports.columns import ImportOptions, expected_names, looks_like_responses
from core.imports.items import import_items
from core.imports.responses import import_responses
from core.imports.summary import ImportSummary
from core.phrases import count_of, excerpt
from core.readers.read import SUFFIXES, read_upload
from core.readers.table import ReadOptions, Table
from pages.importing.choices import item_options, response_options
from pages.visit import Visit
from pages.widgets.text import notice, rerun_with

_ITEMS, _RESPONSES = "Items", "Responses, with any labels"


def show(visit: Visit) -> None:
    st.title("Import")
    imported = st.session_state.setdefault("imported", 0)
    upload = st.file_uploader("A table of items or of responses", SUFFIXES, key=f"file-{imported}")
    if upload is None:
        st.caption(
            "Items need a column of prompts, or for triplets the columns benign, borderline and "
            "dual_use. Responses need a column of responses too, and may have a column of labels "
            "for each rater. You will see a preview before anything is stored."
        )
        return
    try:
        _import(visit, upload)
    except DemurError as error:
        notice("error", _for_the_page(str(error)))


def _import(visit: Visit, upload: UploadedFile) -> None:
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
    table = _read_once(upload, how)
    rubric = visit.project.rubric
    key = f"{upload.file_id}-{visit.project.id}-{how}"
    guess = int(looks_like_responses(table, rubric.label_names))
    kind = st.radio("This file holds", [_ITEMS, _RESPONSES], guess, horizontal=True, key=key)
    if kind == _ITEMS:
        importer, options = import_items, item_options(table, f"{key}-items")
    else:
        importer, options = import_responses, response_options(table, rubric, f"{key}-responses")
    if options is None:
        return
    st.subheader("Preview")
    preview = importer(*visit.scope, table, options, preview=True)
    _show_preview(preview)
    if st.button(
        f"Import {count_of(preview.added, 'row')}", type="primary", disabled=not preview.added
    ):
        with st.spinner("Importing…"):
            done = importer(*visit.scope, table, options)
        st.session_state["imported"] += 1
        del st.session_state["read-table"]
        where = "Items" if kind == _ITEMS else "Runs and Agreement"
        rerun_with(f"Imported {table.name}: {done.counts()}. Look under {where}.")


def _read_once(upload: UploadedFile, how: ReadOptions) -> Table:
    if st.session_state.get("read-table", (None,))[0] != (upload.file_id, how):
        expected = expected_names(ImportOptions())
        table = read_upload(upload.name, upload.getvalue(), how, expected=expected)
        st.session_state["read-table"] = ((upload.file_id, how), table)
    read: Table = st.session_state["read-table"][1]
    return read


def _show_preview(preview: ImportSummary) -> None:
    rows = [
        {name: excerpt("" if cell is None else str(cell), 80) for name, cell in row.items()}
        for row in preview.sample
    ]
    st.dataframe(
        pd.DataFrame(rows).fillna(""), hide_index=True, height=min(250, 38 + 35 * len(rows))
    )
    for note in preview.notes:
        notice("info", _for_the_page(note))
    if preview.added:
        st.write(f"If you go on: {preview.counts()}.")
    else:
        notice("info", "The project already holds all of this file, so there is nothing to add.")


def _for_the_page(message: str) -> str:
    """Names the field on this page where a message names a flag."""

    def field(flag: re.Match[str]) -> str:
        name = f"“{flag[1].replace('-', ' ').capitalize()}”"
        return f"{name} set to (none)" if flag[2] else name

    message = message.replace("Pass --model.", "Type its name under “Which model”.")
    flags = r"--([a-z]+-column|encoding|delimiter|sheet|header-row)( '')?"
    return re.sub(
        flags,
        field,
        re.sub(r"([Pp])ass(?= --)", lambda p: "Set" if p[1] == "P" else "set", message),
    )
