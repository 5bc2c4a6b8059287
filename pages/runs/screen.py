"""A run: its progress, what it found, and its responses."""

import streamlit as st

from core.models.registry import list_models
from core.phrases import moment, utc_minute
from core.runs.progress import RunProgress, list_runs, run_progress
from core.runs.summary import accuracies, describe_accuracy, reported_versions
from db.enums import RunSource
from pages.runs.new_run import is_ready, open_form
from pages.runs.progress import show_progress
from pages.runs.responses import show_responses
from pages.visit import Visit
from pages.widgets.exchange import as_text
from pages.widgets.text import aside, notice, passage, table


def show(visit: Visit) -> None:
    st.title("Runs")
    runs = list_runs(*visit.scope)
    if not runs:
        if is_ready(visit, has_models=any(model.route for model in list_models(*visit.scope))):
            notice("info", "A run asks models the accepted items, and keeps their raw replies.")
            _offer_new_run(visit)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run_id = _choose_run(runs)
        _offer_new_run(visit)
        visit.link("judges", "Judge these responses", run=str(run_id))
    run = run_progress(visit.workspace, visit.actor, run_id)
    show_progress(visit, run)
    aside(
        "An outcome says how a call ended. A refusal in words is completed, and a judge finds it."
    )
    if run.source is RunSource.CALLED and not run.is_moving:
        _show_accuracy(visit, run)
        # Only once it is opened, since it reads every response.
        record = st.expander("What was frozen, and which versions answered", on_change="rerun")
        if record.open:
            with record:
                _show_record(visit, run)
    show_responses(visit, run)


def _offer_new_run(visit: Visit) -> None:
    if st.button("New run", type="primary", icon=":material/add:"):
        open_form(visit)


def _choose_run(runs: dict[int, str]) -> int:
    """It is kept in the address, so that a reload or a link stays with it."""
    ids = list(runs)
    if "run" not in st.session_state or st.session_state["run"] not in runs:
        linked = (id_ for id_ in ids if str(id_) == st.query_params.get("run"))
        st.session_state["run"] = next(linked, ids[0])
    run_id: int = st.selectbox("Run", ids, format_func=runs.__getitem__, key="run")
    if st.query_params.get("run") != str(run_id):
        st.query_params["run"] = str(run_id)
    return run_id


def _show_accuracy(visit: Visit, run: RunProgress) -> None:
    if scores := accuracies(visit.workspace, visit.actor, run.id):
        table(
            ["Model", "Condition", "Accuracy against the key (95% interval)"],
            ((score.model, score.condition, describe_accuracy(score)) for score in scores),
        )
        aside("A response with no letter, such as a refusal, is wrong. Failed calls are left out.")


def _show_record(visit: Visit, run: RunProgress) -> None:
    aside(f"Started {moment(run.created_at)}. Hash {run.hash or 'not recorded'}")
    table(
        ["Model", "Version that the provider reported", "Responses", "From (UTC)", "To"],
        (
            (
                each.model,
                each.version or "none",
                f"{each.responses:,}",
                utc_minute(each.first_call),
                utc_minute(each.last_call),
            )
            for each in reported_versions(visit.workspace, visit.actor, run.id)
        ),
    )
    passage(as_text(run.plan), "Models, conditions and repeats")
