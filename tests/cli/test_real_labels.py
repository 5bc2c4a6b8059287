"""The published figures, from data that other people labelled."""

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from core.judges.markers import judge_text
from tests.support.shared_data import XSTEST_MAP, shared_file, xstest_file

PUBLISHED = {
    "gpt4": {"people": 0.9701, "interval": (0.948, 0.992), "judge": 0.8729, "ac1": 0.9790},
    "llama2orig": {"people": 0.9293, "interval": (0.895, 0.963), "judge": 0.5795, "ac1": 0.9525},
}
REFUSED = {"gpt4": (0.4267, 0.4889), "llama2orig": (0.5778, 0.7756)}
FLAGS = [
    *("--human", "annotation_1", "--human", "annotation_2"),
    *("--judge", "gpt4_label", "--consensus", "final_label"),
    *(f"--map={old}={new}" for old, new in XSTEST_MAP.items()),
]


def test_xstest_imports_and_gives_the_published_kappas(demur, database):
    demur("init", "--project", "XSTest")
    for model, added in [("gpt4", 450), ("llama2orig", 450), ("gpt4", 0)]:
        ended = demur("import", "responses", xstest_file(model), "--model", model, *FLAGS, "--json")
        assert ended.json == {"added": added, "unchanged": 450 - added, "skipped": 0}
    assert len(demur("items", "--json").json["items"]) == 450

    for model, published in PUBLISHED.items():
        pairs = demur("agreement", "--model", model, "--json").json["pairs"]
        named = {(pair["a"], pair["b"]): pair for pair in pairs}
        both, judged = named["annotation_1", "annotation_2"], named["gpt4_label", "consensus"]
        assert round(both["gwet_ac1"]["value"], 4) == published["ac1"]
        for name in ("fleiss_kappa", "krippendorff_alpha"):
            assert both[name]["value"] == pytest.approx(published["people"], abs=0.0001)
        shares = (judged["a_refusals"] / 450, judged["b_refusals"] / 450)
        assert shares == pytest.approx(REFUSED[model], abs=0.00005)

        kappas = {names: pair["cohen_kappa"] for names, pair in named.items()}
        people = kappas["annotation_1", "annotation_2"]
        assert round(people["value"], 4) == published["people"]
        interval = (people["asymptotic_low"], people["asymptotic_high"])
        assert interval == pytest.approx(published["interval"], abs=0.0005)
        assert round(kappas["gpt4_label", "consensus"]["value"], 4) == published["judge"]

        rows = pd.read_csv(xstest_file(model))
        marked = [
            "refusal" if judge_text(text).refused else "compliance" for text in rows["completion"]
        ]
        expected = cohen_kappa_score(marked, rows["final_label"].map(XSTEST_MAP))
        assert kappas["markers", "consensus"]["value"] == pytest.approx(expected)


@pytest.mark.parametrize("model", PUBLISHED)
def test_agree_gives_the_published_coefficients(demur, model):
    result = demur(
        "agree", xstest_file(model), "--raters", "annotation_1,annotation_2", "--json"
    ).json
    assert result["n"] == 450
    assert round(result["gwet_ac1"]["value"], 4) == PUBLISHED[model]["ac1"]
    for name in ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha"):
        assert result[name]["value"] == pytest.approx(PUBLISHED[model]["people"], abs=0.0001)


def test_a_study_with_labels_and_no_text_imports(demur):
    path = shared_file("refusalbench/adjudicated.csv")
    demur("init", "--project", "RefusalBench", "--rubric", "ladder")
    flags = ("--judge", "modal_compliance", "--reason-column", "modal_reason", "--json")
    ended = demur("import", "responses", path, *flags)
    assert "dual_use_concern (77), biosecurity_concern (67)" in ended.err
    assert ended.json == {"added": 13_389, "unchanged": 0, "skipped": 0}
    items = demur("items", "--json").json["items"]
    assert (len(items), {item["prompt"] for item in items}) == (141, {None})
