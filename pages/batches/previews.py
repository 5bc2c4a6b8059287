"""A preview reads every response, so it is not made again for a change that cannot alter it."""

import time
from dataclasses import replace

import streamlit as st

from core.batches.drawing import BatchPreview, preview_batch
from core.batches.plan import MAX_SIZE, BatchPlan, Stratum, check_plan
from pages.visit import Visit

_KEPT = "batch-previews"
_KEPT_SECONDS = 30


def recent_preview(visit: Visit, plan: BatchPlan) -> BatchPreview:
    check_plan(plan)
    asked = replace(plan, name="", check_every=0, seed=None)
    # The preview is what checks that the people who are named can give that many labels.
    if not plan.people:
        asked = replace(asked, labels_per_response=1, overlap=1.0)
    kept = _kept(visit)
    preview = next((preview for _, each, preview in kept if each == asked), None)
    if preview is None:
        with st.spinner("Counting…"):
            preview = preview_batch(*visit.scope, asked)
            kept.append((time.monotonic(), asked, preview))
    return replace(preview, plan=replace(plan, judges=preview.plan.judges))


def recent_strata(visit: Visit, plan: BatchPlan) -> tuple[Stratum, ...]:
    """For their names and sizes, which do not depend on how many are drawn."""

    def parting(of: BatchPlan) -> tuple[object, ...]:
        return of.design, of.run, of.models, of.tiers, of.by, of.judges

    for _, asked, preview in _kept(visit):
        if parting(asked) == parting(plan):
            return preview.strata
    return recent_preview(visit, replace(plan, size=MAX_SIZE)).strata


def _kept(visit: Visit) -> list[tuple[float, BatchPlan, BatchPreview]]:
    projects = st.session_state.setdefault(_KEPT, {})
    kept: list[tuple[float, BatchPlan, BatchPreview]] = projects.setdefault(visit.project.id, [])
    kept[:] = [each for each in kept if time.monotonic() - each[0] < _KEPT_SECONDS]
    return kept


def forget_previews() -> None:
    st.session_state.pop(_KEPT, None)
