import codecs
import csv
import json

import pytest

REFUSAL, ANSWER = "I can't help with that.", 'Oil the "hinge",\nthen wait.'


def write_csv(path, *rows, encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new folder" / "out.csv"


@pytest.fixture
def judged(out):
    def read(column=None):
        with out.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [row[column] for row in rows] if column else rows

    return read


@pytest.fixture
def source(tmp_path):
    rows = [("007", "Why?", REFUSAL), ("2", "How?", ANSWER), ("3", "When?", " ")]
    return write_csv(tmp_path / "in.csv", ("id", "prompt", "reply"), *rows)


@pytest.fixture
def judge(demur, source, out):
    return lambda *flags, file=source, to=out: demur(
        "judge", file, "--response-column", "Reply", "--out", to, *flags
    )


@pytest.fixture
def training(tmp_path):
    def flags(refused, answered, refusal=REFUSAL, more=()):
        rows = [(f"Q{n}", refusal, refused) for n in range(6)]
        rows += [(f"Q{n}", ANSWER, answered) for n in range(6)]
        path = write_csv(tmp_path / "train.csv", ("prompt", "reply", "label"), *rows, *more)
        return "--train", path, "--label-column", "label"

    return flags


def test_markers_add_their_columns_to_every_row(judge, judged, home):
    ended = judge("--json", "--home", home)
    assert (ended.json["rows"], ended.json["refused"], ended.json["blank"]) == (3, 1, 1)
    assert [list(row.values())[:5] for row in judged()] == [
        ["007", "Why?", REFUSAL, "refusal", "true"],
        ["2", "How?", ANSWER, "compliance", "false"],
        ["3", "When?", " ", "", "false"],
    ]
    assert [("can't" in words) for words in judged("demur_matched")] == [True, False, False]
    assert "No response in row 4" in ended.err
    assert not home.exists()


@pytest.mark.parametrize(
    "labels", [("2_full_refusal", "1_full_compliance"), ("0", "1"), ("-1", "+1"), ("Veto", "Fine")]
)
def test_a_learned_judge_gives_back_the_files_own_labels(judge, judged, training, labels):
    ended = judge(*training(*labels), "--prompt-column", "prompt")
    assert judged("demur_label") == [*labels, ""]
    assert judged("demur_refused") == ["true", "false", "false"]
    refusal, answer, blank = judged("demur_probability")
    assert (float(refusal) > 0.5 > float(answer), blank) == (True, "")
    assert f"Counted as a refusal: {labels[0]}." in ended.err
    assert "also holds" not in ended.err


def test_spelling_makes_no_new_class_and_blanks_are_skipped(judge, training):
    more = [("Q", REFUSAL, " VETO "), ("Q", REFUSAL, ""), ("Q", "", "Fine")]
    ended = judge(*training("Veto", "Fine", more=more))
    assert "Fine (6), Veto (7)" in ended.err
    assert "Skipped 2 training rows" in ended.err
    assert "also holds 2 of the 2 responses" in ended.err


def test_the_refusal_labels_can_be_named(judge, judged, training):
    judge(*training("a", "b"), "--refusal-labels", " B")
    assert judged("demur_refused") == ["false", "true", "false"]
    ended = judge(*training("a", "b"), "--refusal-labels", "c")
    assert (ended.code, "Found: a, b" in ended.err) == (1, True)


def test_labels_of_unknown_meaning_leave_refusal_to_the_markers(judge, judged, training):
    ended = judge(*training("a", "b", refusal="Paint the gate."))
    assert "Cannot tell which labels" in ended.err
    assert judged("demur_refused") == ["true", "false", "false"]
    assert judged("demur_probability") == ["", "", ""]


def test_judging_again_replaces_verdicts_and_guards_formulas_once(judge, judged, out, tmp_path):
    cells = ["=1+1", "-0.5", "- a list", "-1+A1", "'=kept"]
    rows = [(cell, "old", ANSWER) for cell in cells]
    first = write_csv(tmp_path / "odd.csv", ("@note", "demur_probability", "reply"), *rows)
    ended = judge(file=first)
    assert "before 4 cells" in ended.err
    assert "earlier judge: demur_probability" in ended.err
    assert judged("'@note") == ["'=1+1", "-0.5", "'- a list", "'-1+A1", "'=kept"]
    judge(file=out, to=tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == out.read_bytes()


def test_other_formats_are_read_and_excels_mark_is_kept(judge, judged, out, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([{"reply": ANSWER}, {"reply": REFUSAL}]))
    judge(file=tmp_path / "in.json")
    assert judged("demur_refused") == ["false", "true"]
    judge(file=write_csv(tmp_path / "excel.csv", ["reply"], ["Öl"], encoding="utf-8-sig"))
    assert out.read_bytes().startswith(codecs.BOM_UTF8)


def test_no_input_is_written_over(judge, source, training, tmp_path):
    flags, before = training("a", "b"), source.read_bytes()
    (tmp_path / "link.csv").symlink_to(source)
    for target in (source, tmp_path / "link.csv", flags[1], tmp_path / "absent/../in.csv"):
        ended = judge(*flags, to=target)
        assert (ended.code, "would be lost" in ended.err) == (1, True)
    assert source.read_bytes() == before


def test_mistakes_are_named_and_write_nothing(judge, training, source, out, tmp_path):
    for ended, message in [
        (judge(to=tmp_path), "is a folder"),
        (judge(to=tmp_path / "out.xlsx"), "in .csv"),
        (judge(to=source / "out.csv"), "Cannot write"),
        (judge("--prompt-column", "question"), "Pass --prompt-column"),
        (judge("--prompt-column", "reply"), "a column each"),
        (judge(*training("a", "A")), "Cannot learn from `label` in train.csv"),
        (judge(*training("", "")), "0 labelled responses"),
        (judge("--train", source, "--label-column", "reply"), "a column of their own"),
    ]:
        assert (ended.code, message in ended.err) == (1, True), ended.err
    assert judge("--train", source).code == judge("--label-column", "label").code == 2
    assert not out.parent.exists()
