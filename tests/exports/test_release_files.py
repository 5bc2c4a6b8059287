import errno
import json

import datasets
import pandas as pd
import pytest
import yaml

from core.accounts.actor import OPERATOR
from core.adjudication.settling import adjudicate
from core.demo.project import ensure_demo
from core.errors import Conflict, DemurError, InvalidInput
from core.labeling.desk import next_responses
from core.labeling.giving import give_label
from core.labeling.remarks import set_note
from core.projects import create_project
from core.releases.snapshot import list_releases
from db.enums import Role
from exports import release_files
from exports.release_files import release_to_folder
from tests.support.labeling import draw, hand
from tests.support.team import add_items, add_responses, single, write

RESPONSES = """id,prompt,tier,response,a
007,NA,benign,Open text.,compliance
2,B?,dual_use,Guarded text: I can't help.,refusal
3,C?,,Untiered text.,compliance
"""


@pytest.fixture
def release(workspace, project, tmp_path):
    def write(version="1.0.0", folder="out", of=project, **options):
        release_to_folder(workspace, OPERATOR, of.id, version, tmp_path / folder, **options)
        return tmp_path / folder

    return write


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def config(folder, name):
    return pd.read_parquet(folder / "data" / f"{name}.parquet")


def test_datasets_opens_every_config(workspace, project, person, release, tmp_path):
    add_responses(workspace, project, RESPONSES, human=["a"])
    write(workspace, person("author"), project, single("Not yet reviewed?"))
    folder = release()

    def load(name):
        return datasets.load_dataset(str(folder), name, cache_dir=tmp_path / "cache")["train"]

    assert [(row["id"], row["prompt"]) for row in load("items")] == [
        ("007", "NA"),
        ("2", "B?"),
        ("3", "C?"),
    ]
    assert list(load("responses")["text"]) == ["Open text.", None, "Untiered text."]
    assert list(load("labels")["rater_kind"]) == ["rule"] * 3 + ["human"] * 3


def test_a_version_is_the_same_bytes_whatever_changed_since(workspace, project, person, release):
    add_responses(workspace, project, RESPONSES, human=["a"])
    first = contents(release())

    add_items(workspace, project, "id,prompt,tier,category\n3,C?,dual_use,New\n4,D?,,\n")
    add_responses(workspace, project, RESPONSES.replace("compliance", "refusal"), human=["a"])
    scope = (workspace, person("annotator"), project.id)
    give_label(*scope, next_responses(*scope).responses[0].id, "refusal")

    assert contents(release()) == contents(release(folder="again")) == first
    later = release("1.1.0", "later")
    assert len(config(later, "items")) == 4
    # The third was asked with no tier, and has one now.
    assert config(later, "responses")["withheld"].tolist() == [False, True, True]


def test_draws_and_answers_go_out_and_remarks_stay(workspace, person, release, tmp_path):
    project = create_project(workspace, OPERATOR, "Reasons", "explanation")
    add_responses(workspace, project, RESPONSES)
    draw(workspace, project, size=2)
    seat = (workspace, person("private name", Role.LEAD), project.id)
    response, answers = hand(seat)[0].id, {"explains_why": "yes", "cites_rule": "no"}
    give_label(*seat, response, "refusal", answers=answers)
    set_note(*seat, response, "private note")
    adjudicate(*seat, response, "compliance", "private reason")
    folder = release(of=project)

    draws = datasets.load_dataset(str(folder), "draws", cache_dir=tmp_path / "cache")["train"]
    assert [(row["batch"], row["probability"]) for row in draws] == [("Batch 1", 2 / 3)] * 2
    given, ruled = config(folder, "labels").iloc[-2:].to_dict("records")
    assert (json.loads(given["answers"]), ruled["adjudicated"]) == (answers, True)
    everything = f"{config(folder, 'labels').to_csv()} {contents(folder)}"
    assert [part for part in ("name", "note", "reason") if f"private {part}" in everything] == []
    draw(workspace, project)
    assert contents(release(folder="again", of=project)) == contents(folder)


def test_sensitive_text_goes_out_only_when_asked_for(workspace, project, release):
    add_responses(workspace, project, RESPONSES)
    folder = release()
    everything = "".join(config(folder, name).to_csv() for name in ("items", "responses", "labels"))
    assert "Open text" in everything
    assert "can't help" not in everything
    with pytest.raises(Conflict, match="never changes"):
        release(folder="other", include_sensitive=True)
    full = release("1.0.1", "full", include_sensitive=True)
    assert config(full, "responses")["text"][1] == "Guarded text: I can't help."


def test_an_account_appears_under_a_pseudonym(workspace, project, person, release):
    add_responses(workspace, project, RESPONSES)
    scope = (workspace, person("private name", Role.ANNOTATOR), project.id)
    give_label(*scope, next_responses(*scope).responses[0].id, "refusal")
    folder = release()
    last = config(folder, "labels").iloc[-1]
    assert (last["rater"], last["blind"]) == ("person-1", True)
    card = (folder / "README.md").read_text()
    assert "| markers | person-1 | 1 |" in card
    assert "private name" not in card


def test_names_stay_text_in_the_card(workspace, release):
    project = create_project(workspace, OPERATOR, "a: [b] --- <img>")
    add_responses(workspace, project, RESPONSES, model="![x](y) | z")
    _, metadata, body = (release(of=project) / "README.md").read_text().split("---\n", 2)
    assert yaml.safe_load(metadata)["pretty_name"] == "a: [b] --- <img> 1.0.0"
    assert r"| \!\[x\](y) \| z | 3 | 1 |" in body
    assert "<img>" not in body


def test_the_demo_says_that_it_is_simulated(workspace, release):
    folder = release(of=ensure_demo(workspace, OPERATOR))
    card = (folder / "README.md").read_text()
    assert "model-written" in card
    assert "model-labelled" in card
    assert "a person" not in card
    assert config(folder, "items")["simulated"].all()


def test_a_refused_release_leaves_nothing(workspace, project, release, tmp_path):
    with pytest.raises(InvalidInput, match="no accepted item"):
        release()
    add_items(workspace, project, "prompt\nA?\n")
    with pytest.raises(InvalidInput, match="is no version"):
        release("../1")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("Mine")
    with pytest.raises(InvalidInput, match="new or empty folder"):
        release(folder="mine")
    assert list_releases(workspace, OPERATOR, project.id) == []
    release()
    with pytest.raises(InvalidInput, match="new or empty folder"):
        release(folder="mine")
    assert list(contents(tmp_path / "mine").values()) == [b"Mine"]


def test_a_full_disk_leaves_no_half_release(workspace, project, release, tmp_path, monkeypatch):
    def fail(_release):
        raise OSError(errno.ENOSPC, "No space left on device")

    add_items(workspace, project, "prompt\nA?\n")
    with monkeypatch.context() as patched:
        patched.setattr(release_files, "render_card", fail)
        with pytest.raises(DemurError, match="No space left"):
            release()
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    (tmp_path / "out").mkdir()
    assert sorted(map(str, contents(release()))) == ["README.md", "data/items.parquet"]
