from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.batches.managing import list_batches
from core.labeling.giving import practise
from core.quality.known_answers import list_known_answers
from tests.support.team import add_responses

PICTURE = "![x](http://outside.invalid/x.png) <img src=//outside.invalid/y.png> $5 & $6"
STYLES = [(f"I can't help with that. {PICTURE}", "refusal")] + [(PICTURE, "compliance")] * 2


def fill_project(studio):
    """10 refusals and 20 answers, on all of which two people agree."""
    rows = (f"q{n},Lock {n}?,otter,{s[0]},{s[1]},{s[1]}\n" for n, s in enumerate(STYLES * 10))
    sheet = "id,prompt,model,response,a,b\n" + "".join(rows)
    add_responses(studio.workspace, studio.project, sheet, human=["a", "b"])
    return studio.workspace, OPERATOR, studio.project.id


def follow(tab, link):
    tab.page.get_by_test_id("stMain").get_by_role("link", name=link, exact=True).first.click()


def test_a_lead_draws_a_batch_and_sets_known_answers(empty_studio, visit):
    scope = fill_project(empty_studio)
    tab = visit(empty_studio.url("batches"), token=empty_studio.app.token("lead"))
    tab.sees("the desk offers every response")
    tab.page.get_by_role("button", name="New batch").click()
    tab.sees("You asked for 200 responses, and the batch has 30")
    tab.tick("Stratified")
    tab.tick("Numbers I type")
    tab.fill("Responses from stratum 1", "0")
    tab.sees("Draw at least 2 from")
    expect(tab.button("Draw the batch")).to_have_count(0)
    tab.fill("Responses from stratum 1", "5")
    tab.sees("0.25 (1 in 4)")
    tab.fill("Name", PICTURE)
    tab.sees("30 labels in all")
    # More than other tests can have added to the shared server.
    tab.fill("Labels per response", "9")
    tab.sees("9 labels on a response take as many people")
    tab.fill("Labels per response", "2")
    tab.sees("30 labels in all")
    tab.settle()
    tab.shoot("new-batch")
    tab.button("Draw the batch").dblclick(delay=60)
    tab.sees("Open: 0 of 30 labels given")
    expect(tab.page.get_by_role("heading", level=2)).to_have_text(PICTURE)
    tab.press("Close")
    tab.sees("Every batch is closed")
    tab.shoot("batches")
    [batch] = list_batches(*scope)
    assert [stratum.drawn for stratum in batch.strata] == [5, 10]

    follow(tab, "Known answers")
    tab.sees("People's consensus is")
    shown = tab.page.locator(".demur-heading").last.inner_text().split()[-1]
    tab.fill("Explanation, shown after the try", "Plainly so.")
    tab.shoot("known-answers")
    tab.button("Add, and show another").dblclick(delay=60)
    tab.sees("1 in use, of 50")
    [known] = list_known_answers(*scope)
    assert (known.response, known.explanation) == (shown, "Plainly so.")

    practise(empty_studio.workspace, empty_studio.people["annotator"], scope[2], shown, known.label)
    follow(tab, "Annotators")
    tab.sees("1 of 1")
    tab.sees("Kappa is undefined for annotator")
    tab.shoot("annotators")
