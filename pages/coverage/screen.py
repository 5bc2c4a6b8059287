"""The heat map of category by tier. A cell leads to the editor, or else to its items."""

from typing import Any

import streamlit as st

from core.phrases import count_of
from core.taxonomy.coverage import Coverage, CoverageCell, CoverageRow, coverage
from db.enums import Role, Tier
from pages.visit import Visit
from pages.widgets.component import show_component
from pages.widgets.text import notice

MOST_GAPS = 4
# How the Items page is asked for those without a category or a tier.
_NONE = "none"


def show(visit: Visit) -> None:
    st.title("Coverage")
    found = coverage(*visit.scope)
    if found.whole.total.target is None:
        lacking = "targets" if any(row.category for row in found.whole.children) else "categories"
        notice("info", f"This project has no {lacking} yet. A lead sets them under Setup.")
        visit.link("setup", f"Set up {lacking}")
    if not found.whole.children:
        return
    if chosen := show_component(
        __file__, key=f"coverage-{visit.project.id}", data=_data(visit, found)
    ):
        path, tier = chosen["path"], chosen["tier"]
        if path and tier and visit.actor.may(Role.AUTHOR):
            visit.go("write", category=path, tier=tier)
        visit.go("items", category=path or _NONE, tier=tier or _NONE)


def _data(visit: Visit, found: Coverage) -> dict[str, Any]:
    tiers, total, unseen = found.tiers, found.whole.total, found.whole.unseen
    rows = []
    for top in found.whole.children:
        rows.append(_row(top, tiers, "group" if top.children else "top"))
        rows += [_row(child, tiers, "child") for child in top.children]
    return {
        "mayWrite": visit.actor.may(Role.AUTHOR),
        "tiers": tuple(
            {"value": t, "meaning": visit.project.tier_meanings[t] if t else ""} for t in tiers
        ),
        "rows": (*rows, _row(found.whole, tiers, "whole") | {"name": "All"}),
        "met": total.met,
        "target": total.target,
        "progress": _progress(found),
        "gaps": tuple(vars(gap) for gap in found.gaps()[:MOST_GAPS]),
        "unseen": (
            f"Not counted here until you have given the tier in Review: {count_of(unseen, 'item')}."
            if unseen
            else ""
        ),
    }


def _progress(found: Coverage) -> str:
    total = found.whole.total
    parts = [f"{total.on_way:,} on the way", f"{sum(g.missing for g in found.gaps()):,} to write"]
    if total.accepted > total.met:
        parts.append(f"{total.accepted - total.met:,} more accepted outside the targets")
    return " · ".join(parts)


def _row(row: CoverageRow, tiers: tuple[Tier | None, ...], kind: str) -> dict[str, Any]:
    category = row.category
    return {
        "kind": kind,
        "name": category.name if category else "No category",
        "path": category.path if category else None,
        "description": category.description if category else "",
        "cells": [_cell(row.cells[tier]) for tier in tiers],
        "total": _cell(row.total),
    }


def _cell(cell: CoverageCell) -> dict[str, int | None]:
    return {"accepted": cell.accepted, "onWay": cell.on_way, "target": cell.target, "met": cell.met}
