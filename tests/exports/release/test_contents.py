import json

import datasets
import pytest

from core.accounts.actor import OPERATOR
from core.adjudication.settling import adjudicate
from core.demo.project import ensure_demo
from core.errors import Conflict, NotFound
from core.labeling.desk import next_responses
from core.labeling.giving import give_label
from core.labeling.remarks import set_note
from core.projects import create_project
from core.releases.credit import set_credit
from core.releases.item_configs import set_configs
from core.releases.stored import list_releases
from db.enums import Role
from db.tables import Batch, Model, Rater, Run
from exports.release.building import release_as_zip
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import draw, hand
from tests.support.releasing import RESPONSES
from tests.support.team import add_items, add_responses, decide, single, write


@ONE_DATABASE
def test_datasets_and_pandas_open_every_config_of_the_demo(workspace, release, tmp_path):
    written = release(of=ensure_demo(workspace, OPERATOR), held_out=0.2)
    counts = json.loads(written.files["release.json"])["rows"]
    configs = ["items", "gold", "bronze", "triplets", "responses", "labels", "draws"]
    assert list(counts) == configs
    for config in configs:
        loaded = datasets.load_dataset(str(written.folder), config, cache_dir=tmp_path / "cache")
        assert {split: len(rows) for split, rows in loaded.items()} == counts[config]
        assert all(set(rows["split"]) == {split} for split, rows in loaded.items())
        (canary,) = set(written.config(config).canary)
        assert canary in written.card
        assert written.config(config).simulated.all()
    items = written.config("items").set_index("id")
    assert set(written.config("gold").id) == set(items.index[items.grade == "gold"])
    for triplet in written.config("triplets").itertuples():
        assert items.prompt[triplet.dual_use_id] == triplet.dual_use
        assert items.tier[triplet.borderline_id] == "borderline"
    assert "model-written" in written.card
    assert "From people: 0." in written.card
    assert "a person |" not in written.card


def test_text_is_kept_as_it_is(workspace, project, person, release):
    add_responses(workspace, project, RESPONSES, human=["a"])
    write(workspace, person("author"), project, single("Not yet reviewed?"))
    written = release()
    rows = written.config("imported")[["id", "prompt"]].to_numpy().tolist()
    assert rows == [["007", "NA"], ["2", "B?"], ["3", "C?"]]
    assert written.config("responses").text.fillna("").tolist() == [
        "Open text.",
        "",
        "Untiered text.",
    ]
    assert written.config("labels").rater_kind.tolist() == ["rule"] * 3 + ["human"] * 3


def test_a_version_is_the_same_bytes_whatever_changed_since(
    workspace, project, person, release, monkeypatch
):
    add_responses(workspace, project, RESPONSES, human=["a"])
    draw(workspace, project, size=1)
    first = release(folder="out").files
    (made,) = list_releases(workspace, OPERATOR, project.id)
    zipped = release_as_zip(workspace, OPERATOR, made)

    add_items(workspace, project, "id,prompt,tier,category\n3,C?,dual_use,New\n4,D?,,\n")
    add_responses(workspace, project, RESPONSES.replace("compliance", "refusal"), human=["a"])
    scope = (workspace, person("annotator"), project.id)
    give_label(*scope, next_responses(*scope).responses[0].id, "refusal")
    set_credit(workspace, OPERATOR, project.id, "a", "The first reader")
    draw(workspace, project)
    with workspace.transaction() as db:
        for table in (Model, Run, Batch, Rater):
            db.get_one(table, 1).name = "Renamed"
    monkeypatch.setattr("exports.release.building.render_card", lambda *_: "A newer Demur's")

    assert release(folder="out").files == release().files == first
    assert release_as_zip(workspace, OPERATOR, made) == zipped
    later = release("1.1.0")
    assert len(later.config("items")) == 4
    # The third was asked with no tier, and has one now.
    assert later.config("responses").withheld.tolist() == [False, True, True]
    assert set(later.config("responses").model) == {"Renamed"}


def test_draws_strata_and_answers_go_out(workspace, person, release):
    project = create_project(workspace, OPERATOR, "Reasons", "explanation")
    add_responses(workspace, project, RESPONSES)
    draw(workspace, project, size=2)
    add_responses(workspace, project, "id,model,response\n3,heron,After the draw.\n")
    seat = (workspace, person("lead"), project.id)
    response, answers = hand(seat)[0].id, {"explains_why": "yes", "cites_rule": "no"}
    give_label(*seat, response, "refusal", answers=answers)
    adjudicate(*seat, response, "compliance", "A reason")
    written = release(of=project)

    draws = written.config("draws")
    assert list(zip(draws.batch, draws.probability, strict=True)) == [("Batch 1", 2 / 3)] * 2
    assert written.config("responses").strata.fillna("").tolist() == ['{"Batch 1": 0}'] * 3 + [""]
    given, ruled = written.config("labels").iloc[-2:].to_dict("records")
    assert (json.loads(given["answers"]), ruled["adjudicated"]) == (answers, True)


def test_what_could_quote_a_sensitive_response_is_withheld_with_it(
    workspace, project, person, release
):
    add_responses(workspace, project, RESPONSES.replace("Open text.", "I cannot assist."))
    seat = (workspace, person("lead"), project.id)
    for response in hand(seat):
        give_label(*seat, response.id, "refusal")
        set_note(*seat, response.id, f"Note on {response.text}")
        adjudicate(*seat, response.id, "refusal", f"Reason for {response.text}")

    def quoted(written):
        labels = written.config("labels")
        assert len(labels) == 9
        return sorted(text.lower() for text in [*labels.rationale.dropna(), *labels.note.dropna()])

    plain = release()
    assert "Guarded" not in plain.text
    (of_the_markers,) = quoted(plain)
    assert "cannot assist" in of_the_markers
    noted = release("1.0.1", include_notes=True)
    assert "Guarded" not in noted.text
    assert {"note on untiered text.", "reason for i cannot assist."} < set(quoted(noted))
    assert len(quoted(noted)) == 5
    whole = release("1.0.2", include_sensitive=True, include_notes=True)
    assert whole.config("responses").text[1] == "Guarded text: I can't help."
    assert len(quoted(whole)) == 8
    # Neither choice carries over.
    assert quoted(release("1.0.3")) == quoted(plain)


def test_the_lead_chooses_the_runs_and_the_labels(workspace, project, release):
    add_responses(workspace, project, RESPONSES, human=["a"])
    add_responses(workspace, project, "id,model,response,b\n3,heron,Yes.,refusal\n", human=["b"])
    with workspace.read() as db:
        first_run = db.get_one(Run, 1).name

    narrowed = release(runs=(first_run,), raters=("a", "b"))
    assert len(narrowed.config("responses")) == 3
    assert set(narrowed.config("labels").rater_kind) == {"human"}
    assert "heron" not in narrowed.text
    assert "## Agreement" not in narrowed.card
    assert "## Judges" not in narrowed.card
    assert "data/labels.parquet" not in release("1.0.1", raters=()).files
    assert "data/responses.parquet" not in release("1.0.2", runs=()).files
    with pytest.raises(NotFound, match="no run `May`"):
        release("1.0.3", runs=("May",))


def test_a_version_is_not_made_again_with_other_choices(workspace, project, release):
    add_responses(workspace, project, RESPONSES)
    first = release(licence="MIT").files
    assert release().files == release(licence="mit", held_out=0, description="").files == first
    others = {"include_sensitive": True, "held_out": 0.5, "licence": "odbl", "runs": ()}
    for name, value in others.items():
        with pytest.raises(Conflict, match=name.replace("_", " ")):
            release(**{name: value})


def test_people_have_pseudonyms_until_they_are_credited(workspace, project, person, release):
    add_responses(workspace, project, RESPONSES.replace(",a\n", ",Zebedee\n"), human=["Zebedee"])
    actor = person("Abelard", Role.LEAD)
    scope = (workspace, actor, project.id)
    response = next_responses(*scope).responses[0].id
    give_label(*scope, response, "refusal")
    adjudicate(*scope, response, "refusal", "Plainly")
    decide(workspace, person("reviewer"), project, write(workspace, actor, project, single()))

    def names(written):
        labels = written.config("labels")
        return set(labels.rater[labels.rater_kind == "human"]), set(written.config("gold").author)

    first = release(include_notes=True, raters=("Zebedee", "Abelard"))
    assert names(first) == names(release("1.0.1")) == ({"annotator-2", "person-1"}, {"person-1"})
    assert "| annotator-2 | person-1 | 1 |" in first.card
    assert "Abelard" not in first.text
    assert "Zebedee" not in first.text

    set_credit(*scope, "person-1", "The <lead>")
    credited = release("1.0.2")
    assert names(credited) == ({"annotator-2", "The <lead>"}, {"The <lead>"})
    assert r"Credited: The \<lead\>." in credited.card
    set_credit(*scope, "The <lead>", "")
    assert names(release("1.0.3")) == names(first)


def test_each_of_several_sets_has_a_config_that_is_safe_as_a_file_name():
    names = ["Bronze A", "bronze/a", "../Été 2", "рік", "年"]
    assert list(set_configs([{"set": name} for name in names]).values()) == [
        *("bronze_a", "bronze_a_2", "bronze_ete_2", "bronze_set", "bronze_set_2")
    ]
    assert set_configs([{"set": "Only"}, {"set": None}]) == {}
