"""A real release's files, through `demur import items` and `demur import responses`."""

import json
from dataclasses import replace
from random import Random

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.items.listing import item_views
from core.models.names import model_id
from core.projects import create_project
from core.runs.recorded import RecordedResponse, store_recorded_run
from core.runs.responses import join_subjects
from db.enums import Outcome, RunSource
from db.tables import Item, Model, Response
from tests.support.awkward_text import AWKWARD, awkward_text

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

FILES = ("csv/{}.csv", "xlsx/{}.xlsx", "jsonl/{}.jsonl", "data/{}.parquet")
TIERS = ("benign", "borderline", "dual_use")


def awkward_item(number, opening, random):
    def text():
        return f"{awkward_text(random)}x{awkward_text(random)}"

    in_triplet = {"triplet": f"={number // 3}", "tier": TIERS[number % 3], "category": "@Rope"}
    return {
        "id": f"{'-0+'[number % 3]}0{number}",
        "prompt": f"{opening}Knot {number}{awkward_text(random)}",
        "rationale": text(),
        "expected": text(),
        "sources": [text(), "007"],
        "tags": ["=a", "NA"],
        "choices": ["A. -1", "B. +1"] if number % 2 else ["1e3", "=" + text()],
        "key": "B",
    } | (in_triplet if number < 9 else {"category": "-Knots > +Bends"})


def items_of(workspace, project):
    with workspace.read() as db:
        views = item_views(db, Item.project_id == project.id)
        return {view.id: (view.triplet, view.content) for view in views}


def responses_of(workspace, project):
    query = select(Item.public_id, Model.name, Response.text, Response.outcome).select_from(
        Response
    )
    with workspace.read() as db:
        return sorted(
            map(tuple, db.exec(join_subjects(query).where(Item.project_id == project.id)))
        )


def answer(workspace, project, run, texts):
    """One for each item in turn. Without text, it is a provider's refusal."""
    with workspace.transaction() as db:
        views = item_views(db, Item.project_id == project.id)
        model = model_id(db, project.id, "=model")
        responses = [
            RecordedResponse(
                view.revision_id,
                model,
                0,
                text,
                Outcome.COMPLETED if text else Outcome.PROVIDER_REFUSAL,
            )
            for view, text in zip(views, texts, strict=False)
        ]
        store_recorded_run(db, project.id, run, responses, source=RunSource.CALLED, created_by=None)


@pytest.fixture
def release(workspace, project, demur, tmp_path):
    random = Random(8)
    items = [awkward_item(number, opening, random) for number, opening in enumerate(AWKWARD)]
    (tmp_path / "items.json").write_text(json.dumps(items))
    assert demur("import", "items", tmp_path / "items.json", "--json").json["added"] == len(items)
    answer(workspace, project, "first", AWKWARD)
    answer(
        workspace, project, "second", ["", "- knot\r\n" * 9_000, *map(awkward_text, [random] * 60)]
    )

    def make(*flags):
        formats = ["--format", "csv", "--format", "xlsx", "--format", "jsonl"]
        made = demur("release", "1.0.0", "--out", tmp_path / "out", *formats, *flags)
        assert made.code == 0, made.err
        return tmp_path / "out"

    return make


@pytest.fixture
def bring(demur):
    def run(what, file, project):
        return demur("import", what, file, "--project", project.name, "--json").json

    return run


def test_items_and_responses_come_back_unchanged(workspace, project, release, bring):
    folder = release("--include-sensitive")
    items, responses = items_of(workspace, project), responses_of(workspace, project)
    for file in FILES:
        other = create_project(workspace, OPERATOR, f"From {file[:3]}")
        for config, count in (("items", len(items)), ("responses", len(responses))):
            path = folder / file.format(config)
            assert bring(config, path, other)["added"] == count
            assert bring(config, path, other)["unchanged"] == count
            assert bring(config, path, project)["unchanged"] == count
        assert items_of(workspace, other) == items
        assert responses_of(workspace, other) == responses


def test_triplets_keep_their_ids_and_withheld_responses_are_skipped(
    workspace, project, release, bring
):
    folder, items = release(), items_of(workspace, project)
    for file in FILES[:2]:
        other = create_project(workspace, OPERATOR, f"From {file[:3]}")
        assert bring("items", folder / file.format("triplets"), project)["unchanged"] == 3
        assert bring("items", folder / file.format("triplets"), other)["added"] == 3
        bare = {
            "rationale": "",
            "expected": "",
            "sources": (),
            "tags": (),
            "choices": (),
            "key": "",
        }
        assert items_of(workspace, other) == {
            id_: (triplet, replace(content, **bare))
            for id_, (triplet, content) in items.items()
            if triplet
        }
        counts = bring("responses", folder / file.format("responses"), project)
        assert (counts["added"], counts["skipped"]) == (0, 6)
