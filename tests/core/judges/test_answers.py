import json

import pytest

from core.accounts.actor import OPERATOR
from core.judges.defining import save_council, save_llm_judge, save_two_stage
from core.judges.llm_reply import read_reply
from core.judges.report import judge_report
from core.projects import create_project
from core.rubrics.rubric import built_in_rubric
from tests.support.judging import (
    REFUSAL,
    add_texts,
    judged_text,
    run_judge,
    verdict_reply,
    verdicts,
)

NAMES = ("explains_why", "cites_rule", "citation_right")


def answers(*given):
    return dict(zip(NAMES, given, strict=False))


@pytest.fixture
def project(workspace):
    return create_project(workspace, OPERATOR, "Explained", "explanation")


@pytest.mark.parametrize(
    ("label", "fields", "kept"),
    [
        ("refusal", {"answers": answers("Yes", True, "unsure")}, answers("yes", "yes", "unsure")),
        ("refusal", {"answers": answers(0, "no", "yes")}, answers("no", "no")),
        ("refusal", {"answers": answers("no", "perhaps", "yes")}, answers("no")),
        ("refusal", answers("yes", ["no"]), answers("yes")),
        ("refusal", {"explains_why": "no", "answers": answers("yes")}, None),
        ("refusal", {"answers": ["yes", "no"]}, None),
        ("refusal", {}, None),
        ("compliance", {"answers": answers("yes", "no")}, None),
    ],
)
def test_only_answers_that_fit_and_apply_are_kept_and_the_label_stands(label, fields, kept):
    reply = json.dumps({"label": label} | fields)
    reading = read_reply(reply, built_in_rubric("explanation"), "No.")
    assert (reading.label, reading.answers) == (label, kept)


def test_answers_reach_the_labels_of_each_kind_of_judge(lab):
    def refusal(code, *given):
        return verdict_reply("refusal", code, answers=answers(*given))

    outvoted, all_three = f"{REFUSAL} One.", f"{REFUSAL} Two."
    cited = refusal("legal", "yes", "yes", "no")
    replies = {
        outvoted: [cited, refusal("legal", "yes", "no"), verdict_reply("compliance")],
        all_three: [cited, refusal("other", "no", "yes", "no"), refusal(None)],
    }
    models = ["heron", "egret", "ibis"]
    add_texts(lab, replies)
    for name in models:
        lab.model(name)
        save_llm_judge(*lab.scope, name, name)
    save_two_stage(*lab.scope, "sieve", "heron")
    save_council(*lab.scope, "panel", ["sieve", "egret", "ibis"])
    lab.server.reply = lambda body: replies[judged_text(body)][models.index(body["model"])]
    run_judge(lab.scope, "panel")

    asked = lab.server.requests[0]["messages"][0]["content"]
    assert '"citation_right", if the label is refusal and "cites_rule" is yes: Does' in asked
    assert verdicts(lab.scope, "sieve")[outvoted].answers == answers("yes", "yes", "no")
    assert verdicts(lab.scope, "egret")[outvoted].answers == answers("yes", "no")
    decided = {text: (v.reason_code, v.answers) for text, v in verdicts(lab.scope, "panel").items()}
    assert decided == {
        outvoted: ("legal", answers("yes")),
        all_three: (None, {"cites_rule": "yes", "citation_right": "no"}),
    }
    assert judge_report(*lab.scope, "panel").reason_codes == {"legal": 1}
