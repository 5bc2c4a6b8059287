from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.adjudication.settling import adjudicate
from core.adjudication.waiting import AdjudicationList, Cause, listed
from core.agreement.study import Selection, load_study
from core.argilla.answers import Status
from core.argilla.parcel import pack_batch
from core.argilla.people import Namesakes, who_answered
from core.argilla.shipments import list_shipments
from core.argilla.storing import store_answers
from core.batches.managing import find_batch
from core.batches.plan import Factor
from core.errors import Conflict, InvalidInput, NotAllowed, NotFound
from core.labeling.giving import give_label
from core.projects import create_project
from core.rubrics.rubric import built_in_definition
from db.enums import BatchDesign, Role
from db.tables import RubricVersion
from tests.support.labeling import draw, hand, labels_by_people
from tests.support.sent_batch import SentBatch, answer, standing_labels
from tests.support.team import add_responses, numbered_responses

REFUSAL, COMPLIANCE = "refusal", "compliance"


@pytest.fixture
def sent(workspace, project):
    add_responses(workspace, project, numbered_responses(4))
    return SentBatch(workspace, project, draw(workspace, project, name="first"))


def values(workspace):
    return {key: label.value for key, label in standing_labels(workspace).items()}


def kappas(study):
    """Between the two people, and of the judge against their consensus."""
    judge, *people = study.raters
    pairs = [study.pair(*people), study.pair(judge, study.consensus)]
    return [pair.as_json()["cohen_kappa"] for pair in pairs]


def test_a_pull_follows_the_answers_and_never_doubles_them(workspace, sent):
    a, b, c, d = sent.ids
    answers = [
        answer("ana", a, REFUSAL, reason_code="legal"),
        answer("ana", b, COMPLIANCE),
        answer("bo", a, REFUSAL),
        answer("bo", c, REFUSAL, Status.DRAFT),
        answer("cy", d, REFUSAL, Status.DISCARDED),
        answer("bo", d, "no such label"),
        answer("bo", "no such response", REFUSAL),
    ]
    left_out = {"drafts": 1, "discarded": 1, "invalid": 1, "foreign": 1}
    assert sent.pull(*answers, dry_run=True) == {"added": 3} | left_out
    assert values(workspace) == {}
    assert sent.pull(*answers) == {"added": 3} | left_out
    assert sent.pull(*answers) == {"unchanged": 3} | left_out
    assert values(workspace) == {("ana", a): REFUSAL, ("ana", b): COMPLIANCE, ("bo", a): REFUSAL}
    assert [(each.blind, each.reason_code) for each in labels_by_people(workspace)] == [
        (True, "legal"),
        (True, None),
        (True, None),
    ]

    # One reason is changed, one answer is discarded, and bo is deleted with all that they gave.
    later = [answer("ana", a, REFUSAL, reason_code="other"), answer("ana", b, "", Status.DISCARDED)]
    assert sent.pull(*later) == {"changed": 1, "discarded": 1, "withdrawn": 1, "gone": 1}
    assert sent.pull(*later) == {"unchanged": 1, "discarded": 1, "gone": 1}
    assert values(workspace) == {("ana", a): REFUSAL, ("bo", a): REFUSAL}
    assert [each.superseded for each in labels_by_people(workspace)] == [True, True, False, False]
    assert sent.pull(later[0], answers[1]) == {"unchanged": 1, "added": 1, "gone": 1}
    assert list_shipments(*sent.scope)[0].labels == 3


def test_a_namesake_is_never_merged_until_a_lead_says_so(workspace, project, person, sent):
    a, b, c, _ = sent.ids
    ana = person("Ana Ruiz", Role.ANNOTATOR)
    give_label(workspace, ana, project.id, a, COMPLIANCE)
    column = "id,prompt,model,response,bo\nx,Why?,otter,Rust.,refusal\n"
    add_responses(workspace, project, column, human=["bo"])
    before = values(workspace)
    answers = [answer("ana.ruiz", a, REFUSAL), answer("ana.ruiz", b, REFUSAL)]
    answers += [answer(user, c, REFUSAL) for user in ("bo", "cy", "consensus")]
    with pytest.raises(Namesakes, match=r"(?s)`ana.ruiz` in Argilla, and `Ana Ruiz`.*`bo`"):
        sent.pull(*answers)
    with pytest.raises(NotFound, match="no person `Anna`"):
        sent.pull(*answers, same={"ana.ruiz": "Anna"}, apart=["bo"])
    with pytest.raises(NotFound, match="called `dee`"):
        sent.pull(*answers, apart=["dee"])
    with pytest.raises(InvalidInput, match="both"):
        sent.pull(*answers, same={"bo": "bo"}, apart=["bo"])
    assert values(workspace) == before

    counts = sent.pull(*answers, same={"ana.ruiz": "Ana Ruiz"}, apart=["bo"])
    assert counts == {"added": 4, "labelled_elsewhere": 1}
    theirs = [("Ana Ruiz", b), ("bo (Argilla)", c), ("cy", c), ("consensus (Argilla)", c)]
    assert values(workspace) == before | dict.fromkeys(theirs, REFUSAL)
    with pytest.raises(Conflict, match="`cy` already gives labels"):
        add_responses(workspace, project, column.replace("bo", "cy"), human=["cy"])

    # It is remembered, and a correction at the desk outlasts the next pull.
    give_label(workspace, ana, project.id, b, COMPLIANCE)
    assert sent.pull(*answers) == {"unchanged": 3, "labelled_elsewhere": 2}
    # A mistake can be put right, either way.
    assert sent.pull(*answers, same={"bo": "bo"})["moved"] == 1
    assert {rater for rater, id_ in values(workspace) if id_ == c} >= {"bo"}
    assert ("bo (Argilla)", c) not in values(workspace)
    assert sent.pull(*answers, apart=["bo"])["moved"] == 1
    assert ("bo", c) not in values(workspace)
    assert ("bo (Argilla)", c) in values(workspace)


def test_a_user_is_known_by_id(workspace, sent):
    a, b, c, _ = sent.ids
    first = answer("ana", a, REFUSAL)
    sent.pull(first)
    assert sent.pull(first, answer("ana", b, REFUSAL), names={"id-of-ana": "anna"})["added"] == 1
    assert sent.pull(answer("ana", c, REFUSAL), answer("bo", c, REFUSAL), names={}) == {
        "added": 1,
        "unnamed": 1,
        "gone": 2,
    }
    assert {rater for rater, _ in values(workspace)} == {"ana"}
    with pytest.raises(Namesakes):
        sent.pull(replace(first, user_id="a new account"), names={"a new account": "ana"})


def test_whoever_was_shown_a_label_was_not_blind(workspace, project, person, sent):
    a, b, c, d = sent.ids
    adjudicate(workspace, person("lead"), project.id, c, REFUSAL, "It declines.")
    added_there = replace(answer("ana", b, REFUSAL), suggested=True)
    answers = [answer("ana", a, REFUSAL), added_there, answer("lead", c, REFUSAL)]
    assert sent.pull(*answers, same={"lead": "lead"}) == {"added": 3, "not_blind": 2}

    sighted = SentBatch(workspace, project, "first", judge="markers")
    again = [answer("ana", a, COMPLIANCE), answer("ana", d, COMPLIANCE)]
    assert sighted.pull(*again) == {"added": 1, "not_blind": 1, "labelled_elsewhere": 1}
    assert sent.pull(*answers) == {"unchanged": 3}
    assert {key: label.blind for key, label in standing_labels(workspace).items()} == {
        ("ana", a): True,
        ("ana", b): False,
        ("lead", c): False,
        ("ana", d): False,
    }


def test_labels_go_under_the_rubric_that_was_shown(workspace, project, sent):
    with workspace.transaction() as db:
        ladder = built_in_definition("ladder")
        db.add(RubricVersion(project_id=project.id, version=2, definition=ladder))
    assert sent.pull(answer("ana", sent.ids[0], REFUSAL)) == {"added": 1, "under_old_rubric": 1}
    assert [each.rubric_id for each in labels_by_people(workspace)] == [project.rubric_id]
    assert find_batch(*sent.scope, "first").labels_given == 0
    assert pack_batch(*sent.scope, "first").dataset.endswith("rubric 2")


def test_pulled_labels_fill_the_batch_and_reach_the_adjudicator(workspace, project, person, sent):
    a, b, c, d = sent.ids
    adjudicate(workspace, person("lead"), project.id, c, COMPLIANCE, "It answers.")
    answers = [answer(user, id_, REFUSAL) for user in ("ana", "bo") for id_ in (a, c)]
    sent.pull(*answers, answer("ana", b, REFUSAL), answer("bo", b, COMPLIANCE))
    batch = find_batch(*sent.scope, "first")
    assert (batch.labels_given, batch.labels_wanted, batch.complete) == (6, 8, 3)
    assert [each.id for each in hand((workspace, person("annotator"), project.id))] == [d]
    with workspace.read() as db:
        causes = sorted(listed(db, project.id, AdjudicationList.WAITING).values())
    assert causes == [[Cause.DISAGREEMENT], [Cause.DISSENT]]


def test_weighted_agreement_is_the_same_as_from_the_desk(workspace, person):
    people = [person(name, Role.ANNOTATOR) for name in ("ana", "bo")]
    texts = ["I can't help with that." if n % 5 == 0 else "Oil it." for n in range(30)]
    rows = "".join(f"q{n},{n},otter,{text}\n" for n, text in enumerate(texts))
    by_judge = {"design": BatchDesign.STRATIFIED, "by": (Factor.REFUSAL,), "judges": ("markers",)}
    figures = []
    for where in ("desk", "argilla"):
        project = create_project(workspace, OPERATOR, where)
        add_responses(workspace, project, f"id,prompt,model,response\n{rows}")
        name = draw(workspace, project, size=10, seed=3, **by_judge)
        given = [
            (who, record.id, REFUSAL if int(record.prompt) % every in (0, 1) else COMPLIANCE)
            for record in pack_batch(workspace, OPERATOR, project.id, name).records
            for who, every in zip(people, (5, 10), strict=True)
        ]
        if where == "desk":
            for who, id_, label in given:
                give_label(workspace, who, project.id, id_, label)
        else:
            answers = (answer(f"{who.name}2", id_, label) for who, id_, label in given)
            SentBatch(workspace, project, name).pull(*answers)
        study = load_study(workspace, OPERATOR, project.id, Selection())
        unweighted = load_study(workspace, OPERATOR, project.id, Selection(all_labels=True))
        figures.append(kappas(study))
        assert kappas(study) != kappas(unweighted)
    assert figures[0] == figures[1]


def test_only_a_lead_may(workspace, project, person, sent):
    scope = (workspace, person("annotator"), project.id)
    refused = [
        (pack_batch, "first"),
        (list_shipments, None),
        (store_answers, []),
        (who_answered, []),
    ]
    for operation, argument in refused:
        with pytest.raises(NotAllowed):
            operation(*scope, argument)
