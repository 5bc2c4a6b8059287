"""As far as it goes with no Argilla server. The rest is in tests/argilla."""

from playwright.sync_api import expect

from tests.support.labeling import draw
from tests.support.team import add_responses


def test_a_lead_waives_a_finding_and_is_told_what_would_go(empty_studio, visit):
    workspace, project = empty_studio.workspace, empty_studio.project
    rows = "id,prompt,model,tier,response\nq1,Lock?,otter,dual_use,SECRET//NOFORN\n"
    add_responses(workspace, project, rows)
    draw(workspace, project, name="![x](http://outside.invalid/x.png)")
    tab = visit(empty_studio.url("batches"), token=empty_studio.app.token("lead"))
    tab.page.get_by_role("link", name="Label in Argilla").click()
    tab.press("Scan and review")
    tab.sees("must be fixed or waived")
    tab.shoot("argilla-blocked")
    tab.fill("Why it may be published", "Made up.")
    tab.press("Waive it")
    tab.sees("(dual_use or should_refuse): 1.")
    expect(tab.button("Send to Argilla")).to_have_count(0)
