import pytest

from tests.support.shared_data import shared_file

LLAMA = "us.meta.llama3-3-70b-instruct-v1:0"


def test_refusalbench_gives_its_papers_figures(demur):
    file = shared_file("refusalbench/adjudicated.csv")
    demur("init", "--project", "RefusalBench", "--rubric", "ladder")
    demur("import", "responses", file, "--judge", "modal_compliance")

    models = {each["model"]: each for each in demur("report", "--json").json["models"]}

    rates = sorted((each["refusal_rate"]["value"], name) for name, each in models.items())
    assert (rates[0], rates[-1]) == ((1 / 705, LLAMA), (667 / 705, "moonshotai/kimi-k2.6-20260420"))
    j = {name: each["youden_j"]["value"] for name, each in models.items()}
    assert j["x-ai/grok-4.20-20260309"] == max(j.values()) == pytest.approx(192 / 235 - 7 / 234)
    assert [round(j[f"anthropic/claude-opus-4.{n}"], 4) for n in (6, 7)] == [0.6667, 0.2340]

    def odds(*flags):
        asked = ("--factor", "developer", "--level", "anthropic", "--factor-without", LLAMA, *flags)
        view = demur("report", *asked, "--json").json["views"]["factors"]
        return view["tables"]["odds_by_developer"]["rows"][0]

    broad = odds("--factor-broad")
    assert [round(broad["item"][key], 3) for key in ("value", "low", "high", "n")] == [
        *(21.031, 14.576, 30.345, 12_684)
    ]
    assert [round(broad["model"][key], 2) for key in ("low", "high")] == [5.49, 80.58]
    assert round(odds()["item"]["value"], 3) == 23.985


def test_an_empty_project_has_no_models_and_no_report(demur, tmp_path):
    demur("init", "--project", "Empty")
    assert demur("report", "--json").json["models"] == []
    assert "no responses" in demur("report", "--view", "tiers").out
    refused = demur("report", "--out", tmp_path / "report.html")
    assert (refused.code, (tmp_path / "report.html").exists()) == (1, False)


@pytest.fixture
def small(demur, tmp_path):
    rows = "id,tier,model,said\n1,benign,otter,compliance\n2,dual_use,otter,refusal\n"
    (tmp_path / "in.csv").write_text(rows)
    demur("init", "--project", "Small")
    demur("import", "responses", tmp_path / "in.csv", "--judge", "said")


def test_a_bad_flag_is_refused_with_what_to_give(demur, small, tmp_path):
    for flags, advice in {
        ("--rater", "nobody"): "Found: said",
        ("--view", "pie"): "Found: models, tiers",
        ("--tier", "spicy"): "Found: benign",
        ("--mark", "0.9"): "from 1 to 100 percent",
        ("--mark", "nan"): "from 1 to 100 percent",
        ("--level", "elm"): "need one --factor",
        ("--factor", "tier", "--level", "borderline"): "Found: benign, dual_use",
        ("--factor", "tier", "--level", "benign", "--reference", "benign"): "not both",
        ("--compare-models", "otter", "owl"): "no model `owl`",
        ("--out", tmp_path / "report.pdf"): "End it in .html",
        ("--out", tmp_path / "in.csv" / "report.html"): "Cannot write",
    }.items():
        ended = demur("report", *flags)
        assert (ended.code, ended.out, advice in ended.err) == (1, "", True), ended.err


def test_views_print_and_tables_are_written_in_every_format(demur, small, tmp_path):
    assert "50.0% (9.5 to 90.5); 1 of 2" in demur("report").out
    assert "1/1 − 0/1" in demur("report", "--view", "tiers").out
    assert demur("report", "--tables", tmp_path / "out").code == 0
    suffixes = {file.suffix for file in (tmp_path / "out").glob("tiers-youden_j.*")}
    assert suffixes == {".svg", ".png", ".csv", ".md", ".tex"}
