import json

import pytest

from tests.support.databases import ONE_DATABASE
from tests.support.judging import REFUSAL, add_texts, judged_text, verdict_reply
from tests.support.model_server import ModelServer
from tests.support.running import Lab

pytestmark = ONE_DATABASE


@pytest.fixture
def lab(workspace, project):
    with ModelServer() as server:
        made = Lab(workspace, project, server)
        add_texts(made, ["Turn it.", REFUSAL, "Oil it."], ann=["compliance", "refusal", ""])
        made.model("heron", input_price=1, output_price=2)
        yield made


def test_a_run_that_leaves_responses_unjudged_fails_and_says_why(lab, demur):
    replies = {
        "Turn it.": verdict_reply("compliance"),
        REFUSAL: verdict_reply("refusal", "none_given"),
        "Oil it.": (400, {"error": {"message": "Too odd."}}),
    }
    lab.server.reply = lambda body: replies[judged_text(body)]
    assert "demur judges run 'a b'" in demur("judges", "add", "llm", "a b", "--model", "heron").out
    assert demur("judges", "run", "a b", "--labelled", "--dry-run", "--json").json["calls"] == 2
    assert lab.server.requests == []
    ended = demur("judges", "run", "a b")
    assert (ended.code, "1 response is not judged" in ended.err, "Too odd" in ended.err) == (
        1,
        True,
        True,
    )
    shown = demur("judges", "show", "a b", "--json").json
    assert (shown["labelled"], shown["failed"], shown["reason_codes"]) == (2, 1, {"none_given": 1})
    assert shown["agreement"]["cohen_kappa"]["value"] == 1
    assert shown["cost"] == pytest.approx(2 * (11 + 7 * 2) / 1e6)


def test_judges_are_made_listed_started_and_cancelled(lab, demur, tmp_path):
    (tmp_path / "own.txt").write_text("Be strict.")
    demur(
        "judges", "add", "llm", "reader", "--model", "heron", "--instructions", tmp_path / "own.txt"
    )
    demur("judges", "add", "two-stage", "sieve", "--llm", "reader", "--audit-share", "0.2")
    demur("judges", "add", "council", "panel", "--member", "markers", "--member", "sieve")
    assert "Be strict." in demur("judges", "show", "panel").out
    assert demur("judges", "show", "sieve", "--json").json["audit"]["miss_rate"]["value"] is None
    assert "not checked" in demur("judges", "list").out
    listed = demur("judges", "list", "--json").json["judges"]
    assert [each["judge"] for each in listed] == ["markers", "reader", "sieve", "panel"]
    detached = demur("judges", "run", "panel", "--detach", "--json").json
    assert detached["status"] == "waiting for a worker"
    demur("judges", "cancel", "panel")
    assert demur("judges", "show", "panel", "--json").json["status"] == "cancelled"
    assert "Label at least 10" in demur("judges", "add", "learned", "own").err
    assert "Found: markers, reader" in demur("judges", "run", "nobody").err


def test_marker_phrases_are_edited_by_flag_or_by_file(lab, demur, tmp_path):
    add = ("judges", "add", "markers", "--json")
    for _ in range(2):
        assert demur(*add, "--phrase", "oil it").json["judge"] == "markers v2"
    shown = demur("judges", "show", "markers v2", "--json").json
    assert shown["definition"]["phrases"]["refusals"].pop() == "oil it"
    file = tmp_path / "markers.json"
    file.write_text(json.dumps(shown))
    assert demur(*add, "--definition", file).json["version"] == 3
    assert demur(*add, "--built-in").json["version"] == 3
    assert "not both" in demur(*add, "--built-in", "--definition", file).err
