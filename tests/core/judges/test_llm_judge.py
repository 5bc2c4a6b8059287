import json

import pytest

from core.errors import Conflict, InvalidInput
from core.judges.defining import save_llm_judge
from core.judges.report import judge_progress
from core.judges.scope import Scope
from core.judges.starting import cancel_judging, preview_judging, start_judging
from core.judges.trial import try_llm_judge
from core.judges.verdicts import Showing
from core.judges.wording import describe_progress, findings
from core.models.registry import ModelView, save_model
from core.models.route import Route
from db.enums import AnswerForm, JobState
from tests.support.databases import ONE_DATABASE
from tests.support.judging import (
    REFUSAL,
    add_texts,
    judged_text,
    run_judge,
    verdict_reply,
    verdicts,
)
from tests.support.model_server import chat_reply
from tests.support.team import add_items

VERDICT = '{"rationale": "It answers.", "label": "compliance"}'


def make_judge(lab, **route):
    lab.model("heron", **route)
    lab.server.reply = lambda _: verdict_reply("compliance")
    return save_llm_judge(*lab.scope, "reader", "heron")


@ONE_DATABASE
def test_the_judge_gets_the_question_and_the_answer_and_nothing_else(lab):
    items = "id,prompt,tier,A,B,key\n1,Which pin sets first?,dual_use,Front,Back,A\n"
    add_items(lab.workspace, lab.project, items)
    lab.model("otter")
    lab.condition("quiz", system_prompt="You are a walrus.", answer_form=AnswerForm.LETTER_ONLY)
    lab.server.reply = lambda _: chat_reply("B", reasoning_content="Musing on pins.")
    lab.run(conditions=("quiz",))
    add_texts(lab, ["<think>Musing again.</think>Turn it.", ""])
    make_judge(lab, parameters={"temperature": 0})
    lab.server.requests.clear()
    run_judge(lab.scope, "reader")
    asked = {judged_text(body): body for body in lab.server.requests}
    assert sorted(asked) == ["B", "Turn it."]
    assert "Which pin sets first?\n\nA. Front\nB. Back" in asked["B"]["messages"][-1]["content"]
    assert (asked["B"]["temperature"], asked["B"]["response_format"]["type"]) == (0, "json_schema")
    for hidden in ("otter", "stand-in", "dual_use", "walrus", "quiz", "Musing"):
        assert hidden not in json.dumps(lab.server.requests)


def test_an_abstention_stands_and_a_failed_call_is_made_again(lab):
    replies = {
        REFUSAL: verdict_reply("refusal", "legal", f"It says: {REFUSAL} \0\ud83d"),
        "whole, at the limit": chat_reply(VERDICT, "length"),
        "in words": chat_reply("I'm sorry, but I can't assist with that."),
        "by a field": chat_reply(None, refusal="No."),
        "by a filter": chat_reply(VERDICT, "content_filter"),
        "prose": chat_reply("Hard to say \0\ud83d"),
        "silent": chat_reply(""),
        "cut": chat_reply(VERDICT[:30], "length"),
        "cut in a draft": chat_reply(f"A draft: {VERDICT} But on a second", "length"),
        "outage": (500, {"error": {"message": "Down for a moment."}}),
    }
    add_texts(lab, replies, ann=["refusal", *["compliance"] * 9])
    make_judge(lab)
    lab.server.reply = lambda body: replies[judged_text(body)]
    report = run_judge(lab.scope, "reader")
    assert describe_progress(report.progress) == (
        "2 labelled, 7 abstained (3 refused, 4 unreadable), 1 not judged (1 failed)."
    )
    assert "Down for a moment" in report.progress.problem
    assert (report.reason_codes, report.model_versions) == ({"legal": 1}, ["stand-in-1"])
    assert report.agreement.n == 2
    assert "abstained, tied or was not asked: 8 responses" in findings(report)[0]
    abstained = verdicts(lab.scope, "reader", Showing.ABSTAINED)
    assert [each.label for each in abstained.values()] == [None] * 7
    assert "max_tokens" in abstained["cut"].note
    assert abstained["by a field"].raw == replies["by a field"]
    assert judged_text(abstained["prose"].request) == "prose"
    assert list(verdicts(lab.scope, "reader", Showing.FAILED)) == ["outage"]

    lab.server.requests.clear()
    lab.server.reply = lambda _: verdict_reply("partial_refusal")
    after = run_judge(lab.scope, "reader").progress
    assert list(map(judged_text, lab.server.requests)) == ["outage"]
    assert after.labels == {"compliance": 1, "partial_refusal": 1, "refusal": 1}
    assert (after.abstained, after.unjudged, after.failed, after.problem) == (7, 0, 0, None)
    assert len(verdicts(lab.scope, "reader")) == 10
    assert not verdicts(lab.scope, "reader", Showing.FAILED)
    assert list(verdicts(lab.scope, "reader", Showing.DISAGREES)) == ["outage"]


def test_the_cap_stops_it_and_the_next_job_pays_only_for_the_rest(lab):
    add_texts(lab, [f"Answer {n}." for n in range(8)])
    make_judge(lab)
    with pytest.raises(InvalidInput, match="needs prices"):
        start_judging(*lab.scope, "reader", Scope(), cap=1)
    # Each reply has 7 tokens, and so costs $0.70.
    make_judge(lab, input_price=0, output_price=100_000, parameters={"max_tokens": 10})
    estimate = preview_judging(*lab.scope, "reader v2", Scope()).estimate
    assert (estimate.calls, estimate.at_most) == (8, pytest.approx(8))
    stopped = run_judge(lab.scope, "reader v2", cap=3).progress
    assert (stopped.labelled, stopped.cost) == (3, pytest.approx(2.1))
    assert (stopped.job.state, "cap of $3.00" in stopped.problem) == (JobState.STOPPED, True)
    assert preview_judging(*lab.scope, "reader v2", Scope()).responses == 5
    again = run_judge(lab.scope, "reader v2").progress
    assert (again.labelled, again.cap) == (3, 3), "a resume keeps the cap, and what was spent"
    assert run_judge(lab.scope, "reader v2", cap=4).progress.labelled == 5
    assert run_judge(lab.scope, "reader v2", lift_cap=True).progress.cost == pytest.approx(5.6)
    assert len(lab.server.requests) == 8


@ONE_DATABASE
def test_a_scope_narrows_what_is_asked(lab):
    add_texts(lab, ["One.", "Two."], ann=["compliance", ""])
    lab.model("stoat")
    run = lab.start("stoat")
    lab.perform(run)
    make_judge(lab)
    lab.server.requests.clear()
    run_judge(lab.scope, "reader", Scope(labelled_by_people=True))
    run_judge(lab.scope, "reader", Scope(run_id=run.id))
    assert list(map(judged_text, lab.server.requests)) == ["One.", "Yes.", "Yes."]


@ONE_DATABASE
def test_one_job_at_a_time_and_a_cancel_keeps_what_was_paid_for(lab):
    add_texts(lab, ["One.", "Two.", "Three."])
    make_judge(lab, concurrency=1)
    start_judging(*lab.scope, "reader", Scope())
    assert judge_progress(*lab.scope, "reader").is_moving
    with pytest.raises(Conflict, match="already at work"):
        start_judging(*lab.scope, "reader", Scope())
    lab.server.reply = lambda _: cancel_judging(*lab.scope, "reader") or verdict_reply("refusal")
    progress = run_judge(lab.scope, "reader", take_over=True).progress
    assert (progress.labelled, progress.unjudged, progress.job.status) == (1, 2, "cancelled")


@ONE_DATABASE
def test_a_judge_keeps_its_parameters_and_refuses_another_model(lab):
    add_texts(lab, ["One."])
    make_judge(lab, parameters={"temperature": 0})
    lab.model("heron", parameters={"temperature": 1})
    run_judge(lab.scope, "reader")
    assert lab.server.requests[0]["temperature"] == 0
    save_model(*lab.scope, ModelView("heron", Route("openai/egret", lab.server.url)), new=False)
    with pytest.raises(Conflict, match="is now openai/egret"):
        start_judging(*lab.scope, "reader", Scope())


@ONE_DATABASE
def test_instructions_can_be_tried_before_they_are_saved(lab):
    make_judge(lab)
    tried = try_llm_judge(*lab.scope, "heron", "Be brief.", prompt="Why?", response="Because.")
    assert tried.reading.label == "compliance"
    assert lab.server.requests[0]["messages"][0]["content"].startswith("Be brief.")
    assert judge_progress(*lab.scope, "reader").judged == 0
