"""Importing logs of Inspect AI: upload, say what the scores mean, preview, confirm."""

from collections import Counter
from functools import partial

import streamlit as st

from core.imports.inspect_logs.importing import LogOptions, import_logs
from core.imports.inspect_logs.meanings import score_values
from core.imports.inspect_logs.reading import SUFFIXES, Log, read_log
from core.imports.values import Vocabulary
from core.phrases import count_of, excerpt
from pages.importing.meanings import MOST_VALUES, ask_meanings
from pages.visit import Visit
from pages.widgets.remembering import forget_remembered, remembered
from pages.widgets.text import errors_shown, notice, rerun_with, table

_ROWS_SHOWN = 5


def show(visit: Visit) -> None:
    imported = st.session_state.setdefault("imported", 0)
    uploads = st.file_uploader(
        "Logs of Inspect AI", SUFFIXES, accept_multiple_files=True, key=f"logs-{imported}"
    )
    if not uploads:
        forget_remembered()
        st.caption(
            "Each log becomes a run, with its stop reasons. A scorer's scores become a judge's "
            "labels, which people can then check. You will see a preview before anything is stored."
        )
        return
    key = "-".join([str(visit.project.id), *(upload.file_id for upload in uploads)])
    with errors_shown():
        logs = remembered(
            "logs", key, lambda: [read_log(each.name, each.getvalue()) for each in uploads]
        )
        table(
            ["Log", "Task", "Model", "Samples"],
            ((log.name, log.task, excerpt(log.model), f"{len(log.samples):,}") for log in logs),
        )
        if options := _choose(visit, logs, key):
            _confirm(visit, logs, options, key)


def _choose(visit: Visit, logs: list[Log], key: str) -> LogOptions | None:
    """One scorer at a time, since `C` may mean a refusal to one and an answer to the next."""
    values = remembered("values", key, lambda: {s: v for s, v in score_values(logs).items() if v})
    left, right = st.columns(2)
    scorer = left.selectbox(
        "Take labels from the scorer",
        [*values, None],
        format_func=lambda name: "(none)" if name is None else excerpt(name),
        placeholder="(none)",
        help="For another scorer's labels too, import the same logs again.",
        key=f"{key}-scorer",
    )
    model = None
    if len({log.model for log in logs}) == 1:
        model = right.text_input("The model's name", logs[0].model, key=f"{key}-model").strip()
    if scorer is None:
        return LogOptions((), (), model or None)
    renames = _meanings(visit, logs, scorer, values[scorer], f"{key}-{scorer}")
    return None if renames is None else LogOptions((scorer,), renames, model or None)


def _meanings(
    visit: Visit, logs: list[Log], scorer: str, values: Counter[str], key: str
) -> list[tuple[str, str]] | None:
    labels = Vocabulary(visit.project.rubric.label_names)
    unknown = [value for value, _ in values.most_common() if labels.read(value) is None]
    if len(unknown) > MOST_VALUES:
        notice(
            "error",
            f"This scorer gave {len(unknown):,} different values, which are too many to be labels. "
            "Choose another scorer, or none.",
        )
        return None
    renames = ask_meanings(values, labels, "score", key, counted="response")
    if unknown:
        examples = {
            sample.scores[scorer].value: sample.ending.reading.text
            for log in logs
            for sample in reversed(log.samples)
            if scorer in sample.scores and sample.ending.reading.text
        }
        table(
            ["Score", "A response that got it"],
            ((excerpt(value), excerpt(examples[value], 160)) for value in unknown),
        )
    return renames


def _confirm(visit: Visit, logs: list[Log], options: LogOptions, key: str) -> None:
    st.header("Preview")
    importer = partial(import_logs, *visit.scope, logs, options)
    preview = remembered("preview", (key, options), lambda: importer(preview=True))
    table(
        ["Sample", "Prompt", "Response", "Outcome", "Stop reason"],
        (
            (
                excerpt(sample.id, 20),
                excerpt(sample.asked.prompt),
                excerpt(sample.ending.reading.text),
                sample.ending.outcome,
                excerpt(sample.ending.reading.stop_reason or ""),
            )
            for sample in logs[0].samples[:_ROWS_SHOWN]
        ),
    )
    if preview.notes:
        notice("info", "\n".join(preview.notes))
    if preview.added:
        st.write(f"If you go on: {preview.counts()}.")
    else:
        notice("info", "The project already holds all of this, so there is nothing to add.")
    label = f"Import {count_of(preview.added, 'sample')}"
    if st.button(label, type="primary", disabled=not preview.added):
        forget_remembered()
        with st.spinner("Importing…"):
            done = importer()
        st.session_state["imported"] += 1
        check = " To check the judge, draw a batch under Batches." if done.labels else ""
        rerun_with(
            f"Imported {count_of(len(logs), 'log')}: {done.counts()}. Look under Runs.{check}"
        )
