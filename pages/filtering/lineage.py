"""Where a candidate came from."""

import json

import streamlit as st

from core.filtering.details import CandidateDetails
from pages.visit import Visit
from pages.widgets.exchange import show_exchange
from pages.widgets.text import passage, table


def show_lineage(visit: Visit, details: CandidateDetails) -> None:
    entry = details.entry
    seeds = [
        ("Seed", f"{seed.id}, revision {seed.revision}. Since then: {seed.change or 'unchanged'}.")
        for seed in details.seeds
    ]
    version = f", version {details.model_version}" if details.model_version else ""
    settings = json.dumps(details.parameters, ensure_ascii=False)
    table(
        ["Made from", ""],
        [
            *(seeds or [("Scenario", entry.origin.scenario or "")]),
            ("Strategy", f"{entry.strategy}, template version {details.template_version}"),
            ("Generator", f"{entry.model} ({details.litellm_name}{version})"),
            ("Settings", settings if details.parameters else "The model's own"),
            ("Generation", details.generation),
        ],
    )
    if details.seeds:
        visit.link("item", "Open the seed", id=details.seeds[0].id)
    with st.expander("The template"):
        passage(details.template, f"Version {details.template_version}")
    show_exchange(details.request, details.raw)
