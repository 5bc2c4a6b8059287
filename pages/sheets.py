"""Writing in a spreadsheet: download one, and bring it back as drafts."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import DemurError, InvalidInput
from core.imports.columns import ImportOptions
from core.imports.drafts import MAX_DRAFT_ROWS, DraftsSummary, SheetDraft, import_drafts
from core.imports.item_files import read_item_tables
from core.items.advice import advise
from core.phrases import count_of, excerpt
from core.readers.table import ReadOptions, Table
from exports.sheets.downloads import export_items, export_own_items, export_template
from pages.importing.preview import show_changes
from pages.importing.wording import without_flags
from pages.visit import Visit
from pages.widgets.remembering import forget_remembered, remembered
from pages.widgets.text import carry_notice, notice, table

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def show(visit: Visit) -> None:
    st.title("Sheets")
    st.caption("Write or edit in Excel or another spreadsheet, even offline, then upload the file.")
    new, existing = st.columns(2)
    with new.container(border=True, height="stretch"):
        st.markdown("**Write new items**")
        st.caption("A blank sheet with this project's tiers and categories, and instructions.")
        _download(visit, "Download the template", "template", export_template)
    with existing.container(border=True, height="stretch"):
        st.markdown("**Edit items**")
        st.caption("Change cells or add rows. Removing a row deletes nothing.")
        with st.container(horizontal=True):
            _download(visit, "Download my items", "my-items", export_own_items)
            _download(visit, "Download all items", "items", export_items)
    uploads = st.session_state.setdefault("sheets-uploaded", 0)
    upload = st.file_uploader(
        f"Upload your sheet, with up to {MAX_DRAFT_ROWS} new or changed rows. They become your "
        "drafts, which nobody else sees until you submit them.",
        ["xlsx", "xls", "ods", "csv", "tsv"],
        key=f"sheet-{uploads}",
    )
    if upload is None:
        forget_remembered()
        return
    try:
        _bring_in(visit, upload)
    except DemurError as error:
        notice("error", without_flags(str(error)))


def _download(visit: Visit, label: str, name: str, export: Callable[..., bytes]) -> None:
    project = re.sub(r"\W+", "-", visit.project.name).strip("-")[:60] or "demur"
    st.download_button(
        label,
        partial(export, *visit.scope, "xlsx"),
        f"{project}-{name}.xlsx",
        _XLSX,
        on_click="ignore",
        icon=":material/download:",
    )


def _read(upload: UploadedFile) -> list[Table]:
    try:
        return read_item_tables(upload.name, upload.getvalue(), ReadOptions(), ImportOptions())
    except InvalidInput as error:
        if without_flags(str(error)) == str(error):
            raise
        # The flag may have been all the advice that there was.
        raise InvalidInput(f"{error}\nYou can copy your rows into the template instead.") from error


def _bring_in(visit: Visit, upload: UploadedFile) -> None:
    key = (upload.file_id, visit.project.id)
    tables = remembered("tables", key, partial(_read, upload))
    preview = remembered("preview", key, lambda: import_drafts(*visit.scope, tables, preview=True))
    with st.spinner("Checking…"):
        advice = remembered(
            "advice", key, lambda: [_advice(visit, each) for each in preview.drafts]
        )
    _show_preview(preview, advice)
    if preview.drafts and st.button(
        f"Add {count_of(len(preview.drafts), 'draft')}", type="primary"
    ):
        forget_remembered()
        done = import_drafts(*visit.scope, tables)
        st.session_state["sheets-uploaded"] += 1
        carry_notice(
            f"Added {count_of(len(done.drafts), 'draft')} from {upload.name}. "
            "To send drafts to review, confirm here that no AI helped, and submit them."
        )
        visit.go("my-work")


def _advice(visit: Visit, each: SheetDraft) -> str:
    """The editor's checks, which a draft from a sheet may never meet otherwise."""
    notes = advise(*visit.scope, each.draft.contents, own_items=each.item_ids).notes
    return " ".join(note.as_sentence() for note in notes)


def _show_preview(preview: DraftsSummary, advice: list[str]) -> None:
    if preview.drafts:
        with st.container(height=280 if len(preview.drafts) > 5 else "content", border=False):
            table(["Where", "Draft", "Prompt", "Ready to submit"], map(_line, preview.drafts))
    if advised := [(d.where, text) for d, text in zip(preview.drafts, advice, strict=True) if text]:
        notice(
            "warning",
            f"Worth another look, though nothing stops you: {count_of(len(advised), 'draft')}.",
        )
        with st.container(height=280 if len(advised) > 3 else "content", border=False):
            table(["Where", "Advice"], advised)
    show_changes(preview.changes)
    for note in preview.notes:
        notice("info", without_flags(note))
    if not preview.drafts:
        notice("info", "Nothing in this sheet is new or changed, so there is nothing to add.")


def _line(each: SheetDraft) -> list[str]:
    contents = each.draft.contents
    noun = "triplet" if len(contents) > 1 else "item"
    kind = f"Edited {noun}" if each.draft.base else f"New {noun}"
    prompt = next((content.prompt for content in contents if content.prompt), "")
    where = each.where[0].upper() + each.where[1:]
    return [where, kind, excerpt(prompt, 90), f"Not yet. {each.lacks}" if each.lacks else "Yes"]
