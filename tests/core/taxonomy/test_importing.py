import pytest

from core.errors import Conflict, InvalidInput
from core.taxonomy.editing import merge_categories, move_category, rename_category
from core.taxonomy.fields import target_in

WANTED = {"Kit": None, "Kit > Locks": 9, "Kit > Care": 6, "Radio": 4}
LAYOUTS = [
    "category,subcategory,target\nKit,Locks,9\nkit,Care,6\nRadio,,4\n",
    "Category;Sub-category;Target count\nKit;Locks;9,0\n;Care;6\nRadio;;4\nTotal;;19\n",
    "Parent,Child,Goal\nKit,,\n,Locks,9\n,Care,6\nRadio,,4\n",
    "domain,category,target\nKit,Locks,9\n〃,Care,6\nRadio,,4\n",
    "parent,category,target\nKit,Locks,9\n,Care,6\nRadio,,4\n",
    "name,parent,target\nLocks,Kit,9\nCare,Kit,6\nRadio,,4\n",
    "parent,name,target\n,Kit,\nKit,Locks,9\nKit,Care,6\n,Radio,4\n",
    "path,name,target\nKit > Locks,Locks,9\nKit>Care,Care,6\nRadio,Radio,4\nRadio,Radio,4\n",
]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("text", LAYOUTS)
def test_each_usual_layout_gives_the_same_taxonomy_once(taxonomy, text):
    assert taxonomy.load(text).counts == {"added": 4, "updated": 0, "unchanged": 0}
    assert taxonomy.load(text).counts == {"added": 0, "updated": 0, "unchanged": 4}
    assert taxonomy.targets == WANTED


def test_an_import_updates_and_never_removes(stocked):
    before = stocked.targets
    text = "category,target,description\nKit > Locks,,Keys too.\nradio,8,\nCare,1,\n"
    preview = stocked.load(text, preview=True)
    assert stocked.targets == before
    assert stocked.load(text, seen=preview).counts == {"added": 1, "updated": 2, "unchanged": 1}
    assert stocked.targets == before | {"Radio": 8, "Care": 1}
    assert stocked["Kit > Locks"].description == "Keys too."


def test_every_bad_row_is_named_and_nothing_is_stored(taxonomy):
    with pytest.raises(InvalidInput) as error:
        taxonomy.load(
            "category,subcategory,target\n,Lost,1\nKit,Locks,9\nKit,Care,some\n"
            "Kit,locks,8\nKit,a > b,1\n,,5\n"
        )
    for part in [
        "row 2: `category` is empty",
        "row 4: The target `some`",
        "row 5: `Kit > locks` has another target in row 3",
        "row 6: The row gives 3 levels",
        "row 7: The row names no category",
    ]:
        assert part in str(error.value)
    assert taxonomy.targets == {}


def test_an_old_file_undoes_no_rename_or_merge(taxonomy):
    taxonomy.load(LAYOUTS[0])
    merge_categories(*taxonomy.scope, taxonomy["Kit > Care"], taxonomy["Kit > Locks"])
    rename_category(*taxonomy.scope, taxonomy["Kit"], "Gear")
    move_category(*taxonomy.scope, taxonomy["Radio"], taxonomy["Gear"])
    done = taxonomy.load(LAYOUTS[0] + "Kit,Boots,3\n")
    assert taxonomy.targets == {
        "Gear": None,
        "Gear > Locks": 15,
        "Gear > Radio": 4,
        "Gear > Boots": 3,
    }
    assert "Kit is now Gear" in done.notes[0]
    with pytest.raises(InvalidInput, match="`Radio` is now Gear > Radio"):
        taxonomy.load("category\nRadio > Aerials\n")


def test_a_change_after_the_preview_stops_the_import(stocked):
    preview = stocked.load("category,target\nRadio,8\n", preview=True)
    stocked.load("category,target\nRadio,5\n")
    with pytest.raises(Conflict):
        stocked.load("category,target\nRadio,8\n", seen=preview)
    assert stocked["Radio"].target == 5


def test_a_likely_slip_is_pointed_out(stocked):
    assert "`Radio` and `Radio.`" in stocked.load("category\nRadio.\n").notes[0]


def test_a_sign_inside_a_name_parts_nothing(taxonomy):
    taxonomy.load("category\nLoads >5 t\n<b>bold</b>\n")
    assert list(taxonomy.targets) == ["Loads >5 t", "<b>bold</b>"]


def test_targets_are_read_as_spreadsheets_show_them():
    cells = ["1200", "1,200", "1\u202f200", "1200.0", "1200,00", "١٢٠٠", "１２００"]
    assert set(map(target_in, cells)) == {1200}
    for cell in ["1.200", "2.5", "-3", "10%", "12,34", "9" * 5000, "2000000"]:
        with pytest.raises(InvalidInput):
            target_in(cell)
