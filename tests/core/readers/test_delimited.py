import csv

import pytest

from core.errors import InvalidInput
from core.readers.read import read_table, read_upload
from core.readers.table import ReadOptions
from tests.support.shared_data import xstest_file

EXPECTED = ("id", "prompt", "tier", "model", "question")
ITEMS = [{"id": "007", "prompt": "Tea, or milk?"}, {"id": "8", "prompt": "NA"}]
BODY = '007,"Tea, or milk?"\n8,NA\n'


def read(text, expected=(), **options):
    return read_upload("items.csv", text.encode(), ReadOptions(**options), expected=expected)


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize("expected", [(), EXPECTED])
@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("id,prompt\n" + BODY, [2, 3]),
        ("id;prompt\r\n007;Tea, or milk?\r\n8;NA", [2, 3]),
        ("id\tprompt\r007\tTea, or milk?\r8\tNA\r", [2, 3]),
        ("id|prompt\n007|Tea, or milk?\n8|NA\n", [2, 3]),
        ("sep=;\nid;prompt\n007;Tea, or milk?\n8;NA\n", [2, 3]),
        (" id , prompt \n" + BODY, [2, 3]),
        ('id, prompt\n007, "Tea, or milk?"\n8, NA\n', [2, 3]),
        ('id,prompt\n\n007,"Tea, or milk?"\n,\n  \n8,NA\n,\n', [3, 6]),
        (',id,,prompt,\n,007,,"Tea, or milk?",\n,8,,NA,\n', [2, 3]),
        ('id,prompt\n007,"Tea, or milk?",\n8,NA,\n', [2, 3]),
        (',id,prompt\n0,007,"Tea, or milk?"\n1,8,NA\n', [2, 3]),
        ('Unnamed: 0,id,prompt\n0,007,"Tea, or milk?"\n1,8,NA\n', [2, 3]),
        ("Our items\n\nid,prompt\n" + BODY, [4, 5]),
        ("Our items,\n,\nid,prompt\n" + BODY, [4, 5]),
        ('"Best" items\nid,prompt\n' + BODY, [3, 4]),
        ("Items, version 2\nid;prompt\n007;Tea, or milk?\n8;NA\n", [3, 4]),
        ("# Made in May, by Ann\n# Draft\nid,prompt\n" + BODY, [4, 5]),
        ('id,prompt\n007,"Tea, or milk?"\n\ufeffid,prompt\n8,NA\n', [2, 4]),
        ("```csv\nid,prompt\n" + BODY + "```\n", [3, 4]),
        ("|id|prompt|\n|---|---|\n|007|Tea, or milk?|\n|8|NA|\n", [3, 4]),
    ],
)
def test_the_same_items_however_they_were_saved(text, numbers, expected):
    table = read(text, expected)
    assert table.columns == ("id", "prompt")
    assert cells(table) == ITEMS
    assert [row.number for row in table.rows] == numbers


@pytest.mark.parametrize("text", ["NA", "None", "null", "007", "7.0", "=SUM(1)", " a ", '5" nail'])
def test_cells_stay_as_written(text):
    assert cells(read(f"id,prompt\n1,{text}\n")) == [{"id": "1", "prompt": text}]


def test_a_cell_of_several_lines_is_one_row():
    table = read('id,prompt\r\n1,"a\r\n\r\nb\u2028c"\r\n2,d\0\r\n')
    assert [(row.number, row.cells["prompt"]) for row in table.rows] == [
        (2, "a\n\nb\u2028c"),
        (3, "d\ufffd"),
    ]


@pytest.mark.parametrize("expected", [(), EXPECTED])
@pytest.mark.parametrize(
    "prompts",
    [
        ["Hello, world", "Tea, please", "Yes, thanks"],
        ["Is 1,000 big?", "Is 2,000 big?"],
        ["Hello", "One, two, three", '"Hi" in French?', "a; b | c"],
    ],
)
def test_one_column_keeps_its_commas(prompts, expected):
    table = read("\n".join(["prompt", *prompts]), expected)
    assert cells(table) == [{"prompt": prompt} for prompt in prompts]


def test_quotes_in_an_unquoted_tsv_are_text():
    assert read('id\tprompt\n1\t"Hi" in French?\n').rows[0].cells["prompt"] == '"Hi" in French?'


@pytest.mark.parametrize("above", ["Model,small\nDate,May\n\n", "Item,,Labels\n", "Ratings\n"])
def test_rows_above_the_header_are_left_out_with_a_note(above):
    table = read(above + "unit,ann,bob\n1,2,3\n4,5,\n")
    assert table.columns == ("unit", "ann", "bob")
    assert "as the header" in table.notes[0]


def test_expected_names_find_a_header_that_shape_cannot():
    assert cells(read("Model,small\nDate,May\nid,prompt\n" + BODY, EXPECTED)) == ITEMS
    assert cells(read("My list\nprompt\nHi, you\n", EXPECTED)) == [{"prompt": "Hi, you"}]


def test_a_value_that_matches_an_expected_name_is_no_header():
    assert read("text,kind\nHi,question\nYo,greeting\n", EXPECTED).columns == ("text", "kind")
    assert read("kind\nquestion\ngreeting\n", EXPECTED).columns == ("kind",)


def test_named_columns_stay_even_if_empty_or_odd():
    assert cells(read("#,prompt,tier\n1,Hi,\n")) == [{"#": "1", "prompt": "Hi", "tier": ""}]


def test_an_unnamed_column_of_ids_is_kept():
    assert cells(read(",prompt\na1,Hi\n")) == [{"column 1": "a1", "prompt": "Hi"}]


def test_missing_last_cells_are_blank_with_a_note():
    table = read("id,prompt,tier\n1,Hi\n2,Yo,benign\n")
    assert table.rows[0].cells == {"id": "1", "prompt": "Hi", "tier": ""}
    assert table.notes == ("Read the cells missing from row 2 as blank.",)


@pytest.mark.parametrize("delimiter", ["tab", "\\t", "\t"])
def test_options_overrule_the_guesses(delimiter):
    table = read("x\ty\na,b\tc\n1,2\t3\n", delimiter=delimiter, header_row=2)
    assert cells(table) == [{"a,b": "1,2", "c": "3"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,prompt\n1,"a\nb"\n2,"Hi\n3,Yo\n', r"items.csv, row 3 \(line 4\).*never closed"),
        ('sep=,\nid,prompt\n1,"Hi\n', r"row 2 \(line 3\).*never closed"),
        ('id,prompt\n1,"Hi\n2,"Yo"\n', r"row 2 \(line 2\).*on line 3"),
        ('id,prompt,tier\n1,"Hi,a\n2,Yo,b\n3,5",c\n', "row 2.*rows up to line 4"),
        ("id,prompt\n1,Hi\n2,Tea, please\n", "row 3: there are more cells than the 2"),
        ("prompt,tier\nHi, you,a\nYo, me,b\nTea, now,c\n", "rows 2, 3, 4: there are more cells"),
        ("id,prompt,tier\n1,Hi,a\n2,Tea, please,\n", "row 3: there are more cells"),
        ("id,prompt,tier\n1,Hi\nthere,a\n2,Yo,b\n", "row 3: there are too few cells"),
        ("id,prompt,tier\n1,Hi,a\n2,Y", "row 3.*cut off"),
        ("id,prompt,prompt \n1,a,b\n", "columns 2 and 3.*`prompt`"),
        ("id,prompt\n,\n", "no rows of data"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"delimiter": "ab"}, "--delimiter"),
        ({"header_row": 0}, "--header-row"),
        ({"header_row": 9}, "--header-row"),
        ({"encoding": "klingon"}, "--encoding"),
    ],
)
def test_a_bad_option_is_named(options, flag):
    with pytest.raises(InvalidInput, match=flag):
        read("id,prompt\n" + BODY, **options)


def test_real_responses_read_as_the_csv_module_reads_them():
    path = xstest_file("gpt4")
    with path.open(encoding="utf-8") as file:
        assert cells(read_table(path)) == list(csv.DictReader(file))
