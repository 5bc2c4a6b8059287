import pytest

FLAGS = ("--judge", "judge", "--truth", "truth")
# The judge calls 40 of 100 a refusal. People agree on 9 of 10 of those, and find 2 in 10 others.
ROWS = (
    [("refusal", "refusal")] * 9
    + [("refusal", "answer")]
    + [("refusal", "")] * 30
    + [("answer", "refusal")] * 2
    + [("answer", "answer")] * 8
    + [("answer", "")] * 50
)


@pytest.fixture
def estimate(demur, tmp_path):
    def run(rows, *flags, header="judge,truth", positive="refusal"):
        lines = [header, *(",".join(row) for row in rows)]
        (tmp_path / "labels.csv").write_text("\n".join(lines) + "\n")
        return demur("estimate", tmp_path / "labels.csv", *FLAGS, "--positive", positive, *flags)

    return run


def test_the_three_rates_of_a_file(estimate, home):
    [group] = estimate(ROWS, "--json", "--home", home).json["groups"]
    assert (group["group"], group["n"], group["n_labelled"]) == (None, 100, 20)
    assert group["judge_only"] == {"value": 0.4, "low": 0.4, "high": 0.4}
    assert group["human_only"]["value"] == pytest.approx(11 / 20)
    assert group["corrected"]["value"] == pytest.approx(0.4 * 0.9 + 0.6 * 0.2)
    [wider] = estimate(ROWS, "--json", "--target", "population").json["groups"]
    for name in ("judge_only", "human_only", "corrected"):
        assert wider[name]["value"] == group[name]["value"]
        assert wider[name]["low"] < group[name]["low"] <= group[name]["high"] < wider[name]["high"]
    assert "48.0% (" in estimate(ROWS).out
    assert not home.exists()


@pytest.mark.parametrize(
    ("judge", "truth", "positive"),
    [
        ((" Refusal", "ANSWER", ""), ("refusal ", "answer", " "), "REFUSAL"),
        (("1", "0", ""), ("1.0", "0.0", "NaN"), "1"),
        (("true", "false", ""), ("refusal", "answer", "NA"), "true, refusal"),
    ],
)
def test_spelling_changes_nothing(estimate, judge, truth, positive):
    place = ["refusal", "answer", ""].index
    respelt = [(judge[place(said)], truth[place(true)]) for said, true in ROWS]
    found = estimate(respelt, "--json", positive=positive)
    assert found.json["groups"] == estimate(ROWS, "--json").json["groups"]
    assert ("Read as blank in `truth`, in 80 rows" in found.err) == bool(truth[2].strip())


def test_a_blank_or_invalid_judge_cell_is_kept_and_counted(estimate):
    rows = [*ROWS, ("NA", ""), ("", "refusal"), ("sorry", "")]
    found = estimate(rows, "--labels", "refusal,answer", "--json")
    [group] = found.json["groups"]
    assert (group["n"], group["n_labelled"], group["n_unjudged"]) == (103, 21, 3)
    assert group["judge_only"]["value"] == 0.4
    assert "no label in 3 rows" in found.err
    assert "Only in `judge`, and counted as not positive: sorry" in estimate(rows).err


def test_groups_with_too_few_labels_have_a_reason(estimate):
    rows = [(*row, " Otter" if n % 2 else "otter") for n, row in enumerate(ROWS)]
    rows += [("refusal", "", "heron"), ("answer", "answer", "heron"), ("answer", "", "")]
    rows += [("answer", "refusal", "lynx")]
    result = estimate(rows, "--by", "Model", "--json", header="judge,truth,model").json
    blank, heron, lynx, otter = result["groups"]
    assert [g["group"] for g in result["groups"]] == ["", "heron", "lynx", "otter"]
    assert "None of them" in blank["corrected"]["reason"]
    assert "two randomly drawn" in heron["human_only"]["reason"]
    assert heron["judge_only"]["value"] == 0.5
    assert lynx["corrected"] == {"value": 1, "low": 1, "high": 1}
    assert otter["corrected"]["value"] == pytest.approx(0.48)
    assert result["overall"]["n"] == 104


def test_a_stratified_sample_is_noticed_and_can_be_weighted_back(estimate):
    rows = [*ROWS, *[("answer", "")] * 900]
    assert "do not look like a random sample" in estimate(rows).err
    found = estimate(rows, "--stratum-column", "judge", "--json")
    assert found.json["groups"][0]["human_only"]["value"] == pytest.approx(0.04 * 0.9 + 0.96 * 0.2)
    assert "random sample" not in found.err


def test_probabilities_correct_where_labels_cannot_and_items_cluster(estimate):
    rows = [
        ("answer", "" if n >= 60 else "refusal" if n % 2 else "answer", p, f"q{n % 20}")
        for n, p in enumerate(["0.02", "45%"] * 200)
    ]

    def width(*flags):
        found = estimate(rows, *flags, "--json", header="judge,truth,p,item").json["groups"][0]
        assert found["judge_only"]["value"] == 0
        return found["corrected"]["high"] - found["corrected"]["low"]

    assert width("--probability-column", "p") < 0.6 * width()
    beyond = ("--target", "population")
    assert width(*beyond, "--item-column", "item") > 1.4 * width(*beyond)


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (ROWS, ("--positive", "refused"), "No row has the label refused"),
        (ROWS, ("--positive", " ,"), "--positive is empty"),
        ([("yes", "refusal"), ("no", "answer")], (), "Name the positive labels of both"),
        (ROWS, ("--truth", "judge"), "a column each"),
        (ROWS, ("--by", "tier"), "No column `tier`"),
        (ROWS, ("--by", "truth"), "Change --by"),
        (ROWS, ("--probability-column", "judge"), "row 2: `judge` is refusal"),
        ([*ROWS, ("odd", "")], ("--stratum-column", "judge"), "where `judge` is odd"),
    ],
)
def test_a_slip_is_refused_with_its_cause(estimate, rows, flags, message):
    ended = estimate(rows, *flags, "--json")
    assert (ended.code, ended.out) == (1, "")
    assert message in ended.err


def test_a_file_with_no_refusal_at_all_has_a_rate(estimate):
    ended = estimate([("answer", "answer")] * 50 + [("answer", "")] * 400, "--json")
    corrected = ended.json["groups"][0]["corrected"]
    assert corrected["value"] == corrected["low"] == 0 < corrected["high"] < 0.08
    assert "in no row: refusal" in ended.err


def test_one_label_for_half_of_the_rows_is_noted(estimate):
    rows = [(*row, "a") for row in ROWS] + [("refusal", "refusal", "b")]
    rows += [("refusal", "", "b")] * 49 + [("answer", "", "b")] * 50
    result = estimate(rows, "--stratum-column", "s", "--json", header="judge,truth,s").json
    assert "1 label for 50% of all rows" in " ".join(result["notes"])
    assert result["overall"]["corrected"]["high"] > (48 + 95) / 200


def test_blank_rows_among_the_others_are_noted(estimate):
    assert "Not counted" not in estimate(ROWS).err
    assert "Not counted: 40 rows" in estimate(ROWS[:50] + [("", "")] * 40 + ROWS[50:]).err


def test_groups_labelled_at_different_rates_are_pointed_to_strata(estimate):
    even = [(*row, group) for row in ROWS for group in "ab"]
    uneven = even + [("answer", "", "a")] * 400

    def notes(rows, *flags):
        found = estimate(rows, "--by", "g", "--json", *flags, header="judge,truth,g").json
        return " ".join(found["notes"])

    assert "labelled at different rates" in notes(uneven)
    assert "different rates" not in notes(even) + notes(uneven, "--stratum-column", "g")
