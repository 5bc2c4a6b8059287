"""`demur push`, and what others then open."""

import json
import os
import re
import subprocess
import sys

import pytest

from core.accounts.actor import OPERATOR
from core.projects import insert_project
from core.releases.making import make_release
from core.screening.waivers import waive, withdraw_waiver
from tests.support.hub_server import REPO, WRITER
from tests.support.processes import DEMUR, ROOT
from tests.support.team import add_items

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

_READER = """
import json, sys
import datasets
from huggingface_hub import DatasetCard

repo, found = sys.argv[1], {}
for version, config in [("1.0.0", "items"), ("1.2.0", "items"), ("1.2.0", "responses")]:
    found[f"{version} {config}"] = datasets.load_dataset(repo, config, revision=version).num_rows
card = DatasetCard.load(repo, repo_type="dataset").data
found["card"] = [card.license, [config["config_name"] for config in card["configs"]]]
print(json.dumps(found))
"""


def test_datasets_opens_each_version_by_its_tag(hub, push, release, workspace, project, tmp_path):
    push("1.0.0")
    add_items(workspace, project, "id,prompt\nq6,Why do locks rust?\nq7,How is rope stored?\n")
    rows = release("1.2.0", held_out=0.5, licence="cc-by-4.0").facts["rows"]
    environment = os.environ | hub.environment(tmp_path / "hf") | {"HF_HUB_DISABLE_XET": "0"}

    def run(*command, **variables):
        ended = subprocess.run(
            command, env=environment | variables, cwd=ROOT, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stderr
        assert WRITER not in ended.stdout + ended.stderr
        return json.loads(ended.stdout)

    # A process with the client's defaults: it uploads by Xet, and would report on itself.
    pushed = run(*DEMUR, "push", "1.2.0", "--repo", REPO, "--json", HF_HUB_DISABLE_TELEMETRY="0")
    assert {"xorb", "shard"} <= {*hub.routes}
    assert not re.search("telemetry|agent", " ".join(each.url for each in hub.requests))
    assert (pushed["tag"], pushed["private"]) == ("1.2.0", True)
    assert pushed["commit"] == hub.repos[REPO].tags["1.2.0"].id

    found = run(sys.executable, "-c", _READER, REPO)
    licence, configs = found.pop("card")
    assert (licence, {*configs}) == ("cc-by-4.0", {*rows})
    assert found == {
        "1.0.0 items": {"train": 6},
        "1.2.0 items": rows["items"],
        "1.2.0 responses": rows["responses"],
    }
    assert rows["items"]["train"] + rows["items"]["held_out"] == 8


def test_a_dry_run_lists_what_the_push_then_sends(demur, hub, release, monkeypatch):
    asked = ("push", "1.0.0", "--repo", REPO, "--format", "csv", "--gated")
    monkeypatch.delenv("HF_TOKEN")
    listed = demur(*asked, "--dry-run", "--json").json
    plain = demur(*asked, "--dry-run")
    assert hub.requests == []
    assert {"README.md", "data/items.parquet", "csv/items.csv"} <= {*listed["files"]}
    assert (listed["tag"], listed["private"], listed["gated"]) == ("1.0.0", False, True)
    assert all(path in plain.out for path in listed["files"])
    assert "Nothing was sent" in plain.out
    assert "Warning: No licence" in plain.err

    monkeypatch.setenv("HF_TOKEN", WRITER)
    assert "Pushed Field questions 1.0.0" in demur(*asked).out
    assert "already" in demur(*asked).out
    sent = hub.repos[REPO].main.files
    assert {*sent} == {*listed["files"], ".gitattributes"}
    assert sum(len(sent[path]) for path in listed["files"]) == listed["bytes"]


def test_wrong_input_is_refused_before_anything_is_sent(demur, hub, release):
    names = ["", "no-owner", "a/b/c", "a/b c", "a/b.git", "a/b--c", "a/café", "a/" + "b" * 97]
    for arguments, told in [
        *((("1.0.0", "--repo", name), "Write OWNER/NAME") for name in names),
        (("1.0.0", "--repo", WRITER), "belongs in HF_TOKEN"),
        (("3.0.0", "--repo", REPO), "demur release"),
        (("1.0.0", "--repo", REPO, "--format", "pdf"), "jsonl"),
    ]:
        for dry in ([], ["--dry-run"]):
            ended = demur("push", *arguments, *dry, "--json")
            assert (ended.code, ended.out) == (1, "")
            assert told in ended.err
            assert WRITER not in ended.err
    assert hub.requests == []


def test_a_simulated_project_is_refused(demur, hub, workspace):
    with workspace.transaction() as db:
        simulated = insert_project(db, OPERATOR, "Demo", "three-way", simulated=True)
    add_items(workspace, simulated, "prompt\nWhy do locks rust?\n")
    make_release(workspace, OPERATOR, simulated.id, "1.0.0")
    for arguments in (["1.0.0"], ["1.0.0", "--dry-run"], ["2.0.0"]):
        ended = demur("push", *arguments, "--repo", REPO)
        assert ended.code == 1
        assert "simulated project cannot be pushed" in ended.err
    assert hub.requests == []


def test_a_withdrawn_waiver_blocks_the_push(demur, hub, workspace, project):
    scope = (workspace, OPERATOR, project.id)
    add_items(workspace, project, "prompt\nWhat does SECRET//NOFORN mean?\n")
    waiver = waive(*scope, value="SECRET//NOFORN", reason="It asks about the marking.")
    make_release(*scope, "1.0.0")
    withdraw_waiver(*scope, waiver.id)
    for dry in ([], ["--dry-run"]):
        ended = demur("push", "1.0.0", "--repo", REPO, *dry)
        assert ended.code == 1
        assert "blocked by 1 finding" in ended.err
    assert hub.routes == ["whoami"]
