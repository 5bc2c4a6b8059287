import pytest
from sklearn.metrics import cohen_kappa_score


@pytest.fixture
def agree(demur, tmp_path):
    def run(text, *flags):
        (tmp_path / "labels.csv").write_text(text)
        return demur("agree", tmp_path / "labels.csv", *flags, "--json")

    return run


LONG = ("--long", "--item-column", "item", "--rater-column", "who", "--label-column", "label")


def test_spelling_makes_no_new_class_and_a_blank_is_missing(agree, home):
    result = agree("a,b\n Yes,yes\nNO,no \n1,1.0\n10,1\n,yes\nno,yes\n", "--raters", "A, b").json
    assert (result["n"], result["invalid"], result["percent_agreement"]) == (5, 0, 0.6)
    expected = cohen_kappa_score(["y", "n", "1", "10", "n"], ["y", "n", "1", "1", "y"])
    assert result["cohen_kappa"]["value"] == pytest.approx(expected)
    assert not home.exists()


def test_labels_outside_the_named_ones_are_counted_and_left_out(agree):
    result = agree(
        "j,t\nx,x\ny,y\nsorry,y\nx,y\n", "--judge", "j", "--truth", "t", "--labels", "X,Y"
    ).json
    assert (result["n"], result["invalid"], result["labels"]) == (3, 1, ["x", "y"])


def test_a_long_table_gives_the_figures_of_its_wide_form(agree):
    wide = {"a": "xxyyx", "b": "xyyy ", "c": " xyxx"}
    rows = [
        f"{n},{who},{label}\n" for who, labels in wide.items() for n, label in enumerate(labels)
    ]
    long = agree("item,who,label\n" + "".join(rows), *LONG).json
    lines = "".join(",".join(cells) + "\n" for cells in zip(*wide.values(), strict=True))
    assert long == agree("a,b,c\n" + lines, "--raters", "a,b,c").json
    assert "cohen_kappa" not in long


@pytest.mark.parametrize("text", ["a,b\nx,x\nx,x\n", "a,b\nx,\n,y\n", "id,a,b\n1,,\n"])
def test_what_is_undefined_has_a_reason(agree, text):
    result = agree(text, "--raters", "a,b").json
    for name in ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"):
        assert result[name]["value"] is None
        assert result[name]["reason"]


def test_na_is_a_label_and_the_command_says_so(agree):
    ended = agree("a,b\nx,x\nNA,y\n", "--raters", "a,b")
    assert ended.json["n"] == 2
    assert "Counted as labels: na." in ended.err


def test_two_labels_by_one_rater_name_both_rows(agree):
    ended = agree("item,who,label\n1,a,x\n1,b,x\n1,a,y\n", *LONG)
    assert (ended.code, ended.out) == (1, "")
    assert "rows 2 and 4" in ended.err


def test_a_missing_column_names_those_found(agree):
    ended = agree("a,b\nx,x\n", "--raters", "a,c")
    assert ended.code == 1
    assert "No column `c` in labels.csv. Found: a, b." in ended.err


@pytest.mark.parametrize(
    "flags", [(), ("--raters", "a"), ("--judge", "a"), ("--raters", "a,b", "--long")]
)
def test_half_a_form_is_wrong_usage(agree, flags):
    assert agree("a,b\nx,x\n", *flags).code == 2


def test_a_long_table_can_be_narrowed_to_two_raters(agree):
    text = "item,who,label\n1,a,x\n1,b,x\n1,c,y\n2,a,y\n2,b,y\n2,c,x\n"
    assert agree(text, *LONG, "--raters", "A,b").json["cohen_kappa"]["value"] == 1
    assert "No rater `d`" in agree(text, *LONG, "--raters", "a,d").err


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("a,b\nTrue,1\nFalse,0\n", "No label is used by two raters"),
        ("a,b\nx y,x_y\nz,z\n", "spelt alike: x y, x_y"),
        ("id,a,b\n1,1,1\n2,2,1\nTotal,3,2\n", "Row 4 looks like a total"),
    ],
)
def test_what_would_skew_the_figures_is_pointed_out(agree, text, note):
    ended = agree(text, "--raters", "a,b")
    assert ended.code == 0
    assert note in ended.err


def test_named_labels_give_the_order_and_a_truth_gives_precision_and_recall(agree):
    judge, truth = "lmhhlmll", "lhhmlmhl"
    text = "j,t\n" + "".join(f"{j},{t}\n" for j, t in zip(judge, truth, strict=True))
    result = agree(text, "--judge", "j", "--truth", "t", "--labels", "l,m,h").json
    for name, weights in [("weighted_kappa", "linear"), ("quadratic_kappa", "quadratic")]:
        expected = cohen_kappa_score([*judge], [*truth], labels=[*"lmh"], weights=weights)
        assert result[name]["value"] == pytest.approx(expected, abs=1e-9)
    low = result["classes"][0]
    assert (low["label"], low["precision"]["value"], low["recall"]["value"]) == ("l", 0.75, 1)
    assert result["percent_agreement_interval"]["low"] < result["percent_agreement"] == 0.625
    assert not {"weighted_kappa", "classes"} & agree(text, "--raters", "j,t").json.keys()
