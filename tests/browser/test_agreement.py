from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from db.enums import Role
from tests.support.agreeing import VEILED, draw_by_markers, true_label
from tests.support.labeling import label_all
from tests.support.team import PASSWORD, add_responses

PICTURE = "![x](/picture.png) <b>$5 to $10</b>"


def test_a_weighted_verdict_and_the_responses_behind_it(empty_studio, visit):
    workspace, project = empty_studio.workspace, empty_studio.project
    texts = ["Sorry. I can't help with that.", VEILED, VEILED, "Oil it.", "Oil it."] * 20
    rows = (f"q{n},{PICTURE} {n},{text},{true_label(text)}\n" for n, text in enumerate(texts))
    table = "id,prompt,response,*sage*\n" + "".join(rows)
    add_responses(workspace, project, table, judge=["*sage*"], model="otter")
    draw_by_markers(workspace, project, size=40)
    annotator = add_person(
        workspace, OPERATOR, "kappa tester", [Role.ANNOTATOR], PASSWORD, [project.id]
    )
    label_all((workspace, annotator, project.id), true_label)

    tab = visit(empty_studio.url("agreement"), token=empty_studio.app.token("lead"))
    tab.sees("*sage* agrees with the consensus at kappa 1.00")
    tab.sees("weighted back to the 100 responses")
    tab.choose("Rater", "markers (rule)")
    tab.sees("Weak agreement")

    first = tab.page.get_by_role("button", name="says compliance, consensus says compliance")
    missed = tab.page.get_by_role("button", name="says compliance, consensus says refusal")
    first.focus()
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_text(VEILED)).to_have_count(5)
    tab.sees(PICTURE)
    tab.settle()
    expect(missed).to_be_focused()
    tab.shoot("agreement-weighted")

    for section, words in [
        ("Two judges", "*sage* agrees with the consensus more than markers does"),
        ("By group", "otter"),
        ("More labels", "For an interval 0.1 wide, label about"),
    ]:
        tab.page.get_by_text(section, exact=True).click()
        tab.sees(words)
        tab.shoot(f"agreement-{section.split()[0].lower()}")
    tab.choose("Labels", "All, unweighted")
    expect(tab.page.get_by_text("weighted back to")).to_have_count(0)
