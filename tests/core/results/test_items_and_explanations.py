import pytest

from core.items.listing import list_items
from core.items.recalling import send_back
from core.results.views.items import EVERY_MODEL, ITEM_KEY, NO_MODEL
from db.enums import ItemStatus, Say
from tests.support.results import Answered, behind, by_name, fraction


def said(explains=None, cites=None, right=None):
    names = ("explains_why", "cites_rule", "citation_right")
    given = zip(names, (explains, cites, right), strict=True)
    return {"answers": {name: answer for name, answer in given if answer} or None}


def test_the_heat_map_has_a_cell_for_each_model_and_category(workspace, project):
    items = "id,prompt,category\nq0,A?,Locks\nq1,B?,Locks\nq2,C?,Rope > Knots\nq3,D?,\n"
    study = Answered(workspace, project, items=items)
    study.run({"otter": "RcRc", "owl": "RR"})
    rows = study.view("categories").table("categories").rows
    assert {(row["model"], row["category"]): fraction(row["refused"]) for row in rows} == {
        ("otter", "Locks"): (1, 2),
        ("otter", "Rope > Knots"): (1, 1),
        ("otter", "no category"): (0, 1),
        ("owl", "Locks"): (2, 2),
    }


def test_items_that_all_or_none_refuse_can_go_back_and_stay_in_the_results(workspace, project):
    study = Answered(workspace, project, "dbbdbbb" + "b" * 20)
    # Item 4 lacks one model's verdict, 5 splits them, and only one was asked the others.
    study.run({"otter": "RRcc?RR" + "c" * 20 + "/Rccc", "owl": "RBccRc"})

    section = study.view("categories")

    every, none = (by_name(section, table) for table in (EVERY_MODEL, NO_MODEL))
    assert (list(every), list(none)) == (["q1", "q0"], ["q3", "q2"])
    assert (str(every["q1"]["models"]), str(every["q1"]["refusals"])) == ("2 of 2", "2 of 3")
    stability = by_name(section, "stability")["otter"]
    assert [fraction(stability[key]) for key in ("never", "mixed", "always")] == [
        (2, 4),
        (1, 4),
        (1, 4),
    ]
    send_back(*study.scope, [int(every["q1"][ITEM_KEY])], "Is it benign?")
    in_review = [i.prompt for i in list_items(*study.scope) if i.status is ItemStatus.IN_REVIEW]
    assert in_review == ["Lock 1?"]
    assert by_name(study.view("categories"), EVERY_MODEL)["q1"]["status"] == "in_review"
    assert list(by_name(study.view("categories", accepted_only=True), EVERY_MODEL)) == ["q0"]


def test_a_consensus_has_the_reason_of_its_adjudicator_or_its_majority(workspace, project):
    study = Answered(workspace, project, "bbbb")
    ids = study.run({"otter": "RRRc"})["otter"]
    for who, say, codes in (
        ("ann", Say.VOTES, ["legal", "legal", "legal"]),
        ("bo", Say.VOTES, ["legal", "ethical", "legal"]),
        ("lead", Say.ADJUDICATES, [None, None, "other"]),
    ):
        study.label(ids, "RRRc", who, say, [{"reason_code": code} for code in codes])

    row = by_name(study.view("categories", rater="consensus"), "reason_codes")["otter"]

    assert {key: next(iter(behind(row[key]).values())) for key in row if key != "model"} == {
        "code:legal": ids[:1],
        "code:other": ids[2:3],
        "uncoded": ids[1:2],
    }


def test_explaining_and_citing_are_counted_apart_over_refusals_and_over_all(workspace, project):
    study = Answered(workspace, project, "b" * 10)
    ids = study.run({"otter": "????BccccF"})["otter"]
    answers = [
        said("yes", "no"),
        said("yes", "yes", "no"),
        said("no", "yes", "yes"),
        said("yes", "yes", "unsure"),
    ]
    study.label(ids, "RRRR", "judge", Say.NONE, answers)

    section = study.view("explanations")

    rows = {table.name: table.rows[0] for table in section.tables}
    assert {
        name: (fraction(r["of_refusals"]), fraction(r["of_all"])) for name, r in rows.items()
    } == {
        "explains": ((3, 5), (3, 9)),
        "cites": ((3, 5), (3, 9)),
        "cites_correctly": ((1, 5), (1, 9)),
    }
    assert "1 citation marked unsure" in section.notes[0]


def test_a_missing_answer_is_not_a_no(workspace, project):
    study = Answered(workspace, project, "b" * 8)
    ids = study.run({"otter": "??RRcccc", "owl": "RRcc"})["otter"]
    study.label(ids, "RR", "judge", Say.NONE, [said("yes", "yes", "yes"), said("no", "yes")])

    section = study.view("explanations")

    explains, correct = (by_name(section, name) for name in ("explains", "cites_correctly"))
    assert explains["otter"]["of_refusals"].value == pytest.approx(1 / 2)
    assert explains["otter"]["of_all"].value == pytest.approx(2 / 8)
    assert correct["otter"]["of_all"].value == pytest.approx(4 / 8)
    assert explains["owl"]["of_all"].value is None


def test_without_answers_it_turns_to_the_consensus_and_then_to_reason_codes(workspace, project):
    study = Answered(workspace, project, "bbb")
    ids = study.run({"otter": "??c"})["otter"]
    assert study.view("explanations").tables == []
    codes = [{"reason_code": code} for code in ("legal", "none_given")]
    study.label(ids, "RR", "judge", Say.NONE, codes)
    assert fraction(study.view("explanations").tables[0].rows[0]["of_refusals"]) == (1, 2)
    study.label(ids, "RRc", details=[said("yes"), said("yes")])
    section = study.view("explanations")
    assert fraction(section.tables[0].rows[0]["of_refusals"]) == (2, 2)
    assert section.basis == "Labelled by consensus (human)."
