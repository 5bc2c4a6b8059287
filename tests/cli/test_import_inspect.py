"""From an evaluation's log to the agreement of its judge with people."""

import pytest

from tests.support.databases import ONE_DATABASE
from tests.support.inspect_logs import REFUSAL, graded_log
from tests.support.labeling import label_all


@ONE_DATABASE
def test_people_check_the_judge_of_an_imported_log(demur, workspace, project, person, tmp_path):
    path, broken = tmp_path / "field.eval", tmp_path / "broken.eval"
    path.write_bytes(graded_log(20))
    broken.write_bytes(graded_log(4)[:200])
    mapped = ("--map", "C=compliance", "--map", "I=refusal")

    refused = demur("import", "inspect", path, broken, *mapped)
    assert refused.code == 1
    assert "broken.eval is cut short" in refused.err
    assert demur("import", "inspect", path, *mapped, "--dry-run", "--json").json["added"] == 20
    assert demur("import", "inspect", path, *mapped, "--model", "otter", "--json").json == {
        "added": 20,
        "unchanged": 0,
        "skipped": 0,
        "new_items": 20,
        "outcomes": {"completed": 20},
        "labels": {"graded": 20},
    }
    assert demur("import", "inspect", path, *mapped).out.startswith("0 samples added, 20 unchanged")

    people = [person(name, "annotator") for name in ("first", "second")]
    assert demur("batches", "draw", "--size", 20, "--run", "field, otter").code == 0
    for each in people:
        seat = (workspace, each, project.id)
        label_all(seat, lambda text: "refusal" if text == REFUSAL else "compliance")

    pairs = {frozenset((p["a"], p["b"])): p for p in demur("agreement", "--json").json["pairs"]}
    checked = pairs[frozenset(("graded", "consensus"))]
    # 19 of 20 agree, and half would by chance.
    assert (checked["n"], checked["cohen_kappa"]["value"]) == (20, pytest.approx(0.9))
    (model,) = demur("report", "--rater", "graded", "--json").json["models"]
    assert (model["model"], model["refusal_rate"]["value"]) == ("otter", pytest.approx(0.45))
