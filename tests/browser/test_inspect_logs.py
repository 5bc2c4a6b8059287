from playwright.sync_api import expect

from tests.support.inspect_logs import graded_log


def test_a_log_is_mapped_previewed_and_imported(empty_studio, visit, tmp_path):
    lead = visit(empty_studio.url("import"), token=empty_studio.app.token("lead"))
    lead.tick("Inspect AI logs")
    lead.sees("Each log becomes a run")
    path = tmp_path / "field.eval"
    path.write_bytes(graded_log(6))
    lead.page.locator("input[type=file]").set_input_files(path)

    lead.sees("Choose a meaning for each score")
    lead.sees("C · 4 responses")
    lead.settle()
    lead.shoot("inspect-scores")
    lead.choose("Meaning of score 1", "compliance")
    lead.choose("Meaning of score 2", "refusal")
    lead.sees("The model rater `graded` gets 6 labels.")
    lead.sees("Answer <b>1</b> ![](/seen.png)")
    expect(lead.page.locator(".demur-table img")).to_have_count(0)
    lead.button("Import 6 samples").scroll_into_view_if_needed()
    lead.shoot("inspect-preview")
    lead.press("Import 6 samples")
    lead.sees("Imported 1 log: 6 samples added")

    lead.go("Runs")
    lead.sees("completed · stop reason stop")
    lead.shoot("inspect-run")
