"""Erasing in one step, and looking for what is left without the code that erases."""

import zlib

from sqlalchemy import select
from sqlmodel import SQLModel

from core.accounts.actor import OPERATOR
from core.erasure.erasing import erase_text
from core.erasure.preview import preview_erasure
from core.erasure.wanted import Wanted

# Made up. Its last word stands nowhere else, and no escape changes it.
NAME = 'Zoë "Zed" Quillfeather'
TRACE = "uillfeather"


def look_for(workspace, text=NAME, actor=OPERATOR, **ids):
    return preview_erasure(workspace, actor, Wanted("" if ids else text, **ids))


def erase(workspace, text=NAME, actor=OPERATOR, *, insist=False, **ids):
    preview = look_for(workspace, text, actor, **ids)
    return erase_text(workspace, actor, preview, "A real name", insist=insist)


def all_rows(workspace):
    with workspace.read() as db:
        return {
            table.name: db.exec(select(table).order_by(*table.primary_key)).mappings().all()
            for table in SQLModel.metadata.sorted_tables
        }


def columns_holding(workspace, trace=TRACE):
    return {
        f"{table}.{column}"
        for table, rows in all_rows(workspace).items()
        for row in rows
        for column, value in row.items()
        if trace in str(zlib.decompress(value) if table + column == _PACKED else value).lower()
    }


_PACKED = "released_files" + "content"
