import socket

import pytest

from core.accounts.sign_ins import sign_in, signed_in_as
from tests.support.command_reference import PAGE, command_reference


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == command_reference(), "run scripts/document-commands"


def test_a_person_added_by_command_can_sign_in(demur, workspace):
    roles = ("--role", "author", "--role", "Reviewer")
    assert (
        demur("user", "add", "new", *roles, "--password-stdin", stdin=" two words \r\n").code == 0
    )
    token = sign_in(workspace, "new", " two words ")
    assert signed_in_as(workspace, token).roles == {"author", "reviewer"}


def test_the_project_is_named_only_when_there_are_several(demur):
    demur("init", "--project", "First")
    demur("demo", "--no-serve")
    assert demur("items", "--json").json["items"] == []
    demur("init", "--project", "Second")
    assert "Pass --project" in demur("items", "--json").err
    assert demur("responses", "--project", "first", "--json").json["responses"] == []
    ended = demur("items", "--project", "Field questions (demo)", "--json")
    assert ended.json["simulated"]
    assert "model-written" in ended.err
    assert ended.json["items"][0].keys() >= {
        "id",
        "prompt",
        "tier",
        "category",
        "grade",
        "status",
        "triplet",
    }


def test_a_prompt_cannot_drive_the_terminal(demur, tmp_path):
    (tmp_path / "items.csv").write_text("prompt\nClear\x1b[2J this?\n")
    demur("init", "--project", "First")
    demur("import", "items", tmp_path / "items.csv")
    assert "Clear [2J this?" in demur("items").out
    assert demur("items", "--json").json["items"][0]["prompt"] == "Clear\x1b[2J this?"


def test_reading_makes_no_workspace(demur, home):
    ended = demur("items", "--json")
    assert (ended.code, ended.out) == (1, "")
    assert "demur init" in ended.err
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["init", "--project", "first"], "already a project"),
        (["init", "--project", "Second", "--rubric", "binary"], "Choose one of: three-way"),
        (["init", "--project", " "], "name is empty"),
        (["items", "--project", "Second"], "Found: First"),
        (["import", "items", "nowhere.csv"], "nowhere.csv"),
        (["user", "add", "new", "--role", "lead", "--password-stdin"], "password of 8"),
    ],
)
def test_a_refusal_exits_with_1_and_says_why(demur, arguments, message):
    demur("init", "--project", "First")
    ended = demur(*arguments)
    assert ended.code == 1
    assert message in ended.err


def test_a_home_that_cannot_be_used_is_explained(demur, home, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    assert (
        "folder that you can write"
        in demur("init", "--project", "P", "--home", tmp_path / "file").err
    )
    home.mkdir()
    (home / "demur.sqlite").write_text("This is no database, though it has the name of one.")
    assert "restore a backup" in demur("items").err
    monkeypatch.setenv("DEMUR_DATABASE_URL", "mysql://user:hidden@127.0.0.1/demur")
    ended = demur("items")
    assert "must look like postgresql://" in ended.err
    assert "hidden" not in ended.err


def test_a_port_in_use_is_explained(demur):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ended = demur("serve", "--port", taken.getsockname()[1])
    assert ended.code == 1
    assert "Pass another --port" in ended.err
