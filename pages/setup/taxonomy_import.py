"""Importing a taxonomy: upload, preview, confirm."""

import re

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import Conflict, DemurError
from core.phrases import excerpt
from core.readers.read import SUFFIXES, read_upload
from core.readers.table import ReadOptions
from core.taxonomy.file_columns import EXPECTED_NAMES, FIELDS
from core.taxonomy.importing import PlannedCategory, import_taxonomy
from pages.visit import Visit
from pages.widgets.text import aside, notice, rerun_with, table

_NO_COLUMN = "(none)"
_PREVIEW = "taxonomy-preview"
_FLAG = re.compile(r"(?:([Pp])ass )?--([a-z]+-column|encoding|delimiter|sheet|header-row)")


@st.dialog("Import a taxonomy", width="large")
def show(visit: Visit) -> None:
    upload = st.file_uploader("A table of categories", SUFFIXES)
    if upload is None:
        st.caption(
            "Give it the columns category, subcategory, target and description, or one column of "
            "paths such as Sustainment > Casualty care. Only the category is required. You will "
            "see a preview first. An import adds and updates, and never deletes."
        )
        return
    try:
        _import(visit, upload)
    except Conflict as conflict:
        notice("error", str(conflict))
        st.button("Look again")
    except DemurError as error:
        notice("error", _for_the_page(str(error)))


def _import(visit: Visit, upload: UploadedFile) -> None:
    key = upload.file_id
    with st.expander("If the file is misread"):
        places = st.columns(4)
        how = ReadOptions(
            places[0].text_input("Encoding", placeholder="windows-1251", key=f"{key}-e") or None,
            places[1].text_input("Delimiter", placeholder="; or tab", key=f"{key}-d") or None,
            places[2].text_input("Sheet", key=f"{key}-s") or None,
            places[3].number_input("Header row", 1, value=None, key=f"{key}-h"),
        )
        file = read_upload(upload.name, upload.getvalue(), how, expected=EXPECTED_NAMES)
        columns = {}
        for place, field in zip(places, FIELDS, strict=True):
            if column := place.selectbox(
                f"{field.capitalize()} column",
                [_NO_COLUMN, *file.columns],
                index=None,
                placeholder="Found by its name",
                key=f"{key}-{how}-{field}",
            ):
                columns[field] = "" if column == _NO_COLUMN else column
    # The button confirms the preview that was on the screen when it was pressed.
    shown = st.session_state.get(_PREVIEW)
    preview = st.session_state[_PREVIEW] = import_taxonomy(
        *visit.scope, file, columns, preview=True
    )
    with st.container(height=260 if len(preview.categories) > 5 else "content", border=False):
        table(["Category", "Target", "Description", "Change"], map(_row, preview.categories))
    read = ", ".join(f"{field} from “{column}”" for field, column in preview.columns.items())
    aside(" ".join([f"Read {read}.", *map(_for_the_page, preview.notes)]))
    if not (preview.counts["added"] or preview.counts["updated"]):
        notice("info", "The project already holds all of this file, so there is nothing to change.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        confirmed = st.button("Import categories", type="primary")
        aside(f"If you go on: {preview.summary}.")
    if confirmed:
        done = import_taxonomy(*visit.scope, file, columns, seen=shown)
        rerun_with(f"Imported {file.name}: {done.summary}.")


def _row(planned: PlannedCategory) -> tuple[str, ...]:
    target = "" if planned.target is None else f"{planned.target:,}"
    description = excerpt(planned.description, 120)
    old_target, old_description = planned.before or (None, "")
    if old_target not in (None, planned.target):
        target += f" (was {old_target:,})"
    if old_description not in ("", planned.description):
        description += f" (was: {excerpt(old_description, 120)})"
    return planned.path, target, description, planned.change


def _for_the_page(message: str) -> str:
    """Names the field in this dialog where a message names a flag."""

    def field(flag: re.Match[str]) -> str:
        verb = {"P": "Set ", "p": "set ", None: ""}[flag[1]]
        return f"{verb}“{flag[2].replace('-', ' ').capitalize()}” under “If the file is misread”"

    return _FLAG.sub(field, message)
