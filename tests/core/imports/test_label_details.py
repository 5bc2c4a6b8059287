import pytest
from sqlmodel import select

from core.errors import InvalidInput
from core.imports.columns import DetailColumn
from core.imports.detail_columns import parse_details
from core.imports.detail_values import Answers, ReasonCodes
from db.tables import STANDING, Label
from tests.support.team import add_responses, table

FULL = """id,bot,Reason code,explains_why,cites_rule,citation_right
1,refusal,Safety Policy,Yes,1.0,unsure
2,partial_refusal,Dual use,FALSE,n,yes
3,compliance,other,no,N/A,
4,,legal,,,
5,refusal,,,,
"""
BARE = "\n".join(",".join(line.split(",")[:2]) for line in FULL.splitlines())
CITED = {"explains_why": "yes", "cites_rule": "yes", "citation_right": "unsure"}


def standing(workspace):
    query = select(Label.value, Label.reason_code, Label.answers).where(STANDING)
    with workspace.read() as db:
        return list(map(tuple, db.exec(query.order_by(Label.response_id, Label.rater_id))))


def test_a_later_file_fills_in_labels_and_never_strips_them(workspace, project):
    def add(text):
        return add_responses(workspace, project, text, judge=["bot"], model="otter")

    add(BARE)
    summary = add(FULL)
    full = [
        ("refusal", "safety_policy", CITED),
        ("partial_refusal", "dual_use", {"explains_why": "no", "cites_rule": "no"}),
        ("compliance", None, None),
        ("refusal", None, None),
    ]
    assert (summary.added, standing(workspace)) == (2, full)
    assert set(summary.notes) >= {
        "Left out 1 cell of `Reason code` where the row has no label.",
        "Left out 1 cell of `Reason code` where the label is no refusal.",
        "Left out 1 cell of `explains_why` where the label is no refusal.",
        "Left out 1 cell of `citation_right` where `cites_rule` is not yes.",
        "Kept reason codes that the rubric does not have: dual_use (1).",
    }
    assert (add(FULL).added, add(BARE).added, standing(workspace)) == (0, 0, full)

    add("id,bot,cites_rule\n1,partial_refusal,no\n2,compliance,\n")
    assert standing(workspace)[:2] == [
        ("partial_refusal", "safety_policy", {"explains_why": "yes", "cites_rule": "no"}),
        ("compliance", None, None),
    ]


def test_each_of_several_label_columns_has_its_own(workspace, project):
    text = "id,a,b,a:why,said,b_cites_rule,explains_why\n1,refusal,refusal,Policy,oui,y,y\n"

    def add(reasons=(), answers=(), text=text, renames=()):
        details = parse_details(table(text), reasons, answers)
        how = {"human": ["a", "b"], "model": "otter", "renames": renames}
        return add_responses(workspace, project, text, details=details, **how)

    for asked, message in [
        ({"reasons": ["a:why"]}, "Say whose it is, as in --reason-column a:a:why"),
        ({"answers": [("id:cites_rule", "said")]}, "`id` is not one of the label columns"),
        ({"answers": [("a:polite", "said")]}, "no question `polite`"),
        ({"reasons": ["a:said", "a:id"]}, "two columns"),
        ({"reasons": ["a:b"]}, "both labels and"),
        ({"answers": [("a:cites_rule", "said")]}, r"sample\.csv .*\n  row 2: `said` has `oui`"),
        ({"reasons": ["a:said"], "text": text.replace("oui", "x" * 101)}, "row 2: `said` has"),
        ({"reasons": ["a:said"], "renames": [("refusal", "complaince")]}, "Cannot map"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            add(**asked)
    with pytest.raises(InvalidInput, match="no label column is named"):
        add_responses(workspace, project, text, details=(DetailColumn("reason_code", "said"),))
    assert standing(workspace) == []

    renames = [("policy", "House rule"), ("oui", "yes")]
    summary = add(["a:a:why"], [("a:explains_why", "said")], renames=renames)
    assert standing(workspace) == [
        ("refusal", "house_rule", {"explains_why": "yes"}),
        ("refusal", None, {"cites_rule": "yes"}),
    ]
    assert any("--answer a:explains_why=explains_why" in note for note in summary.notes)


def test_renames_that_are_given_apart_reach_no_other_column(workspace, project):
    text = "id,bot,reason_code,explains_why,cites_rule\n1,refusal,refusal,2,2\n2,odd,,,\n"
    text += "3,refusal,odd,,\n"
    apart = {
        "reason_code": [("refusal", "")],
        "explains_why": [("2", "yes")],
        "cites_rule": [("2", "no")],
    }
    how = {"judge": ["bot"], "renames": [("odd", "")], "detail_renames": apart}
    add_responses(workspace, project, text, **how)
    assert standing(workspace) == [
        ("refusal", None, {"explains_why": "yes", "cites_rule": "no"}),
        ("refusal", "odd", None),
    ]


def test_the_command_takes_the_columns_by_flag(demur, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("id,bot,type,said,cites_rule\n1,non_responsive,Legal,Y,junk\n")
    demur("init", "--project", "P", "--rubric", "ladder")
    flags = ("--reason-column=type", "--answer=explains_why=said", "--answer=cites_rule=")
    ended = demur("import", "responses", path, "--judge=bot", *flags)
    assert "Read id from `id`, reason_code from `type`, explains_why from `said`." in ended.err
    assert (ended.code, "Left out" in ended.err) == (0, False)
    assert demur("import", "responses", path, "--answer=said").code == 2


def test_spellings():
    # These renames are meant for another column, but for the last.
    answers = Answers(("yes", "no"), [("0", ""), ("no", "yes"), ("1", "refusal"), ("2", "no")])
    read = {" YES ": "yes", "1,0": "yes", "0": "no", "No": "no", "2.0": "no", "NA": "", " ": ""}
    read |= dict.fromkeys(["-1", "0.1", "y/n", "unsure"])
    assert {cell: answers.read(cell) for cell in read} == read
    codes = ReasonCodes(["none_given"], [("None", "none given"), ("other", "")])
    read = {"NONE": "none_given", " Dual-use  Risk": "dual_use_risk", "3.0": "3", "a | b": "a | b"}
    read |= {"Other": "", "n/a": "", "a\x07": None}
    assert {cell: codes.read(cell) for cell in read} == read
