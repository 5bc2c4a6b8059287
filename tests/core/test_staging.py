import os

from core.staging import staging_in


def test_what_a_kill_left_at_any_step_is_removed_and_nothing_else(tmp_path):
    def left(name, *files, is_old=True):
        folder = tmp_path / name
        folder.mkdir()
        for file in files:
            (folder / file).touch()
        if is_old:
            os.utime(folder, (0, 0))
        return folder

    left(".demur-partial-before-its-lock")
    left(".demur-partial-after-its-files-were-moved", "lock")
    just_made, own = left(".demur-partial-just-made", is_old=False), left("own", "files")
    (link := tmp_path / ".demur-partial-link").symlink_to(own)
    with staging_in(tmp_path):
        pass
    assert set(tmp_path.iterdir()) == {just_made, own, link}
    assert [path.name for path in own.iterdir()] == ["files"]
