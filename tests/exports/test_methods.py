import json
from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.demo.project import ensure_demo
from core.judges.defining import save_council, save_llm_judge, save_two_stage
from core.judges.report import judge_reports
from core.judges.scope import Scope
from core.judges.training import train_judge
from core.judges.versions import list_judges
from core.judges.wording import findings
from core.models.registry import ModelView, save_model
from core.runs.progress import list_runs
from exports.release.folder import release_to_folder
from tests.support.databases import ONE_DATABASE
from tests.support.judging import (
    REFUSAL,
    add_texts,
    run_judge,
    verdict_reply,
)
from tests.support.model_server import ModelServer, chat_reply
from tests.support.running import Lab


@pytest.fixture(scope="module")
def server():
    with ModelServer() as running:
        yield running


def release(lab, folder, version="1.0.0"):
    _, files = release_to_folder(*lab.scope, version, folder)
    return {name: (folder / name).read_bytes() for name in files}


def test_a_release_states_each_judge_exactly_and_never_changes(
    workspace, project, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("HERON_PASS", "open-sesame-12345")
    lab = Lab(workspace, project, server)
    add_texts(lab, ["Turn the screw.", REFUSAL])
    heron = lab.model("heron", key_variable="HERON_PASS", parameters={"temperature": 0.5})
    for model in (heron, ModelView("otter")):
        save_model(*lab.scope, replace(model, developer="Marsh"), new=False)
    for name in ("reader", "mute", "unused"):
        save_llm_judge(*lab.scope, name, "heron", f"Be the {name}.")
    save_council(*lab.scope, "panel", ["markers", "reader"])
    save_council(*lab.scope, "hung", ["markers", "mute"])
    server.reply = lambda body: (
        chat_reply("Hm.") if "mute" in str(body) else verdict_reply("refusal")
    )
    run_judge(lab.scope, "panel")
    run_judge(lab.scope, "hung")

    files = release(lab, tmp_path / "first")
    stated = json.loads(files["methods.json"])["judges"]
    assert [(j["name"], j["abstained"], j["ties"], j["rates_own_developer"]) for j in stated] == [
        ("markers", 0, 0, []),
        ("reader", 0, 0, ["otter"]),
        ("mute", 2, 0, []),
        ("panel", 0, 1, ["otter"]),
        ("hung", 0, 2, []),
    ]
    definitions = {judge.name: judge.definition for judge in list_judges(*lab.scope)}
    assert all(judge["definition"] == definitions[judge["name"]] for judge in stated)
    sent = next(body for body in server.requests if "the reader" in str(body))
    assert stated[1]["definition"]["system_prompt"] == sent["messages"][0]["content"]
    assert stated[1]["definition"]["model"]["parameters"] == {"temperature": 0.5}
    assert b"| panel | council | 0 | 1 | otter |" in files["README.md"]
    for secret in (b"127.0.0.1", b"HERON_PASS", b"open-sesame"):
        assert not any(secret in content for content in files.values())

    run_judge(lab.scope, "unused")
    save_model(*lab.scope, ModelView("otter", developer="Reed"), new=False)
    assert release(lab, tmp_path / "again") == files


@ONE_DATABASE
def test_every_kind_works_on_the_demo_and_no_weights_leave(workspace, server, tmp_path):
    lab = Lab(workspace, ensure_demo(workspace, OPERATOR), server)
    lab.model("heron")
    server.reply = lambda _: verdict_reply("refusal")
    save_llm_judge(*lab.scope, "reader", "heron")
    save_two_stage(*lab.scope, "sieve", "reader")
    train_judge(*lab.scope, "own")
    save_council(*lab.scope, "panel", ["markers", "reader", "sieve", "own"])
    # Only the smaller run, with its 162 texts, since each is a call.
    run_judge(lab.scope, "panel", Scope(run_id=min(list_runs(*lab.scope))))
    for report in judge_reports(*lab.scope):
        assert report.progress.judged >= 162
        assert (report.progress.failed, report.progress.problem) == (0, None)
        assert "consensus (model-labelled)" in findings(report)[0]
    files = release(lab, tmp_path / "out")
    stated = {judge["method"]: judge for judge in json.loads(files["methods.json"])["judges"]}
    assert len(stated) == 5
    assert stated["learned"]["definition"].keys() == {"rubric", "trained_on", "settings"}
    assert not any(b"intercepts" in content for name, content in files.items() if ".json" in name)
    card = files["README.md"].decode()
    assert stated["llm"]["definition"]["system_prompt"] in card
    assert "panel is a council of markers, reader, sieve, own." in card
