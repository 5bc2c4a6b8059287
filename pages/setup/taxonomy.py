"""The categories in a grid, where targets and descriptions are typed or pasted."""

from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from core.errors import Conflict
from core.phrases import count_of
from core.taxonomy.editing import CategoryDetails, set_details
from core.taxonomy.fields import LARGEST_TARGET
from core.taxonomy.listing import CategoryView, list_categories, whole_target
from pages.setup import category_dialogs, taxonomy_import
from pages.setup.sitting import Sitting, sitting_for
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, rerun_with, table

_ROW_HEIGHT, _MOST_HEIGHT = 32, 450
# Direction marks keep the indent on the left, and let the name run its own way.
_PARENT, _CHILD = "\u200e\u2068{}\u2069", "\u200e\u2003\u2068{}\u2069"
_DIALOGS = {
    "Add": category_dialogs.add,
    "Rename": category_dialogs.rename,
    "Move": category_dialogs.move,
    "Merge": category_dialogs.merge,
    "Delete": category_dialogs.delete,
    "Set many targets": category_dialogs.set_targets,
}


@dataclass
class _Grid:
    drawn: list[CategoryView]
    # By id: other people's changes that a conflict has since shown to this lead.
    told: dict[int, CategoryView] = field(default_factory=dict)


def show(visit: Visit) -> None:
    now = list_categories(*visit.scope)
    sitting = _sitting(visit, now)
    typed = _typed(sitting)
    unsaved = bool(_changed(typed))
    hint = "Save or discard your changes in the table first." if unsaved else None
    with st.container(horizontal=True):
        for label, dialog in _DIALOGS.items():
            if st.button(label, disabled=unsaved or not (now or label == "Add"), help=hint):
                dialog(visit, now)
        if st.button("Import a file", disabled=unsaved, help=hint):
            taxonomy_import.show(visit)
    if typed:
        _grid(sitting)
        _buttons(visit, sitting, typed, now)
    else:
        notice("info", "There are no categories yet. Add some, or import a file that lists them.")


def _sitting(visit: Visit, now: list[CategoryView]) -> Sitting[_Grid]:
    """The grid's edits go by row number, so its rows stay as they are while any is unsaved."""
    name = f"taxonomy-{visit.project.id}"
    sitting = sitting_for(name, _Grid(now))
    if sitting.seen.drawn != now and not _changed(_typed(sitting)):
        sitting.end()
    return sitting_for(name, _Grid(now))


def _typed(sitting: Sitting[_Grid]) -> list[CategoryDetails]:
    edits = st.session_state.get(sitting.key, {}).get("edited_rows", {})
    return [
        CategoryDetails(
            view,
            edits.get(row, {}).get("Target", view.target),
            edits.get(row, {}).get("Description", view.description) or "",
        )
        for row, view in enumerate(sitting.seen.drawn)
    ]


def _changed(typed: list[CategoryDetails]) -> list[CategoryDetails]:
    return [d for d in typed if (d.target, d.description) != (d.seen.target, d.seen.description)]


def _grid(sitting: Sitting[_Grid]) -> None:
    drawn = sitting.seen.drawn
    st.data_editor(
        _frame(drawn),
        key=sitting.key,
        hide_index=True,
        disabled=["Category", "Items"],
        placeholder="",
        row_height=_ROW_HEIGHT,
        height=min(_MOST_HEIGHT, 38 + _ROW_HEIGHT * len(drawn)),
        column_config={
            "Category": st.column_config.TextColumn(width=270),
            "Items": st.column_config.NumberColumn(width=60),
            "Target": st.column_config.NumberColumn(
                width=80, min_value=0, max_value=LARGEST_TARGET, step=1
            ),
            "Description": st.column_config.TextColumn(width=440),
        },
    )


def _buttons(
    visit: Visit, sitting: Sitting[_Grid], typed: list[CategoryDetails], now: list[CategoryView]
) -> None:
    changes = _changed(typed)
    with st.container(horizontal=True, vertical_alignment="center"):
        saving = st.button("Save changes", type="primary" if changes else "secondary")
        if st.button("Discard", disabled=not changes):
            sitting.end()
            st.rerun()
        aside(
            f"Not saved yet: {count_of(len(changes), 'changed row')}."
            if changes
            else f"The targets add up to {_total(typed):,}. Type or paste into Target and "
            "Description. A parent without a target has the sum of its subcategories'."
        )
    if saving and changes:
        with errors_shown():
            _save(visit, sitting, changes, now)


def _frame(views: list[CategoryView]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Category": [(_CHILD if v.parent_id else _PARENT).format(v.name) for v in views],
            "Items": [view.items for view in views],
            "Target": pd.array([view.target for view in views], dtype="Int64"),
            "Description": [view.description for view in views],
        }
    )


def _total(rows: list[CategoryDetails]) -> int:
    targets = {row.seen.id: row.target for row in rows}
    tops = (row for row in rows if row.seen.parent_id is None)
    return sum(whole_target(top.target, map(targets.get, top.seen.child_ids)) or 0 for top in tops)


def _save(
    visit: Visit, sitting: Sitting[_Grid], changes: list[CategoryDetails], now: list[CategoryView]
) -> None:
    told = sitting.seen.told
    changes = [_against(change, told.get(change.seen.id, change.seen)) for change in changes]
    try:
        set_details(*visit.scope, changes)
    except Conflict as conflict:
        _show_conflict(conflict, changes, now)
        told.update((view.id, view) for view in now)
    else:
        sitting.end()
        rerun_with(f"Saved {count_of(len(changes), 'row')}.")


def _show_conflict(
    conflict: Conflict, changes: list[CategoryDetails], now: list[CategoryView]
) -> None:
    """Lists every row that both changed, since a second save replaces them all."""
    seen = {change.seen.id: (change.seen.target, change.seen.description) for change in changes}
    theirs = [
        (view.path, "" if view.target is None else view.target, view.description)
        for view in now
        if view.id in seen and seen[view.id] != (view.target, view.description)
    ]
    if seen.keys() <= {view.id for view in now}:
        notice("error", f"{conflict} Save again to keep yours, or discard to keep theirs.")
    else:
        notice("error", f"{conflict} Put that row back as it was and save the rest, or discard.")
    if theirs:
        table(["Category", "Their target", "Their description"], theirs)


def _against(change: CategoryDetails, newer: CategoryView) -> CategoryDetails:
    """The same edits, to a newer state of the category."""
    old = change.seen
    return replace(
        change,
        seen=newer,
        target=newer.target if change.target == old.target else change.target,
        description=(
            newer.description if change.description == old.description else change.description
        ),
    )
