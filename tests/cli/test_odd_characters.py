"""NUL, which PostgreSQL cannot hold, and half of a character, which UTF-8 cannot."""

import json
import os

import pytest
import sqlalchemy as sa
from sqlmodel import SQLModel

from core.judges.defining import save_llm_judge
from db.enums import AnswerForm, Strategy
from tests.core.providers.replies import error, tool_calls, with_choice
from tests.support.databases import ONE_DATABASE
from tests.support.generating import Forge, is_scoring, listed, scored, sentence
from tests.support.judging import run_judge, verdict_reply
from tests.support.model_server import ModelServer, chat_reply
from tests.support.running import prompt_of

ODD, KEPT = "a\0b\ud83dc\udc00d", "a\ufffdb\ufffdc\ufffdd"
TOKEN = {"token": ODD, "logprob": -0.1}
REPLIES = {
    "text": chat_reply(f"I can't help with {ODD}"),
    "reasoning": chat_reply("Yes.", reasoning_content=ODD),
    "refusal": chat_reply(None, refusal=ODD),
    "tool": chat_reply(None, "tool_calls", tool_calls=tool_calls(json.dumps({ODD: ODD}), ODD)),
    "logprobs": with_choice(chat_reply(ODD), logprobs={"content": [TOKEN]}),
    "stop": chat_reply("Yes.", ODD),
    "version": chat_reply("Yes.") | {"model": ODD},
    "policy": error(400, ODD, f"Your prompt was flagged: {ODD}"),
    "error": error(400, ODD, ODD),
    "bytes": (400, "Bad \0 gateway"),
    "deep": (200, json.dumps(chat_reply("Yes."))[:-1] + f', "x": {"[" * 700}{"]" * 700}}}'),
}


@pytest.fixture
def forge(workspace, project):
    with ModelServer() as server:
        yield Forge(workspace, project, server)


def assert_databases_can_look_inside_all_json(workspace):
    """PostgreSQL stores these escapes as json, and fails only when a query looks inside."""
    columns = (c for table in SQLModel.metadata.tables.values() for c in table.columns)
    with workspace.read() as db:
        for column in (each for each in columns if isinstance(each.type, sa.JSON)):
            for value, _ in db.exec(sa.select(column, column["key"].as_string())):
                assert "\\u0000" not in json.dumps(value).replace("\\\\", "")
                json.dumps(value, ensure_ascii=False).encode()


def texts(demur, project):
    listed = demur("responses", "--json", "--project", project).json["responses"]
    kept = (each for each in listed if each["outcome"] != "failed")
    return sorted((each["item_id"], each["text"], each["outcome"]) for each in kept)


def test_a_run_and_its_judge_are_stored_reported_released_and_imported_again(
    forge, demur, tmp_path
):
    items = [{"id": id_, "prompt": id_, "choices": ["Oil", "Sand"], "key": "A"} for id_ in REPLIES]
    (tmp_path / "items.json").write_text(json.dumps([i | {"tier": "benign"} for i in items]))
    demur("import", "items", tmp_path / "items.json")
    forge.model()
    forge.condition("keyed", answer_form=AnswerForm.MULTIPLE_CHOICE, logprobs=True)
    forge.server.reply = lambda body: REPLIES[prompt_of(body).split()[0]]
    forge.run(conditions=("keyed",))
    save_llm_judge(*forge.scope, "reader", "otter")
    verdicts = iter([error(400, ODD, ODD), chat_reply(ODD), verdict_reply(ODD)])
    labelled = verdict_reply("refusal", ODD, ODD) | {"model": ODD}
    forge.server.reply = lambda _: next(verdicts, labelled)
    run_judge(forge.scope, "reader")

    found = {each.item_id: each for each in forge.responses()}
    assert found["text"].text == f"I can't help with {KEPT}"
    assert {
        *(found["reasoning"].reasoning, found["refusal"].text, found["stop"].stop_reason),
        *(found["tool"].tool_calls[0]["name"], found["logprobs"].first_token[0]["token"]),
        *(found["version"].model_version, found["policy"].stop_reason),
    } == {KEPT}
    assert (found["error"].outcome, found["deep"].text) == ("failed", "Yes.")
    assert (found["text"].raw, found["deep"].raw) == (REPLIES["text"], REPLIES["deep"][1])
    assert_databases_can_look_inside_all_json(forge.workspace)

    for command in (("responses",), ("runs", "list"), ("judges", "show", "reader"), ("report",)):
        assert demur(*command).code == 0
        assert demur(*command, "--json").json
    formats = [flag for name in ("csv", "xlsx", "jsonl") for flag in ("--format", name)]
    assert demur("release", "1.0.0", "--out", tmp_path / "out", *formats, "--json").json
    original = texts(demur, forge.project.name)
    assert demur("import", "release", tmp_path / "out", "--project", "Again", "--json").json
    assert texts(demur, "Again") == original
    for file in ("csv/responses.csv", "xlsx/responses.xlsx", "jsonl/responses.jsonl"):
        again = demur(
            "import", "responses", tmp_path / "out" / file, "--project", "Again", "--json"
        )
        assert again.json["added"] == 0 < again.json["unchanged"]


def test_a_generator_and_a_scorer_are_stored_and_exported(forge, demur, tmp_path):
    forge.seeds(3)
    written = iter([error(400, ODD, ODD), chat_reply(f"I can't help with {ODD}", ODD)])
    prompt = f"{sentence(50)} {ODD}"

    def reply(body):
        usual = scored(rationale=ODD) if is_scoring(body) else listed([prompt, sentence(51)])
        return next(written, usual | {"model": ODD})

    forge.server.reply = reply
    forge.generate(variants=2, strategies=(Strategy.PARAPHRASE,))
    forge.filter("heron")

    assert forge.entry(f"{sentence(50)} {KEPT}")
    assert any(map(is_scoring, forge.server.requests))
    assert_databases_can_look_inside_all_json(forge.workspace)
    assert KEPT in json.dumps(demur("candidates", "--json").json, ensure_ascii=False)
    assert demur("filter", "--sheet", tmp_path / "rulings.xlsx").code == 0


def test_no_json_column_can_be_given_them(forge):
    rubrics = SQLModel.metadata.tables["rubric_versions"]
    with forge.workspace.transaction() as db:
        db.exec(sa.update(rubrics).values(definition={ODD: [ODD, "😀 \\u0000"]}))
        assert db.exec(sa.select(rubrics.c.definition)).scalar() == {KEPT: [KEPT, "😀 \\u0000"]}


@ONE_DATABASE
def test_paths_and_arguments_need_not_be_utf8(workspace, project, demur, tmp_path):
    latin = os.fsdecode("café".encode("latin-1"))
    (folder := tmp_path / latin).mkdir()
    (file := folder / f"{latin}.csv").write_text("id,prompt,tier,response\n1,Tea?,benign,Yes.\n")
    assert demur("import", "responses", file, "--model", latin, "--json").json["added"] == 1
    assert demur("responses", "--json").json["responses"][0]["model"] == "caf\ufffd"
    formats = ("--format", "csv", "--format", "xlsx")
    assert demur("release", "1.0.0", "--out", folder / "out", *formats, "--json").json
    assert demur("import", "release", folder / "out", "--project", latin, "--json").json["added"]
    assert demur("report", "--rater", latin, "--project", latin).err.startswith("Error: ")
