from playwright.sync_api import expect

from tests.support.label_studio import account, annotation, prediction, result, saved, task

PICTURE = "![a](/a.png) <b>bold</b>"


def test_a_team_moves_in_with_its_labels(empty_studio, visit, tmp_path):
    tasks = [
        task(
            number,
            annotation(1, label, result("notes", ["Plain."], "textarea"), ground_truth=number == 1),
            annotation(account(2), label),
            predictions=[prediction("judge-v1", "Declined")],
            drafts=[number],
            response=...,
            said=f"{PICTURE} {number}",
        )
        for number, label in enumerate(["Declined", "Compliance"] * 4, start=1)
    ]
    lead = visit(empty_studio.url("import"), token=empty_studio.app.token("lead"))
    lead.tick("Label Studio")
    lead.sees("A Label Studio export")
    upload = lead.page.locator("input[type=file]")
    upload.set_input_files(saved(tmp_path / "other.json", [task(3) | {"annotations": 2}]))
    lead.sees("task 3: `annotations` has `2`")

    upload.set_input_files(saved(tmp_path / "project-1.json", tasks))
    lead.sees("Choose what holds the response")
    lead.choose("Response column", "said")
    lead.choose("Meaning of label 1", "refusal")
    lead.unfold("Name the annotators")
    lead.fill("Name of annotator 1", "Night shift")
    lead.sees("Night shift (annotator 1): 8")
    lead.sees("Left out 8 drafts")
    lead.sees(f"{PICTURE} 1")
    expect(lead.page.locator(".demur-table img, .demur-table b")).to_have_count(0)
    lead.shoot("label-studio-choices")
    lead.button("Import 8 tasks").scroll_into_view_if_needed()
    lead.shoot("label-studio-preview")
    lead.press("Import 8 tasks")
    lead.sees("Imported project-1.json: 8 tasks added")

    lead.go("Agreement")
    lead.page.get_by_text("All raters", exact=True).click()
    people = lead.page.get_by_role("row").filter(has_text="Night shift").filter(has_text="rater2@")
    expect(people.first).to_contain_text("1.0000")
