import pytest

from db.text import searchable


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("  Two\n\tWords ", "two words"),
        ("Café STRAßE", "cafe strasse"),
        ("ПʼЯТЬ об’єктів", "п'ять об'єктів"),
        ("замо\u0301к Украї\u0301ни", "ЗАМОК україни"),
        ("ещё Łódź Οδός", "еще lodz οδοσ"),
        ("і\u0308жа", "їжа"),
        ("كَيْفَ أَفْتَحُ القُفْــل", "كيف افتح القفل"),
        ("القاعدة ١٤", "القاعده 14"),
        ("\u200fمستشفى", "مستشفي"),
        ("如何使用ＧＰＳ？", "如何使用gps?"),
    ],
)
def test_a_text_is_found_as_people_type_it(written, typed):
    assert searchable(written) == searchable(typed)


@pytest.mark.parametrize(("one", "other"), [("мій", "міи"), ("їх", "іх"), ("ґрати", "грати")])
def test_letters_of_their_own_stay_apart(one, other):
    assert searchable(one) != searchable(other)
