import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.label_studio import annotation, prediction, saved, task

FIRST, SECOND, JUDGE = "YYYYNNNNNY", "YYYNNNNNYY", "YNYYNNNNNY"


def test_agreement_works_on_a_teams_labels(demur, tmp_path):
    tasks = [
        task(n, annotation(1, a), annotation(2, b), predictions=[prediction("judge-v1", c)])
        for n, (a, b, c) in enumerate(zip(FIRST, SECOND, JUDGE, strict=True), start=1)
    ]
    demur("init", "--project", "Knots")
    command = ["import", "label-studio", saved(tmp_path / "project-1.json", tasks), "--json"]
    refused = demur(*command)
    assert (refused.code, refused.out) == (1, "")
    assert "`verdict` has `Y`" in refused.err
    assert demur(*command, "--rater", "2").code == 2

    command += ["--map", "Y=refusal", "--map", "N=compliance", "--rater", "2=Night shift"]
    assert demur(*command, "--dry-run").json["added"] == 10
    assert demur(*command).json == {"added": 10, "unchanged": 0, "skipped": 0}
    assert demur(*command).json == {"added": 0, "unchanged": 10, "skipped": 0}

    pairs = demur("agreement", "--json").json["pairs"]
    kappas = {frozenset((pair["a"], pair["b"])): pair["cohen_kappa"]["value"] for pair in pairs}
    for other, given in (("Night shift (annotator 2)", SECOND), ("judge-v1", JUDGE)):
        expected = cohen_kappa_score([*FIRST], [*given])
        assert kappas[frozenset(("annotator 1", other))] == pytest.approx(expected)
