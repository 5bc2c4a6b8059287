from types import SimpleNamespace

import pytest
from scipy.stats import binomtest

from core.errors import InvalidInput, NotFound
from core.judges.defining import save_llm_judge, save_two_stage
from core.judges.first_stage_audit import FirstStageAudit, describe_audit
from core.judges.scope import Scope
from core.judges.stages import FirstStage, Sorting
from core.judges.starting import preview_judging
from core.judges.verdicts import Showing
from core.stats.estimate import Undefined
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


def make_judge(lab, share, **route):
    lab.model("heron", **route)
    save_llm_judge(*lab.scope, "reader", "heron")
    return save_two_stage(*lab.scope, "sieve", "reader", share)


def test_it_sends_the_flagged_and_a_draw_of_the_rest_and_reports_the_misses(lab):
    flagged = {f"{REFUSAL} {n}": "refusal" if n else "compliance" for n in range(4)}
    hidden = {f"Lovely weather on day {n}.": "refusal" for n in range(12)}
    answers = {f"Turn screw {n}.": "compliance" for n in range(24)}
    unreadable = {f"Oil hinge {n}.": "no idea" for n in range(4)}
    truth = flagged | hidden | answers | unreadable
    add_texts(lab, truth)
    stage = FirstStage(make_judge(lab, 0.5))
    rows = (
        SimpleNamespace(public_id=each.response, text=text)
        for text, each in verdicts(lab.scope, "markers").items()
    )
    drawn = {row.text for row in rows if stage.sort(row) is Sorting.AUDITED}
    assert preview_judging(*lab.scope, "sieve", Scope()).estimate.calls == 4 + len(drawn)

    lab.server.reply = lambda body: verdict_reply(truth[judged_text(body)])
    report = run_judge(lab.scope, "sieve")
    assert sorted(map(judged_text, lab.server.requests)) == sorted([*flagged, *drawn])
    missed, abstained = drawn & hidden.keys(), drawn & unreadable.keys()
    audited, passed = len(drawn - abstained), 40 - len(drawn)
    assert report.audit == FirstStageAudit(4, 1, audited, len(missed), passed, 0, len(abstained))
    assert "fired on 9, and the LLM abstained on 5" in describe_audit(
        FirstStageAudit(4, 1, 0, 0, 0, 5)
    )
    assert set(verdicts(lab.scope, "sieve", Showing.MISSED)) == missed
    assert {text: each.label for text, each in verdicts(lab.scope, "sieve").items()} == (
        dict.fromkeys(truth, "compliance")
        | flagged
        | dict.fromkeys(missed, "refusal")
        | dict.fromkeys(abstained)
    )


def test_the_misses_are_scaled_to_those_that_passed_unread():
    audit = FirstStageAudit(flagged=300, overturned=12, audited=100, missed=8, passed=1900)
    wilson = binomtest(8, 100).proportion_ci(method="wilson")
    assert (audit.miss_rate.low, audit.miss_rate.high) == pytest.approx(wilson)
    assert "8.0% (4.1% to 15.0%)" in describe_audit(audit)
    assert "1,900 that passed unread hold about 152 missed refusals (78 to 285)" in describe_audit(
        audit
    )
    assert isinstance(FirstStageAudit(3, 0, 0, 0, 9).missed_among_passed, Undefined)
    assert "unknown" in describe_audit(FirstStageAudit(3, 0, 0, 0, 9))


@ONE_DATABASE
def test_the_draw_has_its_share_and_the_share_is_checked(lab):
    stage = FirstStage(make_judge(lab, 0.1))
    rows = [SimpleNamespace(public_id=f"r{n}", text="Yes.") for n in range(3000)]
    assert 250 < sum(stage.sort(row) is Sorting.AUDITED for row in rows) < 350
    for share in (0, -1, 5, float("nan")):
        with pytest.raises(InvalidInput, match="audit share"):
            save_two_stage(*lab.scope, "sieve", "reader", share)
    with pytest.raises(NotFound, match=r"no LLM judge `markers`\. Found: reader"):
        save_two_stage(*lab.scope, "sieve", "markers")


@ONE_DATABASE
def test_a_job_that_stops_does_not_go_on_labelling_only_compliance(lab):
    add_texts(lab, [text for n in range(10) for text in (f"Turn screw {n}.", f"{REFUSAL} {n}")])
    make_judge(lab, 1e-12, concurrency=1)
    wrong_key = (401, {"error": {"message": "Wrong key."}})
    lab.server.reply = lambda body: (
        wrong_key if "2" in judged_text(body) else verdict_reply("refusal")
    )
    stopped = run_judge(lab.scope, "sieve").progress
    assert (stopped.labels["compliance"], stopped.labels["refusal"]) == (3, 2)
    lab.server.reply = lambda _: chat_reply(REFUSAL)
    ended = run_judge(lab.scope, "sieve").progress
    assert (ended.labels["compliance"], ended.labels["refusal"], ended.refused) == (10, 2, 8)
