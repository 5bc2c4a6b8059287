from pathlib import Path

from core.workspace import open_workspace


def test_a_workspace_in_use_is_backed_up_and_restored_elsewhere(demur, home, tmp_path):
    assert "no workspace" in demur("backup").err
    demur("init", "--project", "Field questions")
    in_use, file = open_workspace(home), tmp_path / "new folder" / "é #1?.bak"

    made = demur("backup", "--out", file, "--json").json
    assert (made["file"], made["bytes"]) == (str(file), file.stat().st_size)
    assert Path(demur("backup", file.parent, "--json").json["file"]).parent == file.parent
    assert f"and 0 labels to {home / 'backups'}" in demur("backup").out
    assert demur("backup", file, "--out", file).code == 2

    refused = demur("restore", file, "--replace")
    assert (refused.code, "is in use" in refused.err) == (1, True)
    restored = demur("restore", file, "--home", tmp_path / "copy #2?", "--json").json
    in_use.close()
    same = {field: made[field] for field in ("file", "made_at", "format", "rows")}
    assert restored == same | {"kept": None, "stopped_jobs": 0, "erasures_undone": 0}
    assert demur("items", "--home", tmp_path / "copy #2?", "--json").json["items"] == []
