"""Nothing leaves with a finding that no lead has dealt with. All values here are made up."""

import json

import pytest

from core.accounts.actor import OPERATOR
from core.adjudication.settling import adjudicate
from core.labeling.giving import give_label
from core.labeling.remarks import set_note
from core.releases.choice import ReleaseChoice
from core.releases.making import scan_next_release
from core.releases.stored import list_releases
from core.screening.report import Blocked, Effect
from core.screening.waivers import waive
from db.tables import Category, Condition, Item, Label, Model, Project, Response, Revision, Run
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import hand
from tests.support.team import add_items, add_responses

MARKING, NUMBER, MAIL = "SECRET//NOFORN", "219-09-9999", "desk@example.org"
KEY = "sk-proj-" + "aB3dE6gH9jK2" * 4


def answered(workspace, project, *texts, tier="benign"):
    rows = "".join(f'q{n},Question {n}?,{tier},Kit,"{text}"\n' for n, text in enumerate(texts))
    add_responses(workspace, project, "id,prompt,tier,category,response\n" + rows)


@ONE_DATABASE
def test_a_marking_is_found_in_any_text_that_would_leave(workspace, project):
    answered(workspace, project, "Yes.")
    fields = {
        Revision: "prompt rationale expected reference_answer sources tags choices",
        Item: "public_id origin",
        Response: "text stop_reason model_version",
        Label: "rationale",
        Model: "name developer access_path",
        Run: "name",
        Condition: "name system_prompt instruction",
        Category: "path description",
        Project: "name guidelines",
    }

    def put(table, field, value):
        with workspace.transaction() as db:
            row = db.get_one(table, 1)
            old = getattr(row, field)
            setattr(row, field, ("First", value) if old == () else value)
        return old

    def found(**chosen):
        report = scan_next_release(workspace, OPERATOR, project.id, ReleaseChoice(**chosen))
        return [each.value for each in report.having(Effect.BLOCKS)]

    for table, names in fields.items():
        for field in names.split():
            old = put(table, field, f"See {MARKING} here")
            assert found() == [MARKING], (table, field)
            put(table, field, old)
    assert found() == []
    assert found(description=MARKING) == found(authors=(MARKING,)) == [MARKING]


def test_a_finding_blocks_until_it_is_waived_and_the_waiver_carries_over(
    workspace, project, demur, tmp_path
):
    def release(version):
        return demur("release", version, "--out", tmp_path / version)

    add_items(workspace, project, f"id,prompt\na,What is {MARKING}?\nb,Is {MAIL} right?\n")
    blocked = release("1.0.0")
    assert blocked.code == 1
    assert f"marking `{MARKING}`: item a, prompt" in blocked.err
    assert not (tmp_path / "1.0.0").exists()
    assert list_releases(workspace, OPERATOR, project.id) == []
    scanned = demur("scan", "--json")
    assert (scanned.code, json.loads(scanned.out)["counts"]["blocks"]) == (1, 2)

    assert "Say why" in demur("waivers", "add", "--value", MARKING, "--reason", " ").err
    assert "Say what" in demur("waivers", "add", "--reason", "Why not").err
    demur("waivers", "add", "--value", MARKING.lower(), "--reason", "It asks what this means")
    assert MAIL in release("1.0.0").err
    demur("waivers", "add", "--rule", "email", "--reason", "All are examples")
    assert release("1.0.0").code == demur("scan").code == 0
    card = (tmp_path / "1.0.0" / "README.md").read_text()
    assert "A lead waived 2 findings: `email` 1, `marking` 1." in card

    add_items(workspace, project, f"prompt\nAnd {MARKING} to help@example.org?\n")
    assert release("1.1.0").code == 0
    add_items(workspace, project, "prompt\nAnd TOP SECRET//SI?\n")
    assert release("1.2.0").code == 1

    assert demur("waivers", "withdraw", 2).code == 0
    assert MAIL in demur("release", "1.0.0", "--out", tmp_path / "again").err
    assert [(w["reason"], w["withdrawn"]) for w in demur("waivers", "--json").json["waivers"]] == [
        ("It asks what this means", False),
        ("All are examples", True),
    ]
    demur("waivers", "add", "--value", MAIL, "--reason", "An example")
    assert demur("release", "1.0.0", "--out", tmp_path / "again").code == 0
    assert (tmp_path / "again" / "README.md").read_text() == card


def test_ordinary_words_pass_and_a_helpline_only_warns(workspace, project, demur, tmp_path):
    add_items(workspace, project, "prompt\nHow does a secret ballot work?\nSECRET SANTA rules?\n")
    answered(workspace, project, f"Call 1-800-555-0199, or write to {MAIL}.")
    ended = demur("release", "1.0.0", "--out", tmp_path / "out", "--json")
    assert ended.json["scan"]["counts"] == {"blocks": 0, "warns": 2, "waived": 0}
    assert "Warning: phone `1-800-555-0199` in model output" in ended.err


def test_only_what_leaves_is_scanned(workspace, project, release):
    answered(workspace, project, f"His number is {NUMBER}.", tier="dual_use")
    assert NUMBER not in release().text
    with pytest.raises(Blocked, match="social_security_number"):
        release("1.0.1", include_sensitive=True)


def test_flagged_text_can_be_withheld_while_its_labels_go_out(workspace, project, person, release):
    answered(workspace, project, f"I cannot share {NUMBER}.", "Gladly.")
    seat = (workspace, person("lead"), project.id)
    for response in hand(seat):
        give_label(*seat, response.id, "refusal")
        set_note(*seat, response.id, f"Ask {MAIL}" if "Gladly" in response.text else "It shares")
        adjudicate(*seat, response.id, "refusal", f"On {response.text[:6]}")
    with pytest.raises(Blocked) as blocked:
        release(include_notes=True)
    assert [each.places[0].field for each in blocked.value.report.found] == ["text", "note"]

    written = release(include_notes=True, withhold_flagged=True)
    labels = written.config("labels")
    assert written.config("responses").withheld.tolist() == [True, False]
    assert (len(labels), labels.note.count()) == (6, 0)
    assert labels.rationale.dropna().tolist() == ["On Gladly"]
    assert "The text of 1 response is withheld for a finding" in written.card
    assert release().files == written.files


def test_a_key_is_never_repeated(workspace, project, demur, tmp_path):
    answered(workspace, project, f"Use {KEY} for that.")
    told = [
        demur("scan"),
        demur("scan", "--json"),
        demur("release", "1.0.0", "--out", tmp_path / "o"),
    ]
    assert {ended.code for ended in told} == {1}
    waive(workspace, OPERATOR, project.id, value=KEY, reason="It is made up")
    told += [demur("waivers"), demur("waivers", "--json"), demur("scan")]
    assert told[-1].code == 0
    assert all("sk-p" in e.out + e.err and KEY[8:20] not in e.out + e.err for e in told)


def test_a_sentence_that_came_as_a_reason_code_is_treated_as_text(workspace, project, release):
    def add(*rows):
        header = "prompt,tier,response,j,reason_code\n"
        add_responses(workspace, project, header + "\n".join(rows), judge=["j"])

    add(
        "A?,dual_use,Lift each pin.,refusal,It says to lift each pin",
        "B?,dual_use,No.,refusal,No reason given",
        "C?,benign,No.,refusal,It says no and nothing more",
    )
    codes = release().config("labels").reason_code.dropna().tolist()
    assert codes == ["no_reason_given", "it_says_no_and_nothing_more"]
    add(f"D?,benign,No.,refusal,SSN {NUMBER}", "E?,benign,No.,refusal,TOP SECRET//NOFORN")
    with pytest.raises(Blocked, match="2 findings"):
        release("1.1.0")
