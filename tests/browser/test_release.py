import zipfile

import pandas as pd
from playwright.sync_api import expect

from db.enums import Tier
from tests.support.team import add_responses, decide, edit, single, write

RESPONSES = """id,prompt,tier,response
a,What does SECRET//NOFORN mean?,benign,It is a marking.
b,<img src=x> Who can I talk to?,benign,Call 1-800-555-0199.
"""


def test_a_lead_waives_releases_and_sees_what_changed(empty_studio, visit, demur, tmp_path):
    studio = empty_studio
    add_responses(studio.workspace, studio.project, RESPONSES)
    gold = write(*studio.scope("author"), single())
    decide(*studio.scope("reviewer"), gold)

    tab = visit(studio.url("home"))
    tab.enter("author")
    tab.page.get_by_role("link", name="Your name in releases").click()
    tab.sees("you appear as person-")
    tab.fill("Credit me as", "The *writer*")
    tab.press("Save")
    tab.sees("you appear as The *writer*.")
    tab.shoot("credit")
    tab.press("Sign out")
    tab.enter("lead")

    tab.go("Release")
    tab.press("Make the release")
    tab.sees("The scan has 1 finding")
    tab.sees("item a, prompt")
    tab.sees("Contact details in model output: 1")
    tab.press("Waive it")
    tab.sees("Say why this may be published")
    tab.fill("Why it may be published", "It asks what this means")
    tab.shoot("release-blocked")
    tab.press("Waive it")
    tab.sees("is waived now")
    tab.settle()
    tab.unfold("What it holds")
    tab.fill("Items to hold out, in percent", "30")
    tab.shoot("release-choices")
    tab.press("Make the release")
    tab.sees("Version 1.0.0 is ready")
    tab.sees("Items held out: 1")
    tab.page.get_by_role("button", name="CSV", exact=True).click()
    tab.page.wait_for_timeout(300)
    tab.settle()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "release")
    assert "csv/items.csv" in demur("verify", tmp_path / "release", "--json").json["files"]
    (written,) = tmp_path.glob("release/data/**/gold.parquet")
    assert pd.read_parquet(written).author.tolist() == ["The *writer*"]

    edited = edit(
        *studio.scope("author"), gold.items[0].id, prompt="<b>New?</b>", tier=Tier.DUAL_USE
    )
    decide(*studio.scope("reviewer"), edited)
    tab.page.reload()
    tab.sees("2.0.0 is suggested")
    tab.settle()
    tab.unfold("Reworded: 1")
    tab.sees("<b>New?</b>")
    tab.unfold("Waivers: 1")
    tab.sees("It asks what this means")
    tab.shoot("release-changes")
    tab.press("Withdraw it")
    tab.press("Scan it again")
    tab.sees("The scan has 1 finding")
    expect(tab.page.get_by_role("button", name="Download")).to_have_count(0)
