"""One change to the taxonomy each. A dialog keeps the categories as they were when it opened."""

from collections.abc import Sequence

import streamlit as st

from core.phrases import count_of
from core.taxonomy.editing import (
    CategoryDetails,
    add_category,
    delete_category,
    merge_categories,
    move_category,
    rename_category,
    set_details,
)
from core.taxonomy.listing import CategoryView
from pages.visit import Visit
from pages.widgets.numbers import whole_number
from pages.widgets.text import aside, errors_shown, rerun_with

Views = Sequence[CategoryView]


def _pick(label: str, views: Views, none: str = "Choose a category") -> CategoryView | None:
    by_path = {view.path: view for view in views}
    path = st.selectbox(label, list(by_path), index=None, placeholder=none, key=f"pick-{label}")
    return by_path.get(path or "")


def _top_level(views: Views) -> Views:
    return [view for view in views if view.parent_id is None]


@st.dialog("Add a category")
def add(visit: Visit, views: Views) -> None:
    with st.form("add-category", border=False):
        name = st.text_input("Name")
        parent = _pick("Parent", _top_level(views), "None: the top level")
        target = st.number_input("Target", value=None, step=1, placeholder="How many items")
        description = st.text_area("Description", placeholder="What belongs here")
        if st.form_submit_button("Add category", type="primary"):
            with errors_shown():
                path = add_category(
                    *visit.scope, name, parent=parent, target=target, description=description
                )
                rerun_with(f"Added {path}.")


@st.dialog("Rename a category")
def rename(visit: Visit, views: Views) -> None:
    if category := _pick("Category", views):
        with st.form(f"rename-{category.id}", border=False):
            name = st.text_input("New name", category.name)
            st.caption("Its items follow. Drafts and sheets with the old name still find it.")
            if st.form_submit_button("Rename category", type="primary"):
                with errors_shown():
                    path = rename_category(*visit.scope, category, name)
                    rerun_with(f"{category.path} is now {path}.")


@st.dialog("Move a category")
def move(visit: Visit, views: Views) -> None:
    category = _pick("Category", [view for view in views if not view.child_ids])
    parent = _pick("New parent", _top_level(views), "None: the top level")
    st.caption("Its items follow. There are two levels, so one with subcategories cannot move.")
    if st.button("Move category", type="primary", disabled=not category) and category:
        with errors_shown():
            rerun_with(f"{category.path} is now {move_category(*visit.scope, category, parent)}.")


@st.dialog("Merge two categories")
def merge(visit: Visit, views: Views) -> None:
    source = _pick("Category to merge", views)
    into = _pick("Into", views)
    if source and into and source is not into:
        aside(
            f"{into.path} gains {count_of(source.items, 'item')}, "
            f"{'the subcategories, ' if source.child_ids else ''}the target and the description "
            f"of {source.path}. The two cannot be parted again."
        )
    if st.button("Merge categories", type="primary", disabled=not (source and into)):
        with errors_shown():
            if source and into:
                merge_categories(*visit.scope, source, into)
                rerun_with(f"Merged {source.path} into {into.path}.")


@st.dialog("Delete a category")
def delete(visit: Visit, views: Views) -> None:
    category = _pick("Category", views)
    st.caption("Only one that no item or draft has used. To be rid of another, merge it.")
    if category and category.child_ids:
        names = (view.name for view in views if view.id in category.child_ids)
        aside(f"Its subcategories are deleted too: {', '.join(names)}.")
    if st.button("Delete category", type="primary", disabled=not category) and category:
        with errors_shown():
            delete_category(*visit.scope, category)
            rerun_with(f"Deleted {category.path}.")


@st.dialog("Set many targets")
def set_targets(visit: Visit, views: Views) -> None:
    with st.form("set-targets", border=False):
        parents = [view for view in views if view.child_ids]
        parent = _pick("For each subcategory of", parents, "The whole taxonomy")
        target = whole_number("Target of each", 30, 3)
        only_blank = st.checkbox("Only where there is no target yet")
        st.caption("A multiple of 3 splits evenly over benign, borderline and dual_use.")
        if st.form_submit_button("Set targets", type="primary"):
            changes = [
                CategoryDetails(view, target, view.description)
                for view in views
                if (view.parent_id == parent.id if parent else not view.child_ids)
                and not (only_blank and view.target is not None)
            ]
            with errors_shown():
                set_details(*visit.scope, changes)
                rerun_with(f"Set {count_of(len(changes), 'target')} to {target:,}.")
