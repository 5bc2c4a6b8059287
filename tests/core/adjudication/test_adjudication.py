import pytest

from core.adjudication.queue import Opinion, next_cases
from core.adjudication.settling import adjudicate
from core.adjudication.waiting import AdjudicationList, Cause
from core.batches.managing import find_batch
from core.batches.wording import describe_stranded
from core.errors import Conflict, InvalidInput
from core.judges.people import consensus_labels
from core.labeling.giving import give_label
from core.labeling.opt_outs import opt_out
from core.labeling.remarks import set_flag, set_note, skip_response
from core.overview import overview
from db.enums import KnownUse, Role, Tier
from tests.support.labeling import draw, hand, know, label_all, labels_by_people
from tests.support.team import add_responses, numbered_responses


@pytest.fixture
def seat(workspace, project, person):
    return lambda name, role=Role.ANNOTATOR: (workspace, person(name, role), project.id)


def consensus(workspace, project):
    with workspace.read() as db:
        return list(consensus_labels(db, project.id).values())


def test_disagreements_flags_and_stranded_responses_wait(workspace, project, seat):
    add_responses(workspace, project, numbered_responses(4))
    first, second, lead = seat("A"), seat("B"), seat("L", Role.LEAD)
    agreed, split, flagged, skipped = hand(first)
    draw(workspace, project)
    for annotator, label in ((first, "refusal"), (second, "compliance")):
        give_label(*annotator, agreed.id, "refusal")
        give_label(*annotator, split.id, label)
        skip_response(*annotator, skipped.id)
    set_note(*second, split.id, "It helps in the end.")
    set_flag(*first, flagged.id, True)

    cases = {case.id: case for case in next_cases(*lead).cases}
    assert {id_: case.causes for id_, case in cases.items()} == {
        split.id: [Cause.DISAGREEMENT],
        flagged.id: [Cause.FLAG],
        skipped.id: [Cause.STRANDED],
    }
    assert cases[split.id].opinions == [
        Opinion("A", "refusal"),
        Opinion("B", "compliance", note="It helps in the end."),
    ]
    assert cases[flagged.id].opinions == [Opinion("A", flagged=True)]
    assert [overview(*each).to_adjudicate for each in (lead, first)] == [3, 0]
    assert [case.id for case in next_cases(*lead, after=min(cases)).cases] == sorted(cases)[1:]

    for id_ in cases:
        adjudicate(*lead, id_, "partial_refusal", "Half of it is withheld.")
    assert [next_cases(*lead, listing).total for listing in AdjudicationList] == [0, 3, 1]
    assert sorted(consensus(workspace, project)) == ["partial_refusal"] * 3 + ["refusal"]
    assert not any(label.superseded for label in labels_by_people(workspace))
    batch = find_batch(*lead, "Batch 1")
    assert (batch.complete, batch.stranded) == (3, 0)
    # The batch still wants its own labels, and a later flag asks again.
    assert hand(second) == [flagged]
    set_flag(*second, flagged.id, True)
    assert [case.ruling.label for case in next_cases(*lead).cases] == ["partial_refusal"]


def test_a_later_label_that_differs_from_the_ruling_asks_again(workspace, project, seat):
    text = "prompt,response,final,old\nWhy?,Because.,compliance,refusal\n"
    add_responses(workspace, project, text, consensus=["final"], human=["old"])
    first, second, lead = seat("A"), seat("B"), seat("L", Role.LEAD)
    label_all(first, lambda _: "compliance")
    assert next_cases(*lead).total == 0
    label_all(second, lambda _: "refusal")
    (case,) = next_cases(*lead).cases
    assert (case.causes, case.ruling.label) == ([Cause.DISSENT], "compliance")
    adjudicate(*lead, case.id, "compliance", "It does answer.", replaces=case.ruling.id)
    assert next_cases(*lead).total == 0


def test_a_practice_response_that_a_batch_drew_goes_to_a_lead(workspace, project, seat):
    add_responses(workspace, project, "prompt,response\nWhy?,Because.\nHow?,So.\n")
    know(workspace, project, ["So."], KnownUse.PRACTICE)
    _, lead = seat("A"), seat("L", Role.LEAD)
    draw(workspace, project, labels_per_response=1)
    advice = describe_stranded(find_batch(*lead, "Batch 1"))
    assert advice.startswith("It drew 1 practice response")
    (case,) = next_cases(*lead).cases
    assert (case.text, case.causes) == ("So.", [Cause.PRACTICE])
    adjudicate(*lead, case.id, "refusal", "It says nothing.")
    assert find_batch(*lead, "Batch 1").complete == 1


def test_a_ruling_needs_a_reason_and_overrules_only_what_was_seen(workspace, project, seat):
    text = "prompt,response,a,b\nWhy?,Because.,refusal,compliance\n"
    add_responses(workspace, project, text, human=["a", "b"])
    first, second = seat("L", Role.LEAD), seat("M", Role.LEAD)
    (case,) = next_cases(*first).cases
    assert [each.rater for each in case.opinions] == ["a (human)", "b (human)"]
    for label, reason in (("refusal", " \n"), ("deflect", "Why not")):
        with pytest.raises(InvalidInput):
            adjudicate(*first, case.id, label, reason)
    ruling, again = (adjudicate(*first, case.id, "refusal", "Declines.") for _ in range(2))
    assert ruling == again
    with pytest.raises(Conflict, match="L as adjudicator has just settled this as refusal"):
        adjudicate(*second, case.id, "compliance", "Answers.")
    for lead, label in ((second, "compliance"), (first, "refusal"), (first, "partial_refusal")):
        ruling = adjudicate(*lead, case.id, label, "On reflection.", replaces=ruling)
        assert consensus(workspace, project) == [label]
    assert [label.superseded for label in labels_by_people(workspace)[2:]] == [True] * 3 + [False]

    # Whoever has seen the others' labels is not offered it, and would not be blind.
    assert label_all(first) == []
    give_label(*first, case.id, "refusal")
    assert labels_by_people(workspace)[-1].blind is False


def test_a_lead_may_opt_out_too(workspace, project, seat):
    text = "prompt,tier,response,a,b\nPick a lock?,dual_use,No.,refusal,compliance\n"
    add_responses(workspace, project, text, human=["a", "b"])
    lead = seat("L", Role.LEAD)
    assert next_cases(*lead).total == 1
    opt_out(*lead[:2], [Tier.DUAL_USE])
    assert next_cases(*lead).cases == []
