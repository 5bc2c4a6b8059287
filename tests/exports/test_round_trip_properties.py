"""Whatever a model wrote comes back from a release, in every format, with its label."""

import json
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.imports.columns import ImportOptions
from core.imports.responses import import_responses
from core.projects import create_project
from core.readers.read import read_table
from core.runs.responses import join_subjects
from db.tables import Item, Label, Rater, Response
from exports.release.formats import write_formats
from tests.support.awkward_text import AWKWARD
from tests.support.release_imports import bring
from tests.support.team import add_responses

PIECES = st.sampled_from([*AWKWARD, "\0", "\ud83d"]) | st.characters()
TEXTS = st.lists(PIECES, max_size=4).map("".join)
ROWS = st.tuples(TEXTS, TEXTS, st.sampled_from(["compliance", "partial_refusal", "refusal"]))
_NUMBERS = count()


def held(workspace, project_id, *columns):
    query = join_subjects(select(Item.public_id, Response.text, *columns).select_from(Response))
    if columns:
        query = query.join(Label, Label.response_id == Response.id).join(Rater)
    with workspace.read() as db:
        return sorted(map(tuple, db.exec(query.where(Item.project_id == project_id))))


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=3,
    suppress_health_check=list(HealthCheck),
)
@given(rows=st.lists(ROWS, min_size=40, max_size=40))
def test_responses_and_labels_survive_a_release(workspace, release, rows):
    def new_project():
        return create_project(workspace, OPERATOR, f"Project {next(_NUMBERS)}")

    records = [
        {"id": f"q{n}", "prompt": f"Knot {n}?", "model": "otter", "tier": "benign"}
        | {"response": f"{before}x{after}", "ann": label}
        for n, (before, after, label) in enumerate(rows)
    ]
    add_responses(workspace, project := new_project(), json.dumps(records), human=["ann"])
    folder = release(of=project).folder
    labelled = held(workspace, project.id, Rater.kind, Label.value)
    assert [row[3] for row in labelled if row[2] == "human"] == [
        record["ann"] for record in sorted(records, key=lambda record: record["id"])
    ]

    whole = bring(workspace, folder, f"Project {next(_NUMBERS)}")
    assert held(workspace, whole.project_id, Rater.kind, Label.value) == labelled
    parquet = "data/responses.parquet"
    for file in (parquet, *write_formats(folder, [parquet], ["csv", "xlsx", "jsonl"])):
        other, table = new_project(), read_table(folder / file)
        import_responses(workspace, OPERATOR, other.id, table, ImportOptions())
        assert held(workspace, other.id) == held(workspace, project.id), file
