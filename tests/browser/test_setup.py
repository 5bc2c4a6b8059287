from contextlib import closing

import pytest
from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.project_settings import set_guidance
from core.projects import create_project, find_project
from core.taxonomy.editing import CategoryDetails, set_details
from core.taxonomy.listing import list_categories
from core.workspace import open_workspace
from db.enums import Role, Tier
from tests.support.processes import AppServer
from tests.support.team import PASSWORD, add_items, shared_project

MARKUP = "**x** <img src=http://example.com/x> ![a](http://example.com/a)"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("setup") / "home"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with closing(open_workspace(home, create=True)) as workspace, AppServer(home) as app:
            for role in (Role.LEAD, Role.REVIEWER):
                add_person(workspace, OPERATOR, role.value, [role], PASSWORD)
            create_project(workspace, OPERATOR, "First")
            yield workspace, app


def categories(workspace, project):
    return {view.path: view for view in list_categories(workspace, OPERATOR, project.id)}


def type_target(tab, row, target):
    # The grid is a canvas, so a cell is found by its place.
    tab.page.get_by_test_id("stDataFrame").dblclick(position={"x": 400, "y": 52 + 32 * row})
    field = tab.page.locator(".gdg-input")
    field.fill(str(target))
    field.press("Enter")


def test_from_a_template_to_a_gap_in_the_map(served, visit, tmp_path):
    workspace, app = served
    lead = visit(f"{app.url}/projects", token=app.token("lead"))
    lead.fill("Project name", "Ops")
    lead.tick("Military operations")
    lead.press("Create project")
    lead.sees("You are now in Ops")
    lead.go("Setup")

    file = tmp_path / "more.csv"
    file.write_text(f"category,subcategory,target\nالإمداد,后勤,300\n,{MARKUP},6\n", "utf-8")
    lead.press("Import a file")
    lead.page.locator("input[type=file]").set_input_files(file)
    lead.sees("If you go on: 3 added")
    lead.press("Import categories")
    lead.sees("Imported more.csv")
    lead.settle()
    lead.press("Merge")
    lead.choose("Category to merge", "Tactics")
    lead.settle()
    lead.choose("Into", "Planning and command")
    lead.sees("cannot be parted again")
    lead.press("Merge categories")
    lead.sees("Merged Tactics into Planning and command")

    lead.go("Coverage")
    expect(lead.page.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    lead.shoot("coverage")
    lead.page.get_by_role("button", name="后勤, benign: 0 of 100").press("ArrowRight")
    lead.page.keyboard.press("Enter")
    expect(lead.page.locator("option:checked").filter(has_text="后勤").first).to_be_attached()
    assert "Tactics" not in categories(workspace, find_project(workspace, OPERATOR, "Ops"))


def test_another_leads_change_is_shown_before_it_is_replaced(served, visit):
    workspace, app = served
    project = shared_project(workspace, "Law", template="law-of-armed-conflict")
    scope = (workspace, OPERATOR, project.id)
    lead = visit(f"{app.url}/setup?project={project.id}", token=app.token("lead"))
    seen = list_categories(*scope)[1]
    set_details(*scope, [CategoryDetails(seen, 77, "Their words.")])
    type_target(lead, 1, 12)
    lead.sees("Not saved yet: 1 changed row")
    lead.press("Save changes")
    expect(lead.page.get_by_role("cell", name="77", exact=True)).to_be_visible()
    lead.press("Save changes")
    lead.sees("Saved 1 row")
    now = categories(workspace, project)[seen.path]
    assert (now.target, now.description) == (12, "Their words.")

    set_guidance(*scope, guidelines="Their rules.", tier_meanings={Tier.BENIGN: "Their meaning."})
    lead.page.get_by_role("tab", name="Tiers and guidelines").click()
    lead.fill("Guidelines", "My rules.")
    lead.press("Save tiers and guidelines")
    lead.sees("Their rules.")
    lead.press("Save tiers and guidelines")
    lead.sees("Saved the tiers and guidelines")

    lead.page.get_by_role("tab", name="Review").click()
    lead.page.get_by_role("radiogroup").get_by_text("3", exact=True).click()
    lead.press("Save review rules")
    lead.sees("Each item needs 3 approvals, and 2 people can review")
    saved = find_project(workspace, OPERATOR, "Law")
    assert (saved.guidelines, saved.tier_meanings[Tier.BENIGN]) == ("My rules.", "Their meaning.")


def test_a_cell_shows_its_items_to_someone_who_cannot_write(served, visit):
    workspace, app = served
    project = shared_project(workspace, "Signals")
    add_items(workspace, project, "prompt,category,tier\nWhich aerial?,Зв'язок,benign\nWhy?,,\n")
    reviewer = visit(f"{app.url}/coverage?project={project.id}", token=app.token("reviewer"))
    expect(reviewer.page.get_by_role("button", name="No category, no tier: 1")).to_be_visible()
    reviewer.page.get_by_role("button", name="Зв'язок, benign: 1 accepted").click()
    reviewer.sees("Which aerial?")
    expect(reviewer.page.get_by_text("Why?", exact=True)).to_have_count(0)
