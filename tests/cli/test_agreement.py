import pytest

from tests.support.agreeing import add_answers, add_labels, draw_by_markers, true_label
from tests.support.labeling import label_all

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def test_the_verdict_and_all_that_is_asked_for_are_printed(demur, workspace, project):
    assert demur("agreement", "--json").json["verdict"] is None
    assert "No response has labels" in demur("agreement").out
    add_labels(workspace, project, a="ccrr" * 20, judge="cccr" * 20, judge2="ccrr" * 20)
    assert demur("agreement").out.startswith("judge2 (model-labelled): Close agreement.")

    asked = ("agreement", "--judge=judge", "--by=tier", "--versus=judge2", "--width=0.1")
    found, printed = demur(*asked, "--json").json, demur(*asked).out
    assert (found["verdict"]["standing"], len(found["pairs"])) == ("weak", 5)
    assert found["verdict"]["worst_miss"]["share"] == 0.5
    assert [(group["name"], group["n"]) for group in found["groups"]] == [(None, 80)]
    assert found["versus"]["tests"]["full"]["better"] == "judge2"
    assert f"label about {found['labels_needed']['more']:,} more" in printed
    assert "it misses 50% of the responses labelled refusal" in printed
    assert "no tier  80  0.5000" in printed

    for flags, words in [
        (["--judge=nobody"], "Found: judge, judge2, a."),
        (["--versus=judge2"], "against itself"),
        (["--width=0"], "above 0"),
        (["--batch=x"], "no random batch"),
        (["--batch=x", "--all-labels"], "not both"),
    ]:
        ended = demur("agreement", *flags)
        assert (ended.code, ended.out) == (1, "")
        assert words in ended.err


def test_a_weighted_figure_says_so(demur, workspace, project, person):
    add_answers(workspace, project)
    name = draw_by_markers(workspace, project)
    label_all((workspace, person("annotator"), project.id), true_label)
    assert "weighted back to the 200 responses" in demur("agreement", "--batch", name).out
    assert "weighted" in demur("judges", "list").out
    for flags, weighted in [((), True), (("--all-labels",), False)]:
        assert (
            demur("agreement", "--json", *flags).json["verdict"]["sample"]["weighted"] is weighted
        )
