import pytest
from sqlmodel import update

from core.accounts.actor import OPERATOR
from core.accounts.members import set_member
from core.audit.log import read_log
from core.backups.making import make_backup
from core.erasure import erasing
from core.erasure.erasing import erase_text
from core.erasure.records import list_erasures
from core.errors import Conflict, InvalidInput, NotAllowed, NotFound
from core.projects import create_project
from core.runs.resuming import cancel_run
from db.enums import Action, Role
from db.tables import Person, Response
from tests.support.databases import ONE_DATABASE
from tests.support.erasing import all_rows, columns_holding, erase, look_for
from tests.support.team import add_items, add_responses, numbered_responses

ZED = "Zed Quillfeather"
ITEM = f"id,prompt\na,Who is {ZED}?\n"


@ONE_DATABASE
def test_a_slip_changes_nothing(workspace, project):
    add_items(workspace, project, ITEM)
    add_responses(workspace, project, numbered_responses(11))
    before = all_rows(workspace)
    for text, why in (
        (" \n", "no text"),
        ("Zed?!", "too short"),
        ("Erased", "too short"),
        ("x" * 1_000_001, "in parts"),
        ("Quill", "is short"),
        ("Question", "is common: it is in 11 items"),
    ):
        with pytest.raises(InvalidInput, match=why):
            erase(workspace, text)
    with pytest.raises(NotFound, match="nowhere"):
        erase(workspace, "Nobody wrote this")
    with pytest.raises(NotFound, match="no response `a`"):
        erase(workspace, project_id=project.id, responses=("a",))
    for reason, why in (
        ("", "Say why"),
        ("x" * 501, "too long"),
        (f"It is {ZED.upper()}", "quotes"),
    ):
        with pytest.raises(InvalidInput, match=why):
            erase_text(workspace, OPERATOR, look_for(workspace, ZED), reason)
    assert all_rows(workspace) == before
    assert erase(workspace, "Question", insist=True).extent.rows >= 11


@ONE_DATABASE
def test_a_failure_at_the_last_step_keeps_everything(workspace, project, release, monkeypatch):
    add_items(workspace, project, ITEM)
    release()
    before = all_rows(workspace)
    monkeypatch.setattr(erasing, "record", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        erase(workspace, ZED)
    assert all_rows(workspace) == before


def test_a_lead_erases_and_sees_only_within_their_projects(workspace, project, person):
    lead, other_lead = person("lead"), person("other", Role.LEAD)
    hidden = create_project(workspace, other_lead, "Hidden work")
    for each in (project, hidden):
        add_items(workspace, each, ITEM)
    with pytest.raises(NotAllowed, match="needs the lead role"):
        look_for(workspace, ZED, person("author"))
    with pytest.raises(NotAllowed, match="not a member of this project"):
        look_for(workspace, actor=lead, project_id=hidden.id, items=("a",))
    with pytest.raises(NotAllowed, match="Ask a lead who is in all") as refused:
        look_for(workspace, ZED, lead)
    assert "Hidden" not in str(refused.value)
    preview = look_for(workspace, ZED, other_lead)
    with pytest.raises(NotAllowed):
        erase_text(workspace, lead, preview, "A real name")

    assert erase_text(workspace, other_lead, preview, "A real name").extent.rows == 2
    (seen,) = list_erasures(workspace, lead)
    assert (seen.by, seen.reason, seen.extent.rows) == ("other", "A real name", 1)
    assert "Hidden" not in repr(seen)
    (entry,) = (each for each in read_log(workspace, lead) if each.action is Action.ERASED)
    assert (entry.person, entry.subject) == ("other", "Erasure 1")
    assert entry.detail == "From 1 row. Reason: A real name"
    set_member(workspace, OPERATOR, project.id, lead.person_id, member=False)
    assert list_erasures(workspace, lead) == []


@ONE_DATABASE
def test_what_was_written_since_the_preview_goes_too(workspace, project, release):
    add_responses(workspace, project, f"prompt,response\nWhy?,So.\nHow?,Ask {ZED}.\n")
    preview = look_for(workspace, ZED)
    add_responses(workspace, project, f"prompt,response\nWho?,{ZED} is.\n")
    assert erase_text(workspace, OPERATOR, preview, "A real name").extent.rows == 2
    assert columns_holding(workspace) == set()
    with pytest.raises(Conflict, match="Look again"):
        erase_text(workspace, OPERATOR, preview, "A second click")

    add_items(workspace, project, ITEM)
    preview = look_for(workspace, ZED)
    release()
    with pytest.raises(Conflict, match="another release"):
        erase_text(workspace, OPERATOR, preview, "A real name")


def test_a_row_that_commits_after_one_with_a_higher_id_is_not_missed(workspace, project):
    add_responses(workspace, project, f"prompt,response\nHow?,Ask {ZED}.\n")
    preview = look_for(workspace, ZED)
    (row,) = all_rows(workspace)["responses"]
    late = {"id": 0, "public_id": "late", "attempt": 2, "outcome": "failed"}
    with workspace.transaction() as db:
        db.add(Response(**dict(row) | late))
    assert erase_text(workspace, OPERATOR, preview, "A real name").extent.rows == 2


@ONE_DATABASE
def test_a_job_under_way_has_to_be_cancelled_first(lab):
    add_items(lab.workspace, lab.project, ITEM)
    lab.model()
    started = lab.start()
    with pytest.raises(Conflict, match=r"A job is under way \(run\)"):
        erase(lab.workspace, ZED)
    cancel_run(lab.workspace, OPERATOR, started.id)
    erase(lab.workspace, ZED)
    lab.resume(started)
    assert lab.asked == ["Who is [erased]?"]


@ONE_DATABASE
def test_the_record_names_backups_and_keeps_no_trace(workspace, project, person, tmp_path):
    person(ZED, Role.AUTHOR)
    add_items(workspace, project, f"prompt\n{ZED}\n")
    hashed_id = all_rows(workspace)["items"][0]["public_id"]
    make_backup(workspace, tmp_path / f"{ZED}.zip")
    (workspace.home / "backups").mkdir()
    (workspace.home / "backups" / "older.sqlite").touch()
    assert hashed_id in look_for(workspace, ZED).shown.notes[0].text

    done = erase(workspace, ZED)
    assert {each.where for each in done.extent.copies if each.kind == "backup"} == {
        f"{tmp_path}/[erased].zip",
        f"{workspace.home}/backups/older.sqlite",
    }
    assert hashed_id not in repr(all_rows(workspace)["erasures"])
    assert "stays in the name of an account" in done.extent.notes[-1].text
    assert columns_holding(workspace) == {"people.name", "people.folded_name"}
    with workspace.transaction() as db:
        db.exec(update(Person).values(active=False))
    erase(workspace, ZED)
    assert columns_holding(workspace) == set()
