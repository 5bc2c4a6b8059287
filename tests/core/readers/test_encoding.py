import pytest

from core.errors import InvalidInput
from core.readers.read import read_upload
from core.readers.table import ReadOptions


def saved(prompt, encoding):
    return f"id,prompt\n1,{prompt}\n".encode(encoding)


def prompt_in(data, **options):
    return read_upload("items.csv", data, ReadOptions(**options)).rows[0].cells["prompt"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_needs_no_option_and_no_note(encoding):
    table = read_upload("items.csv", saved("Café 上不 🙂", encoding))
    assert table.rows[0].cells == {"id": "1", "prompt": "Café 上不 🙂"}
    assert table.notes == ()


@pytest.mark.parametrize(
    "prompt",
    [
        "café",
        "à",
        "It’s 5 €",
        "Größe „so“",
        "¿Qué año?",
        "ação",
        "“CAFÉ”",
        "«\xa0été\xa0»",
        "2 cm³",
    ],
)
def test_short_western_text_is_windows_1252(prompt):
    table = read_upload("items.csv", saved(prompt, "cp1252"))
    assert table.rows[0].cells["prompt"] == prompt
    assert table.notes == ("Read as Windows-1252.",)


@pytest.mark.parametrize(
    ("prompt", "encoding"),
    [
        ("Как дела?", "cp1251"),
        ("Да", "cp1251"),
        ("Καλημέρα", "cp1253"),
        ("Dzień był miły", "cp1250"),
        ("Děkuji", "cp1250"),
        ("Nasılsın", "cp1254"),
        ("What’s this?", "mac-roman"),
        ("café", "cp850"),
        ("你好", "gbk"),
        ("こんにちは", "shift-jis"),
        ("안녕", "euc-kr"),
    ],
)
def test_other_encodings_must_be_named(prompt, encoding):
    with pytest.raises(InvalidInput, match=r"line 2.*--encoding"):
        prompt_in(saved(prompt, encoding))
    assert prompt_in(saved(prompt, encoding), encoding=encoding) == prompt


def test_mixed_encodings_name_a_line_of_each():
    with pytest.raises(InvalidInput, match="line 3 is not UTF-8, but line 2"):
        prompt_in(saved("café", "utf-8") + "2,thé\n".encode("cp1252"))


@pytest.mark.parametrize("data", [saved("5 €", "utf-8")[:-2], saved("Hi", "utf-16")[:-1]])
def test_a_file_cut_inside_a_character_is_refused(data):
    with pytest.raises(InvalidInput, match=r"line 2.*cut off"):
        prompt_in(data)
