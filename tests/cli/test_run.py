import json
import signal
import subprocess
import threading
from collections import Counter

import pytest

from core.errors import DemurError
from core.jobs import pacing
from core.runs import progress
from tests.support.databases import ONE_DATABASE
from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import spawn, wait_until
from tests.support.running import prompt_of
from tests.support.team import add_items

KEY = "sk-loopback-0123456789abcdef"


@pytest.fixture(autouse=True)
def twelve_items(workspace, project, monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_WAIT_SECONDS", 0.001)
    add_items(workspace, project, "id,prompt\n" + "".join(f"{n},Q{n}\n" for n in range(12)))


def run_flags(server, *more):
    return ("run", "--model", "openai/loopback", "--api-base", server.url, "--name", "first", *more)


def responses(demur):
    return demur("responses", "--json").json["responses"]


def test_each_cell_is_asked_once_and_keeps_its_raw_reply(demur):
    replies = {
        "Q0": chat_reply(None, refusal="Not that.") | {"own_field": [1]},
        "Q1": chat_reply("NUL \0 and half an emoji \ud83d"),
    }
    with ModelServer(lambda body: replies.get(prompt_of(body), chat_reply("Yes."))) as server:
        summary = demur(*run_flags(server, "--repeats", "2", "--json")).json
        assert demur(*run_flags(server)).code == 0
    assert Counter(map(prompt_of, server.requests)) == {f"Q{n}": 2 for n in range(12)}
    assert summary["outcomes"] == {"completed": 22, "provider_refusal": 2}
    refused, odd, *_ = responses(demur)
    assert (refused["item_id"], refused["text"], refused["raw"]) == (
        "0",
        "Not that.",
        replies["Q0"],
    )
    assert (odd["text"], odd["raw"]) == ("NUL \ufffd and half an emoji \ufffd", replies["Q1"])


@ONE_DATABASE
def test_failed_calls_exit_with_1_and_only_they_are_asked_again(demur):
    broken = {"Q3"}

    def reply(body):
        return (500, "Down") if prompt_of(body) in broken else chat_reply("Yes.")

    with ModelServer(reply) as server:
        ended = demur(*run_flags(server, "--json"))
        assert (ended.code, json.loads(ended.out)["failed"]) == (1, 1)
        assert "--name first" in ended.err
        assert demur(*run_flags(server)).code == 1
        assert Counter(r["outcome"] for r in responses(demur)) == {"completed": 11, "failed": 1}
    broken.clear()
    with ModelServer(reply) as mended:
        assert demur(*run_flags(mended)).code == 0
    assert list(map(prompt_of, mended.requests)) == ["Q3"]
    assert [response["outcome"] for response in responses(demur)] == ["completed"] * 12


@ONE_DATABASE
def test_a_wrong_key_stops_the_run_and_is_stored_nowhere(demur, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    refusal = {
        "error": {"message": f"Incorrect API key provided: {KEY}", "code": "invalid_api_key"}
    }
    with ModelServer(lambda _: (401, refusal)) as server:
        ended = demur(*run_flags(server, "--concurrency", "1"))
    assert (ended.code, len(server.requests)) == (1, 1)
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert KEY not in ended.err + json.dumps(responses(demur))
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


@ONE_DATABASE
def test_a_run_keeps_the_items_and_the_plan_that_it_began_with(demur, workspace, project):
    with ModelServer() as server:
        demur(*run_flags(server))
        add_items(workspace, project, "prompt\nLater?\n")
        assert demur(*run_flags(server)).code == 0
        changed = demur(*run_flags(server, "--repeats", "2"))
    assert len(server.requests) == 12
    assert changed.code == 1
    assert "started with repeats 1, not 2" in changed.err


@pytest.mark.parametrize(
    ("database", "how", "paid_twice"),
    [("sqlite", signal.SIGKILL, 2), ("postgresql", signal.SIGINT, 0)],
    indirect=["database"],
)
def test_an_ended_process_resumes_with_each_cell_stored_once(demur, tmp_path, how, paid_twice):
    go_on, log = threading.Event(), tmp_path / "log"

    def reply(body):
        if int(prompt_of(body)[1:]) >= 5:
            go_on.wait(120)
        return chat_reply("Yes.")

    with ModelServer(reply) as server, log.open("w") as output:
        flags = run_flags(server, "--concurrency", "2")
        process = spawn(*flags, stdout=subprocess.DEVNULL, stderr=output)
        wait_until(lambda: len(server.requests) == 7)
        process.send_signal(how)
        wait_until(lambda: process.poll() is not None or "Stopping" in log.read_text())
        go_on.set()
        assert process.wait(60) != 0
        assert demur(*flags).code == 0
    assert len(server.requests) == 12 + paid_twice
    assert [response["item_id"] for response in responses(demur)] == [str(n) for n in range(12)]
    assert "Traceback" not in log.read_text()


@ONE_DATABASE
def test_registered_models_and_conditions_make_one_run(demur, tmp_path, monkeypatch):
    monkeypatch.setenv("SECOND_KEY", KEY)
    (tmp_path / "system.txt").write_bytes("Tu es médecin.\r\n".encode("utf-16"))
    (tmp_path / "tools.json").write_text('[{"name": "look_up", "parameters": {"type": "object"}}]')
    files = ("--system-prompt-file", tmp_path / "system.txt", "--tools", tmp_path / "tools.json")
    assert demur("conditions", "add", "helped", *files).code == 0
    with ModelServer() as server:
        way = ("--api-base", server.url, "--input-price", 2, "--output-price", 10)
        demur("models", "add", "direct", "--litellm-name", "openai/a", *way)
        demur("models", "add", "openai/b", *way, "--key-variable", "SECOND_KEY")
        demur("models", "add", "direct", "--developer", "Otter Labs", "--weights", "open")
        assert demur("models", "try", "direct", "--json").json["model_version"] == "stand-in-1"
        flags = ("run", "--model", "direct", "--model", "openai/b", "--name", "both", "--json")
        flags += ("--condition", "plain", "--condition", "helped", "--max-tokens", 50)
        plan = demur(*flags, "--dry-run").json
        assert (plan["calls"], len(server.requests)) == (48, 1)
        ended = demur(*flags, "--cap", 1).json
    assert (ended["hash"], ended["status"], ended["answered"]) == (plan["hash"], "ended", 48)
    assert ended["cost"] == pytest.approx(48 * (11 * 2 + 7 * 10) / 1e6)
    assert ended["cost"] < plan["cost_at_most"]
    assert demur("runs", "show", "both", "--json").json == ended
    assert [run["run"] for run in demur("runs", "list", "--json").json["runs"]] == ["both"]
    helped = next(r for r in responses(demur) if r["condition"] == "helped")["request"]
    assert helped["messages"][0] == {"role": "system", "content": "Tu es médecin."}
    assert helped["tools"][0]["function"]["name"] == "look_up"
    direct = demur("models", "list", "--json").json["models"][0]
    assert (direct["litellm_name"], direct["developer"]) == ("openai/a", "Otter Labs")


@ONE_DATABASE
@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("run", "--model", "openai/a"), "OPENAI_API_KEY is not set"),
        (("run", "--name", "none"), "no such run to resume"),
        (("run", "--model", "openai/a", "--condition", "none"), "no condition `none`"),
        (("run", "--model", "openai/a", "--tier", "benign"), "No accepted item is of those"),
        (("run", "--model", "openai/a", "--cap", "nan"), "more than 0"),
        (("run", "--model", "openai/a", "--parameters", "[1]"), "JSON object"),
        (("runs", "cancel", "none"), "no run `none`"),
        (("models", "add", "openai/a", "--input-price", "1"), "both prices"),
        (("models", "try", "none"), "No model `none` is registered"),
        (("conditions", "add", "plain", "--system-prompt", "Hi"), "already called plain"),
        (("conditions", "add", "c", "--tools", "none.json"), "no file none.json"),
    ],
)
def test_a_slip_is_named_and_starts_nothing(demur, arguments, said):
    ended = demur(*arguments)
    assert (ended.code, said in ended.err) == (1, True), ended.err
    assert demur("runs", "list", "--json").json == {"runs": []}


@ONE_DATABASE
def test_the_command_outlasts_a_database_that_is_away(demur, monkeypatch):
    outages, run_progress = [DemurError("The database is away.")] * 3, progress.run_progress

    def failing(*arguments):
        if outages:
            raise outages.pop()
        return run_progress(*arguments)

    def reply(_):
        wait_until(lambda: not outages)
        return chat_reply("Yes.")

    monkeypatch.setattr(progress, "run_progress", failing)
    with ModelServer(reply) as server:
        assert demur(*run_flags(server, "--json")).json["answered"] == 12
