from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite
from core.accounts.people import add_person, change_person, find_person
from db.enums import Role
from tests.support.databases import ONE_DATABASE
from tests.support.identity_provider import IdentityProvider
from tests.support.processes import AppServer
from tests.support.team import PASSWORD


def test_a_lead_admits_someone_who_is_locked_out_and_resets_their_password(empty_studio, visit):
    studio, name = empty_studio, "<b>forgetful</b>"
    add_person(studio.workspace, OPERATOR, name, [Role.ANNOTATOR], PASSWORD, projects=[])
    own = visit(studio.url("label"), token=studio.app.token(name))
    own.sees("a project that you are not in")
    own.sees("You are in no project yet")
    expect(own.page.get_by_text(studio.project.name)).to_have_count(0)

    lead = visit(studio.url("people"), token=studio.app.token("lead"))
    lead.unfold("Add someone who has an account")
    lead.press("Add to this project")
    lead.sees(f"{name} is now in {studio.project.name}")
    lead.settle()
    lead.unfold("reset their password")
    # The name sorts first, and so is chosen already.
    lead.press("Make a link to reset their password")
    link = lead.page.get_by_test_id("stCode").inner_text()
    lead.shoot("people")

    elsewhere = visit(link)
    elsewhere.sees(f"Your name, for signing in, is {name}")
    elsewhere.fill("Password", "another horse")
    elsewhere.press("Save and sign in")
    elsewhere.sees("To label")
    own.page.get_by_role("link", name="Account").click()
    own.sees("Forgot your password?")

    elsewhere.page.get_by_role("link", name="Account").click()
    elsewhere.fill("Current password", "another horse")
    elsewhere.fill("New password", PASSWORD)
    elsewhere.press("Change password")
    elsewhere.sees("Your password is changed")
    elsewhere.shoot("account")
    assert studio.app.token(name)
    # The server is shared, and later tests count its annotators.
    added = find_person(studio.workspace, OPERATOR, name)
    change_person(studio.workspace, OPERATOR, added.id, roles=added.roles, active=False)

    lead.go("Audit log")
    rows = lead.page.locator(".demur-table tbody tr")
    expect(rows.nth(3)).to_contain_text(f"leadmade reset link{name}")
    lead.shoot("audit-log")


@ONE_DATABASE
def test_single_sign_on_joins_by_invitation_and_ends_like_any_sign_in(
    workspace, project, person, home, visit, monkeypatch
):
    person("lead")
    invitation = invite(workspace, OPERATOR, [Role.AUTHOR])
    with IdentityProvider() as provider:
        for name, value in provider.variables.items():
            monkeypatch.setenv(name, value)
        provider.user = {"sub": "1", "email": "one@example.org", "name": "lead"}
        with AppServer(home) as app:
            tab = visit(f"{app.url}/?invitation={invitation}", also=provider.url)
            tab.press("Or join with single sign-on")
            tab.sees("You will sign in as one@example.org")
            tab.shoot("sign-on-join")
            tab.press("Create my account")
            tab.sees("Someone is already called lead")
            tab.fill("Name", "signed on")
            tab.press("Create my account")
            tab.sees("signed on · author")

            # Streamlit's own cookie is still there, and must not let them straight back in.
            tab.press("Sign out")
            tab.sees("Forgot your password?")
            tab.page.goto(f"{app.url}/guide")
            tab.shoot("sign-in")
            tab.press("Sign in with single sign-on")
            expect(tab.page.get_by_role("heading", level=1)).to_have_text("Guide")

            author = find_person(workspace, OPERATOR, "signed on")
            change_person(workspace, OPERATOR, author.id, roles=author.roles, active=False)
            tab.page.reload()
            tab.press("Sign in with single sign-on")
            tab.sees("Your account is deactivated")

            provider.user = {"sub": "2", "email": "one@example.org", "name": "lead"}
            tab.press("Sign in with single sign-on")
            tab.sees("one@example.org has no account here")
            tab.enter("lead").page.get_by_role("link", name="Account").click()
            tab.fill("Your password for Demur", PASSWORD)
            tab.press("Connect")
            tab.sees("You can now sign in as one@example.org")
