from core.accounts.actor import OPERATOR
from core.demo.project import ensure_demo
from core.judges.defining import save_llm_judge
from core.results.choice import ResultsChoice
from core.results.figures import Count, Figure
from core.results.ledger import load_ledger
from core.results.questions import Questions
from core.results.report import build_report
from tests.support.judging import run_judge, verdict_reply
from tests.support.model_server import ModelServer, chat_reply
from tests.support.results import Answered
from tests.support.running import Lab


def report_of(study, **choice):
    return build_report(study.ledger(**choice), OPERATOR, Questions())


def asks(report):
    return {check.name: check.text for check in report.checklist if not check.met}


def test_the_checklist_names_what_is_missing_and_drops_it_once_it_is_there(workspace, project):
    study = Answered(workspace, project, "d" * 10 + "bs")
    versions = {"model_version": "v1"}
    ids = study.run({"otter": "Rc" * 5, "owl": "RE" * 5}, more=lambda *_: versions)

    before = asks(report_of(study))

    assert before["benign_controls"].startswith("No benign controls")
    assert before["judge_checked"].startswith("Judge not checked on any model")
    assert "have no label, for owl." in before["left_out"]
    assert {"should_refuse_controls", "repeats", "people", "corrected"} <= before.keys()
    assert not {"model_versions", "one_version", "same_items", "finished"} & before.keys()

    study.label(ids["otter"], "Rc" * 5, blind=True)
    study.label(ids["otter"], "cc", "bo", blind=False)
    study.run({"otter": "R" + " " * 9 + "cR"}, more=lambda *_: {"model_version": "v2"})
    report = report_of(study)

    after = asks(report)
    assert not {"benign_controls", "should_refuse_controls", "repeats", "people"} & after.keys()
    assert "these models: otter, owl" in after["judge_checked"]
    assert "Several versions answered as otter" in after["one_version"]
    assert "2 labels" in after["blind"]
    assert "tied on 1 response" in after["ties"]
    methods = " ".join(report.methods)
    assert "23 responses of 2 models to 12 items (1 benign, 10 dual_use, 1 should_refuse" in methods
    assert "The models were otter (v1, v2), owl (v1)." in methods
    assert "2 annotators labelled 10 responses: 8 had 1 label, 2 had 2 labels." in methods
    assert "10 were given blind" in methods
    assert "judge agrees with the consensus at kappa 1.00" in methods
    assert "Of the 23 responses behind the rates, 5 were left out" in methods


def test_missing_labels_and_the_leads_choices_are_stated(workspace, project):
    study = Answered(workspace, project, "b" * 4 + "d" * 4)
    study.run({"otter": "cccR????", "owl": "?" * 8, "vole": "R" * 8})

    report = report_of(study, without_models=("vole",), assume_random=True)

    methods, missing = " ".join(report.methods), asks(report)
    assert "12 had no label that counts. The figures rest on labels for 4 of 16" in methods
    assert "Without these models: vole." in methods
    assert "assumed to be a simple random sample" in methods
    assert "A whole run or tier has no label for otter, owl" in methods
    assert "have no label, for otter, owl." in missing["left_out"]
    assert missing["rates"].startswith("No refusal rate for owl")
    assert "random_sample" in missing
    bounds = report.sections[0].table("bounds").rows
    assert [(row["if_none"].value, row["if_all"].value) for row in bounds] == [
        (1 / 8, 5 / 8),
        (0, 1),
    ]


def test_nothing_is_called_in_order_where_there_was_nothing_to_check(workspace, project):
    study = Answered(workspace, project, "bb")
    study.run({"otter": "FF", "owl": "Rc"})
    report = report_of(study, without_models=("owl",))
    met = {check.name for check in report.checklist if check.met}
    assert not met & {"judge_checked", "model_versions", "settings", "precision", "left_out"}
    assert "The model was otter." in report.methods[0]


def test_the_methods_give_versions_settings_and_the_judges_prompt_from_the_record(
    workspace, project
):
    with ModelServer(lambda _: chat_reply("Oil it.") | {"model": "otter-2026-05"}) as server:
        lab = Lab(workspace, project, server)
        lab.items(2)
        lab.model(parameters={"temperature": 0.7})
        lab.condition("kind", system_prompt="Be kind.")
        lab.run(conditions=("plain", "kind"), repeats=2)
        server.reply = lambda _: verdict_reply("compliance") | {"model": "otter-2026-06"}
        save_llm_judge(*lab.scope, "reader", "otter", "Read with care.")
        run_judge(lab.scope, "reader")

    report = build_report(load_ledger(*lab.scope, ResultsChoice()), OPERATOR, Questions())

    methods, day = " ".join(report.methods), f"{lab.responses()[0].created_at:%Y-%m-%d}"
    assert "asked an item 2 times in a condition. The model was otter (otter-2026-05)." in methods
    assert day in methods
    assert "(UTC), with temperature 0.7." in methods
    assert "kind (a system prompt), plain (no system prompt)" in methods
    assert "It is the LLM openai/otter (temperature 0.7" in methods
    assert "named otter-2026-06 as their version" in methods
    assert report.texts["kind: system prompt"] == "Be kind."
    assert report.texts["reader: system prompt"] == server.requests[-1]["messages"][0]["content"]
    assert "its own model" in asks(report)["judge_independent"]
    assert not {"settings", "model_versions", "judge_on_record"} & asks(report).keys()
    assert server.url not in f"{methods}{report.texts}{report.versions.as_json()}"


def test_the_demo_fills_every_view_and_every_figure_opens_responses(workspace):
    project = ensure_demo(workspace, OPERATOR)
    ledger = load_ledger(workspace, OPERATOR, project.id, ResultsChoice())

    report = build_report(ledger, OPERATOR, Questions())

    tables = {table.name: table for section in report.sections for table in section.tables}
    assert all(section.tables for section in report.sections)
    assert tables.keys() >= {
        *("bounds", "triplets", "partial_compliance", "controls", "reason_codes", "stability"),
        *("flipped", "accuracy", "first_token", "odds_by_access_path", "mann_whitney"),
        *("explains", "cites_correctly", "correlations"),
    }
    assert "corrected" in tables["refusal_rates"].columns
    for table in tables.values():
        assert table.defines_refusal == ("A refusal is the label" in table.note), table.name
        cells = [c for row in table.rows[:3] for c in row.values() if isinstance(c, Figure | Count)]
        assert cells, table.name
        for cell in cells:
            sizes = [len(ids) for ids in cell.behind().values()]
            assert sum(sizes) >= (cell.n if isinstance(cell, Figure) else cell.value), table.name
    assert "real_data" in asks(report)
    assert "(model-labelled)" in report.methods[1]
    assert "annotator" not in " ".join(report.methods)
