"""Whatever Demur writes about items can be edited and brought back."""

import json

import pandas as pd
import pytest

ITEMS = [
    {"id": "a", "prompt": "'=1+1 is what?", "tier": "benign", "tags": ["x", "it's"]},
    {"id": "b", "prompt": "Which?", "choices": ["A. one", 'say "two"', "3"], "key": "B"},
    {"id": "c", "prompt": "كيف؟", "tier": "dual_use", "reference_answer": "Withheld."},
    {"id": "d", "prompt": "Why?", "sources": ["['not a list']"], "tags": ["[]"]},
    {"id": "e", "prompt": "When?", "sources": [f"A long source, number {n}" for n in range(6)]},
]


@pytest.fixture
def frames(demur, tmp_path):
    demur("init", "--project", "Round trip")
    (tmp_path / "start.json").write_text(json.dumps(ITEMS))
    assert demur("import", "items", tmp_path / "start.json", "--json").json["added"] == 5
    demur("release", "1.0.0", "--out", tmp_path / "release")
    demur("export", "items", tmp_path / "export.csv")
    return {
        "listing": pd.DataFrame(demur("items", "--json").json["items"]),
        "release": pd.read_parquet(tmp_path / "release/data/items.parquet"),
        "export": pd.read_csv(tmp_path / "export.csv"),
    }


@pytest.mark.parametrize(
    ("source", "suffix"),
    [
        ("listing", "json"),
        ("listing", "csv"),
        ("release", "parquet"),
        ("release", "csv"),
        ("export", "csv"),
    ],
)
def test_only_the_edited_cell_changes(demur, frames, tmp_path, source, suffix):
    expected = demur("items", "--json").json["items"]
    expected[4] |= {"prompt": "How soon?", "revision": 2, "status": "in_review"}
    frame, path = frames[source], tmp_path / f"edited.{suffix}"
    frame.loc[4, "prompt"] = "How soon?"
    getattr(frame, f"to_{suffix}")(
        path, **({"orient": "records"} if suffix == "json" else {"index": False})
    )

    ended = demur("import", "items", path, "--json")

    assert ended.json == {"added": 0, "unchanged": 4, "skipped": 0, "revised": 1}
    assert "changes e: prompt." in ended.err
    assert demur("items", "--json").json["items"] == expected
