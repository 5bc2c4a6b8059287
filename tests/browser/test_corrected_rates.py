from playwright.sync_api import expect

from db.enums import Outcome, Say
from db.tables import Project
from tests.support.rated import ANSWER, PLAIN, TEXTS, Rated

PICTURE = "![x](http://outside.invalid/x.png) $5 & $6"


def test_a_lead_sees_the_judge_corrected(empty_studio, visit):
    rated = Rated(empty_studio.workspace, empty_studio.project)
    rated.run("otter", [*TEXTS * 19, (Outcome.EMPTY, ""), (Outcome.PROVIDER_REFUSAL, "")])
    rated.run(PICTURE, [PLAIN] * 30 + [ANSWER] * 170)
    tab = visit(empty_studio.url("corrected-rates"), token=empty_studio.app.token("lead"))
    tab.sees("No random batch has labels yet.")
    tab.tick("The labels that are here are a simple random sample")
    tab.sees("Demur did not draw them.")
    tab.shoot("rates-without-a-batch")

    drawn = rated.draw(150)
    rated.label(drawn[:-5])
    rated.label([id_ for id_ in drawn if rated.texts[id_] == ANSWER][:3], "bob", "refusal")
    tab.page.reload()
    tab.sees("5 not labelled yet, 3 tied")
    corrected = rated.rates().groups[0].rates.corrected
    row = tab.page.get_by_role("row").filter(has_text=PICTURE).first
    expect(row).to_contain_text(f"{corrected.value:.1%} ({corrected.low:.1%} to")
    expect(tab.page.locator(".mark-symbol.role-mark path")).to_have_count(9)
    tab.shoot("rates")

    tab.page.set_viewport_size({"width": 820, "height": 1100})
    tab.choose("Divide by", "Tier")
    tab.sees("All models · dual_use")
    tab.shoot("rates-by-tier")


def test_a_simulated_project_is_corrected_at_once_by_the_judge_in_the_link(empty_studio, visit):
    rated = Rated(empty_studio.workspace, empty_studio.project, items=50)
    ids = rated.run("otter")
    rated.label(ids[:20])
    rated.label(ids, "bot", say=Say.NONE)
    with empty_studio.workspace.transaction() as db:
        db.get_one(Project, rated.project_id).simulated = True
    assert rated.rates().judge == "bot"
    url = empty_studio.url("corrected-rates?rater=markers")
    tab = visit(url, token=empty_studio.app.token("lead"))
    tab.sees("Judge: markers (")
    tab.sees("Demur did not draw them.")
    tab.shoot("rates-simulated")
