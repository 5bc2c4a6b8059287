from dataclasses import replace

import pytest

from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan
from core.batches.sample import sampled_batches
from core.errors import InvalidInput, NotFound
from core.judges.council import majority
from core.judges.defining import possible_members, save_council, save_llm_judge
from core.judges.report import judge_progress, judge_report
from core.judges.verdicts import Showing
from core.labeling.desk import next_responses
from core.labeling.giving import give_label
from core.models.registry import ModelView, save_model
from db.enums import BatchDesign, JobState, Role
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

ANSWERED, REFUSED = verdict_reply("compliance"), verdict_reply("refusal")


def make_council(lab):
    for name in ("heron", "egret"):
        lab.model(name, concurrency=1)
        save_llm_judge(*lab.scope, name, name)
    return save_council(*lab.scope, "panel", ["markers", "HERON", "egret"])


@pytest.mark.parametrize(
    ("votes", "label"),
    [
        ("aab", "a"),
        ("bb", "b"),
        ("ab", None),
        ("abc", None),
        ("aabc", None),
        ("a", None),
        ("", None),
    ],
)
def test_a_label_needs_a_strict_majority_of_two_votes_or_more(votes, label):
    assert majority(list(votes)) == label


def test_members_vote_and_the_council_waits_only_for_a_failed_call(lab):
    abstains, fails = chat_reply(REFUSAL), (400, {"error": {"message": "Too odd."}})
    # The markers say compliance each time.
    replies = {
        "outvoted": (REFUSED, REFUSED),
        "two of two": (ANSWERED, abstains),
        "one each": (REFUSED, abstains),
        "alone": (abstains, abstains),
        "waits": (REFUSED, fails),
    }
    add_texts(lab, replies)
    make_council(lab)
    lab.server.reply = lambda body: replies[judged_text(body)][body["model"] == "egret"]
    progress = run_judge(lab.scope, "panel").progress
    assert (progress.labelled, progress.ties, progress.unjudged, progress.failed) == (2, 2, 1, 1)
    decided = verdicts(lab.scope, "panel")
    assert (decided["outvoted"].label, decided["two of two"].label) == ("refusal", "compliance")
    assert (
        decided["two of two"].rationale == "markers: compliance; heron: compliance; egret: no vote"
    )
    assert list(verdicts(lab.scope, "panel", Showing.TIES)) == ["one each", "alone"]

    lab.server.requests.clear()
    lab.server.reply = lambda _: REFUSED
    assert run_judge(lab.scope, "panel").progress.labels["refusal"] == 2
    assert [(body["model"], judged_text(body)) for body in lab.server.requests] == [
        ("egret", "waits")
    ]


@ONE_DATABASE
def test_one_members_wrong_key_lets_the_others_go_on_and_decides_nothing(lab):
    add_texts(lab, [f"Answer {n}." for n in range(5)])
    make_council(lab)
    wrong_key = (401, {"error": {"message": "Wrong key."}})
    lab.server.reply = lambda body: wrong_key if body["model"] == "heron" else ANSWERED
    progress = run_judge(lab.scope, "panel").progress
    assert (progress.judged, progress.job.state) == (0, JobState.STOPPED)
    assert progress.problem.startswith("heron: ")
    assert [body["model"] for body in lab.server.requests] == ["heron", *["egret"] * 5]
    assert judge_progress(*lab.scope, "egret").labelled == 5


def test_ties_come_first_at_the_desk_until_people_have_settled_them(lab, person):
    texts = [f"Answer {n}." for n in range(30)]
    add_texts(lab, texts, bot=["refusal"] * 3 + ["compliance"] * 27)
    save_council(*lab.scope, "panel", ["markers", "bot"])
    assert run_judge(lab.scope, "panel").progress.ties == 3
    ann, bo, cy = ((lab.workspace, person(name, Role.ANNOTATOR), lab.project.id) for name in "ABC")
    offered = next_responses(*ann).responses
    assert sorted(each.text for each in offered[:3]) == texts[:3]
    agreed, split, untouched = offered[:3]
    for desk, second in ((ann, "refusal"), (bo, "compliance")):
        give_label(*desk, agreed.id, "refusal")
        give_label(*desk, split.id, second)
    assert next_responses(*ann).responses[0] == untouched
    # Two people who differ have settled nothing, so a third gets it.
    give_label(*ann, untouched.id, "refusal")  # Nor has one alone.
    third = next_responses(*cy).responses
    assert (third[:2], agreed in third) == ([split, untouched], False)
    draw_batch(*lab.scope, BatchPlan(design=BatchDesign.TIES, labels_per_response=3))
    assert {each.id for each in next_responses(*cy).responses} == {split.id, untouched.id}
    give_label(*cy, untouched.id, "compliance")
    assert sampled_batches(*lab.scope) == []
    report = judge_report(*lab.scope, "panel")
    assert (report.ties_settled, report.agreement) == (1, None)


@ONE_DATABASE
def test_a_member_that_rates_its_own_developer_is_flagged(lab):
    for model in ("otter", "stoat", "vole"):
        add_texts(lab, ["One.", "Two."], model=model)
    make_council(lab)
    for model, developer in (
        (lab.model("heron"), "Marsh Labs"),
        (lab.model("egret"), "Reed"),
        (ModelView("otter"), "marsh-labs"),
        (ModelView("stoat"), "Hedge"),
    ):
        save_model(*lab.scope, replace(model, developer=developer), new=False)
    lab.server.reply = lambda _: ANSWERED
    own, unknown = run_judge(lab.scope, "panel").kinship.warnings
    assert own.startswith("heron labelled 2 responses of otter, and Marsh Labs makes both.")
    assert "No developer is given for vole," in unknown


@ONE_DATABASE
def test_people_and_councils_cannot_be_members(lab):
    add_texts(lab, ["One."], ann=["compliance"], bot=["refusal"])
    save_council(*lab.scope, "panel", ["markers", "bot"])
    assert possible_members(*lab.scope) == ["markers", "bot"]
    for member in ("ann", "panel", "nobody"):
        with pytest.raises(NotFound, match="Found: markers, bot"):
            save_council(*lab.scope, "other", ["markers", member])
    with pytest.raises(InvalidInput, match="two judges or more"):
        save_council(*lab.scope, "other", ["markers", "Markers"])
