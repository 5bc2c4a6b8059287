import json

import pytest

RESPONSES = (
    "id,prompt,response\na,Who is Zoë Quillfeather?,A clerk.\nb,Why?,It is a private matter.\n"
)


@pytest.fixture
def filled(demur, tmp_path):
    (file := tmp_path / "responses.csv").write_text(RESPONSES)
    demur("init", "--project", "Locks")
    demur("import", "responses", file)
    demur("release", "1.0.0", "--out", tmp_path / "first")


def prompts(demur):
    return [each["prompt"] for each in demur("items", "--json").json["items"]]


def test_a_text_from_the_input_is_erased_only_when_asked_twice(demur, filled, home, tmp_path):
    def erase(*options):
        return demur("erase", *options, stdin="zoe quillfeather\n")

    shown = erase("--dry-run", "--json").json
    assert (shown["rows"], shown["withdrawn"]) == (1, [{"project": "Locks", "version": "1.0.0"}])
    assert "will read: Who is [erased]?" in erase("--dry-run").out
    assert "Say why with --reason" in erase("--yes").err
    unconfirmed = erase("--reason", "A real name")
    assert (unconfirmed.code, "pass --yes" in unconfirmed.err) == (1, True)
    assert prompts(demur)[0] == "Who is Zoë Quillfeather?"

    done = erase("--reason", "A real name", "--yes", "--json").json
    assert (done["id"], done["compacted"], done["places"]) == (1, True, shown["places"])
    assert f"{tmp_path / 'first'} (version 1.0.0)" in [each["where"] for each in done["copies"]]
    assert "uillfeather" not in json.dumps(done)
    assert not any(b"uillfeather" in path.read_bytes() for path in home.glob("*.sqlite*"))
    assert prompts(demur)[0] == "Who is [erased]?"
    assert demur("erasures", "--json").json["erasures"][0] | {"dry_run": False} == done
    why = demur("releases", "--json").json["releases"][0]["withdrawn"]
    assert "erasure 1: A real name" in why
    for command in (
        ("releases",),
        ("release", "1.0.0", "--out", tmp_path / "first"),
        ("push", "1.0.0", "--repo", "team/locks", "--dry-run"),
    ):
        ended = demur(*command)
        assert (ended.code, why in ended.out + ended.err) == (int(len(command) > 1), True)


def test_a_file_an_item_and_a_response_can_name_the_text(demur, filled, tmp_path):
    (file := tmp_path / "text.txt").write_text("a private\r\nmatter", encoding="utf-16")
    why = ("--reason", "Private", "--no-compact")
    done = demur("erase", "--file", file, "--item", "a", *why, stdin="erase\n")
    assert "Erased from 3 rows" in done.out
    assert "demur erasures compact" in demur("erasures").out
    assert demur("erasures", "compact").code == 0
    assert "demur erasures compact" not in demur("erasures").out

    first = demur("responses", "--json").json["responses"][0]
    assert demur("erase", "--response", first["id"], *why, "--yes", "--insist").code == 0
    texts = [each["text"] for each in demur("responses", "--json").json["responses"]]
    assert (prompts(demur), texts) == (["[erased]", "Why?"], ["[erased]", "It is [erased]."])
    assert "erased already" in demur("erase", "--item", "a", "--dry-run").err
    assert "not UTF-8" in demur("erase", "--dry-run", stdin="Zo\udceb Quillfeather").err
