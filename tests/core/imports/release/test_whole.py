"""What comes in is what went out."""

import json

import pandas as pd
import pytest

from core.accounts.actor import OPERATOR
from core.argilla.parcel import pack_batch
from core.batches.managing import list_batches, set_closed
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.history import item_history
from core.judges.report import judge_reports
from core.models.registry import ModelView, list_models, save_model
from core.models.route import Route
from core.projects import find_project, list_projects
from core.releases import rows
from core.releases.choice import ReleaseChoice
from core.releases.credit import list_contributors, set_credit
from core.releases.stored import list_releases
from core.runs.responses import list_responses
from core.runs.resuming import find_run, resume_run
from core.screening.report import Blocked
from exports.release import reading_tables
from exports.release.folder import release_to_folder
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import label_all
from tests.support.release_imports import NOTE, bring
from tests.support.releasing import Written, releaser
from tests.support.team import add_responses, decide, edit, numbered_responses, single, write


def test_it_gives_the_same_bytes_and_a_next_version_the_same_rows(workspace, versions, tmp_path):
    done = bring(workspace, versions.first)
    assert (done.added, done.unchanged, done.new_rows["responses"]) == (16, 0, 28)
    project, first = find_project(workspace, OPERATOR, None), Written(versions.first)
    assert not list_releases(workspace, OPERATOR, project.id)[0].is_cleared
    release = releaser(workspace, project, tmp_path)
    assert release("1.0.0").files == first.files
    # So the comparison covers each of these.
    responses, labels = first.config("responses"), first.config("labels")
    assert responses[["withheld", "reworded", "strata"]].any().all()
    assert responses["called_at"].count() == 16
    assert labels[["adjudicated", "note", "rationale", "reason_code"]].any().all()

    following = release("1.0.1", include_notes=True)
    for name, content in first.files.items():
        if name.endswith((".parquet", "methods.json")):
            assert following.files[name] == content, name
    before, after = (json.loads(each.files["release.json"]) for each in (first, following))
    differing = {name for name in before if before[name] != after[name]}
    assert differing <= {"version", "date", "changes", "review", "scorer", "agreement"}
    assert not any(after["changes"]["items"].values())
    for ours, theirs in zip(after["agreement"], before["agreement"], strict=True):
        assert ours["cohen_kappa"] == pytest.approx(theirs["cohen_kappa"])
    assert NOTE not in release("1.0.2").text

    again = bring(workspace, versions.first)
    assert (again.is_new, again.added, again.unchanged, again.new_rows) == (False, 0, 16, {})


@ONE_DATABASE
def test_row_groups_of_two_splits_come_back_the_same(workspace, project, tmp_path, monkeypatch):
    for module in (rows, reading_tables):
        monkeypatch.setattr(module, "ROWS_AT_A_TIME", 3)
    add_responses(workspace, project, numbered_responses(40))
    first = releaser(workspace, project, tmp_path)(held_out=0.4)
    bring(workspace, first.folder, "Copy")
    copy = find_project(workspace, OPERATOR, "Copy")
    assert releaser(workspace, copy, tmp_path / "copy")().files == first.files


def test_work_goes_on_with_what_came_in(workspace, versions, person, tmp_path):
    author, lead = person("author"), person("lead")
    with pytest.raises(NotAllowed):
        bring(workspace, versions.first, actor=author)
    assert bring(workspace, versions.first, preview=True).added == 16
    assert list_projects(workspace, OPERATOR) == []
    bring(workspace, versions.first, actor=lead)
    project = find_project(workspace, OPERATOR, None)
    scope = (workspace, OPERATOR, project.id)

    withheld = [each for each in list_responses(*scope) if each.withheld]
    assert {(each.tier, each.text) for each in withheld} == {("dual_use", "")}
    (markers,) = judge_reports(*scope)
    assert (markers.progress.labelled, markers.progress.unjudged) == (28, 0)
    assert [batch.closed for batch in list_batches(*scope)] == [True]
    assert [edit_.revision_numbers for edit_ in item_history(*scope, "q2").edits] == [(1,), (2,)]
    with pytest.raises(Conflict, match="came in a release"):
        resume_run(workspace, OPERATOR, find_run(*scope, "May"))
    assert not any(model.route for model in list_models(*scope))
    with pytest.raises(Conflict, match="has answered as openai/heron"):
        save_model(*scope, ModelView("heron", Route("openai/other")), new=False)
    save_model(*scope, ModelView("heron", Route("openai/heron")), new=False)

    batch = list_batches(*scope)[0].name
    set_closed(*scope, batch, False)
    met = label_all((workspace, lead, project.id))
    assert met
    assert all(response.text for response in met)
    with pytest.raises(InvalidInput, match="withheld the text"):
        pack_batch(*scope, batch)
    set_credit(*scope, "person-3", "A lead")
    assert [each.public_name for each in list_contributors(*scope)].count("A lead") == 2

    gold = Written(versions.first).config("gold").iloc[0]
    decide(workspace, lead, project, edit(workspace, author, project, gold["id"], rationale="Why."))
    decide(workspace, lead, project, write(workspace, author, project, single()))
    items = releaser(workspace, project, tmp_path)("1.1.0").config("gold").set_index("id")
    assert items.loc[gold["id"], ["revision", "author"]].tolist() == [2, "person-1"]
    # Another person, who has the same number here.
    assert items["author"].value_counts().to_dict() == {"person-1": 4, "person-1 (2)": 1}


@ONE_DATABASE
def test_an_item_may_start_at_a_later_revision(workspace, versions, tmp_path):
    bring(workspace, versions.first)
    project = find_project(workspace, OPERATOR, None)
    bare = releaser(workspace, project, tmp_path)("1.0.1", runs=())
    done = bring(workspace, bare.folder, "Bare")
    history = item_history(workspace, OPERATOR, done.project_id, "q2")
    assert [each.revision_numbers for each in history.edits] == [(2,)]


@ONE_DATABASE
def test_a_note_is_scanned_before_it_leaves_again(workspace, forgery, tmp_path):
    at = int(
        pd.read_parquet(forgery.folder / "data/labels.parquet")["rater_kind"].eq("human").argmax()
    )
    done = bring(workspace, forgery.row("labels", at, note="Ask ann@locks.org"))
    scope = (workspace, OPERATOR, done.project_id)
    with pytest.raises(Blocked):
        release_to_folder(*scope, "1.0.0", tmp_path / "same")
    choice = ReleaseChoice(include_notes=True, withhold_flagged=True)
    release_to_folder(*scope, "1.0.1", tmp_path / "next", choice)
    assert "locks.org" not in Written(tmp_path / "next").text


def test_the_demo_gives_the_same_figures(demur, tmp_path):
    there = ("--home", tmp_path / "there")
    assert demur("demo", "--no-serve").code == 0
    assert demur("release", "1.0.0", "--out", tmp_path / "out", "--held-out", "0.2").code == 0
    assert demur("init", "--project", "Mine", "--rubric", "ladder", *there).code == 0
    done = demur("import", "release", tmp_path / "out", "--json", *there).json
    assert (done["project"], done["added"], done["unchanged"], done["skipped"]) == (
        "Mine",
        100,
        0,
        0,
    )

    def figures(*command):
        def rounded(text):
            return round(float(text), 9)

        return json.loads(demur(*command, "--json").out, parse_float=rounded)

    for command in ("report", "agreement"):
        ours, theirs = figures(command, *there), figures(command)
        assert ours["simulated"]
        assert ours | {"project": ""} == theirs | {"project": ""}
    listed = [demur("items", "--json", *home).json["items"] for home in ((), there)]
    theirs, ours = ({i["id"]: i for i in each if i["status"] == "accepted"} for each in listed)
    assert ours == theirs
    assert sum(item["set"] == "model-written variants" for item in ours.values()) == 30
