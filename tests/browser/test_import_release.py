from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.releases.making import make_release
from exports.release.building import release_as_zip
from tests.support.releasing import RESPONSES
from tests.support.team import add_responses


def test_a_lead_imports_the_zip_of_a_release(empty_studio, visit, tmp_path):
    workspace, project = empty_studio.workspace, empty_studio.project
    add_responses(workspace, project, RESPONSES, human=["a"])
    made = make_release(workspace, OPERATOR, project.id, "1.0.0")
    content = release_as_zip(workspace, OPERATOR, made)
    (tmp_path / "cut.zip").write_bytes(content[:-100])
    (tmp_path / "release.zip").write_bytes(content)

    lead = visit(empty_studio.url("import"), token=empty_studio.app.token("lead"))
    lead.tick("A Demur release")
    lead.sees("The zip of a release")
    upload = lead.page.locator("input[type=file]")
    upload.set_input_files(tmp_path / "cut.zip")
    lead.sees("cut.zip is no zip, or is damaged")
    upload.set_input_files(tmp_path / "release.zip")
    lead.sees("has this release, so nothing is added")
    expect(lead.button("Import the release")).to_be_disabled()
    lead.fill("Into the project", "A <b>copy</b>")
    lead.sees("in the new project A <b>copy</b>: 3 items added.")
    lead.shoot("import-release")
    lead.press("Import the release")
    lead.sees("3 responses, 6 labels added. You are now in A <b>copy</b>.")

    lead.go("Release")
    lead.sees("It has to pass the scan")
