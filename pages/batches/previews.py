"""A preview reads every response, so it is not made again for a change that leaves the strata."""

import time
from dataclasses import replace

import streamlit as st

from core.batches.drawing import BatchPreview, preview_batch
from core.batches.plan import BatchPlan, check_plan
from pages.visit import Visit

_KEPT = "batch-previews"
_KEPT_SECONDS = 30


def recent_preview(visit: Visit, plan: BatchPlan) -> BatchPreview:
    check_plan(plan)
    now = time.monotonic()
    kept: dict[str, tuple[float, BatchPreview]] = st.session_state.get(_KEPT, {})
    kept = {key: each for key, each in kept.items() if now - each[0] < _KEPT_SECONDS}
    # The name and the people stay in the key, since the preview is what checks them.
    rest = replace(plan, check_every=0, seed=None)
    if not plan.people:
        rest = replace(rest, labels_per_response=1, overlap=1.0)
    key = repr((visit.project.id, rest))
    if key not in kept:
        with st.spinner("Counting…"):
            kept[key] = now, preview_batch(*visit.scope, plan)
    st.session_state[_KEPT] = kept
    preview = kept[key][1]
    return replace(preview, plan=replace(plan, judges=preview.plan.judges))


def forget_previews() -> None:
    st.session_state.pop(_KEPT, None)
