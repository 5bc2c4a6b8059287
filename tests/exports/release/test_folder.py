"""A release appears whole or not at all, and `demur verify` tells whether it still is."""

import hashlib
import json
import resource
import secrets
import signal
import subprocess
import sys

import pytest

from core.accounts.actor import OPERATOR
from core.errors import DemurError, InvalidInput
from core.releases.stored import list_releases
from core.staging import staging_in
from tests.support.databases import ONE_DATABASE
from tests.support.processes import ROOT, spawn
from tests.support.releasing import RESPONSES
from tests.support.team import add_items, add_responses

pytestmark = ONE_DATABASE

KILLED_BEFORE_THE_MANIFEST = """
import os, signal, sys
from cli.main import main
from exports.release import building
building.write_manifest = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


@pytest.fixture
def written(workspace, project, release):
    add_responses(workspace, project, RESPONSES, human=["a"])
    return release(folder="out")


def test_a_refused_release_leaves_nothing(workspace, project, release, demur, tmp_path):
    with pytest.raises(InvalidInput, match="no accepted item"):
        release()
    add_items(workspace, project, "prompt\nA?\n")
    for version in ("../1", "1.0", "01.0.0", "1.0.0-a..b", "1.0.0-a.lock", "1.0.0\n"):
        with pytest.raises(InvalidInput, match="is no version"):
            release(version)
    for flags, words in {
        ("--format", "pdf"): "no format `pdf`",
        ("--licence", "mine"): "no licence `mine`",
        ("--held-out", "20"): "such as 0.2",
        ("--held-out", "nan"): "such as 0.2",
        ("--held-out", "0.5"): "all one family",
        ("--judge", "nobody"): "`nobody`",
    }.items():
        ended = demur("release", "1.0.0", "--out", tmp_path / "out", *flags)
        assert (ended.code, words in ended.err) == (1, True), ended.err
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("Mine")
    for folder in ("mine", "mine/README.md"):
        with pytest.raises(InvalidInput, match="new or empty folder"):
            release(folder=folder)
    with pytest.raises(DemurError, match="Cannot write"):
        release(folder="mine/README.md/below")
    assert list_releases(workspace, OPERATOR, project.id) == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "mine"]
    release()
    with pytest.raises(InvalidInput, match="new or empty folder"):
        release(folder="mine")
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["Mine"]


def test_a_disk_that_takes_no_more_leaves_no_half_release(workspace, project, release, tmp_path):
    rows = (
        f"Question {n}?,{' '.join(secrets.token_hex(4) for _ in range(999))}\n" for n in range(30)
    )
    add_responses(workspace, project, "prompt,response\n" + "".join(rows))
    whole = release(folder="whole", withhold_flagged=True).files
    limit = len(whole["data/responses.parquet"]) // 2

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    arguments = ("release", "1.0.0", "--out", tmp_path / "out")
    with spawn(*arguments, preexec_fn=fill_disk, stderr=subprocess.PIPE, text=True) as process:
        told = process.stderr.read()
    assert process.returncode == 1
    assert "has room" in told
    assert "Traceback" not in told
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "whole"]


def test_a_kill_leaves_no_half_release_and_the_next_run_tidies_up(
    workspace, project, release, tmp_path
):
    add_responses(workspace, project, RESPONSES)
    command = [sys.executable, "-c", KILLED_BEFORE_THE_MANIFEST]
    killed = subprocess.run([*command, "release", "1.0.0", "--out", tmp_path / "out"], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    (left,) = set(tmp_path.iterdir()) - {tmp_path / "home"}
    assert left.name.startswith(".demur-partial-")

    with staging_in(tmp_path) as in_use:
        assert not left.exists()
        assert "manifest.json" in release(folder="out").files
        assert in_use.exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "out"]


def test_a_folder_that_must_stay_is_filled_and_completed(written, demur, tmp_path, monkeypatch):
    here = tmp_path / "here"
    here.mkdir()
    monkeypatch.chdir(here)
    assert demur("release", "1.0.0", "--out", ".").code == 0
    assert demur("verify", ".").code == 0
    for name in ("manifest.json", "README.md"):
        (here / name).unlink()
    assert demur("release", "1.0.0", "--out", ".", "--format", "jsonl").code == 0
    assert demur("release", "1.0.0", "--out", ".").code == 0
    assert "jsonl/items.jsonl" in demur("verify", ".", "--json").json["files"]


def test_verify_names_each_file_that_is_not_as_released(written, demur):
    folder, files = written.folder, written.files
    manifest = json.loads(files.pop("manifest.json"))
    assert {name: each["sha256"] for name, each in manifest["files"].items()} == {
        name: hashlib.sha256(content).hexdigest() for name, content in files.items()
    }
    (folder / ".gitattributes").write_text("From the Hub")
    assert demur("verify", folder, "--json").json["ok"]

    (folder / "README.md").write_bytes(files["README.md"].swapcase())
    (folder / "data/labels.parquet").unlink()
    (folder / "data/more.parquet").write_text("More")
    ended = demur("verify", folder, "--json")
    found = json.loads(ended.out)
    assert (ended.code, found["ok"]) == (1, False)
    assert [found[kind] for kind in ("changed", "missing", "unlisted")] == [
        *(["README.md"], ["data/labels.parquet"], ["data/more.parquet"])
    ]
    assert "README.md has changed." in ended.err


def listing(files):
    return json.dumps({"format": 1, "project": "P", "version": "1.0.0", "files": files})


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (None, "has no manifest.json"),
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "it lacks"),
        (listing({}), "it lacks"),
        (listing({"a": "b"}), "entry `a`"),
        (listing({"../outside": {"sha256": "", "bytes": 0}}), "no file of this folder"),
        (listing({"/outside": {"sha256": "", "bytes": 0}}), "no file of this folder"),
        (listing({"a\0": {"sha256": "", "bytes": 0}}), "no file of this folder"),
        ('{"format": 2}', "newer Demur"),
        (" " * 5_000_001, "more than 5,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_verify_explains_a_folder_that_is_no_release(database, demur, tmp_path, manifest, words):
    if manifest is not None:
        (tmp_path / "manifest.json").write_text(manifest)
    ended = demur("verify", tmp_path)
    assert (ended.code, words in ended.err) == (1, True), ended.err
