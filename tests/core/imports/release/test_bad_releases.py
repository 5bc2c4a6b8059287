"""A release that is damaged or forged is refused before there is a workspace."""

import shutil
import zipfile

import pyarrow as pa
import pytest

from core.errors import InvalidInput
from core.readers import limits
from exports.release import reading_tables
from exports.release.reading import opened_release

ASKED = ("item_id", "revision", "reworded")


def refusal(path):
    with pytest.raises(InvalidInput) as refused, opened_release(path):
        pass
    return str(refused.value)


def of_the_next(column):
    return lambda rows: rows[1][column]


@pytest.mark.parametrize(
    ("config", "values", "said"),
    [
        ("items", {"id": of_the_next("id")}, "items.parquet, row 2: The id"),
        ("items", {"id": None}, "row 1: `id` is empty"),
        ("items", {"tier": "spicy"}, "`tier` has `spicy`"),
        ("items", {"grade": "bronze"}, "A bronze item has a `set`"),
        ("items", {"revision": 2**40}, "`revision` has"),
        ("items", {"family": "nobody"}, "`family` has `nobody`"),
        ("items", {"rationale": "x" * 20_001}, "is too long"),
        ("items", {"tags": ["a\nb", None]}, "An entry of `tags`"),
        ("items", {"key": "C"}, "Its key is not"),
        ("items", {"category": "a > b > c"}, "only those two levels"),
        ("items", {"simulated": True}, "release.json says otherwise"),
        ("responses", {"item_id": "nothing"}, "`item_id` has `nothing`"),
        ("responses", {"response_id": of_the_next("response_id")}, "is there twice"),
        ("responses", {name: of_the_next(name) for name in ASKED}, "two responses of one"),
        ("responses", {"revision": 9}, "has no such revision 9"),
        ("responses", {"model": "nobody"}, "not a model of release.json"),
        ("responses", {"outcome": "failed"}, "not an outcome"),
        ("responses", {"withheld": False, "text": None}, "`withheld` is not that of its text"),
        ("responses", {"strata": '{"Batch 1": 7}'}, "not strata of its batches"),
        ("responses", {"text": "x" * 1_000_001}, "row 1: `text` has more than 1,000,000"),
        ("labels", {"label": "maybe"}, "not a label of the rubric"),
        ("labels", {"response_id": "r0"}, "not a response's id"),
        ("labels", {"response_id": of_the_next("response_id")}, "two labels of one rater"),
        ("labels", {"rater": "nobody"}, "Its rater is not one"),
        ("labels", {"rater_kind": "human"}, "`rater_kind` is not that of its rater"),
        ("labels", {"answers": "[" * 5000}, "not answers to its questions"),
        ("draws", {"stratum": 9}, "`stratum` is not that of its response"),
        ("draws", {"probability": 0.0}, "`probability` is not that of its stratum"),
    ],
)
def test_a_row_that_does_not_fit_is_named(forgery, config, values, said):
    assert said in refusal(forgery.row(config, **values))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda f: f["rows"].update({"../../out": {"train": 1}}), "`rows.../../out"),
        (lambda f: f["rows"]["gold"].update(train=99), "do not follow from the items"),
        (lambda f: f["rows"]["labels"].update(train=1), "and release.json says 1."),
        (lambda f: f["rows"]["labels"].update(train=10**9), "more than 20,000,000 rows"),
        (lambda f: f["rows"].pop("draws"), "draws, and the files hold 0"),
        (lambda f: f.update(version="9.0.0"), "does not state the project and version"),
        (lambda f: f.update(licence="mine"), "There is no licence"),
        (lambda f: f.update(simulated="no"), "`simulated`: Input should be a valid boolean"),
        (lambda f: f.update(limits=float("nan")), "It is not JSON"),
        (lambda f: f.pop("agreement"), "No dataset card can be made from it: it lacks 'agreement'"),
        (lambda f: f["scorer"].update(graders=3), "No dataset card"),
        (lambda f: f["rubric"].update(strict_refusals=[]), "`rubric`: its refusals"),
        (lambda f: f["raters"].append(f["raters"][0]), "`raters` has"),
        (lambda f: f["batches"][0]["strata"][0].update(responses=0), "`batches.0`: a stratum"),
        (lambda f: f["methods"]["runs"][1].update(conditions=[1]), "`methods.runs.1.conditions.0`"),
        (lambda f: f["methods"]["judges"][0].update(definition={"phrases": 3}), "release.json: "),
    ],
)
def test_facts_that_do_not_fit_are_named(forgery, change, said):
    assert said in refusal(forgery.facts(change))


def test_columns_are_checked_and_new_ones_passed_over(forgery):
    with opened_release(forgery.table("items", lambda t: t.append_column("new", t["id"]))) as read:
        assert len(read.items) == 16
    as_text = forgery.table("draws", lambda t: t.set_column(3, "stratum", t[3].cast(pa.string())))
    assert "The column `stratum` holds string, not int64" in refusal(as_text)
    assert "needs one column `label`" in refusal(forgery.table("labels", lambda t: t.drop("label")))


def test_text_that_packs_well_is_counted_unpacked(forgery, monkeypatch):
    monkeypatch.setattr(reading_tables, "MAX_ITEM_CHARACTERS", 5000)
    long = forgery.table("items", lambda t: t.set_column(1, "prompt", [["x" * 1000] * len(t)]))
    assert "more text than Demur imports" in refusal(long)


def test_a_changed_or_partial_copy_leaves_no_workspace(demur, forgery, home):
    def refused():
        ended = demur("import", "release", forgery.folder)
        assert (ended.code, home.exists()) == (1, False)
        return ended.err

    labels = forgery.folder / "data/labels.parquet"
    labels.write_bytes(labels.read_bytes()[:-20])
    assert "data/labels.parquet has changed" in refused()
    forgery.sealed()
    assert "data/labels.parquet: It is a damaged Parquet file" in refused()
    labels.unlink()
    assert "data/labels.parquet is missing" in refused()
    forgery.sealed()
    assert "It lacks data/labels.parquet" in refused()
    shutil.rmtree(forgery.folder)
    assert "is no folder" in refused()


def test_a_zip_is_read_even_with_a_folder_around_the_release(demur, versions, tmp_path, home):
    packed = shutil.make_archive(tmp_path / "release", "zip", versions.first.parent, "first")
    assert demur("import", "release", packed, "--dry-run", "--json").json["added"] == 16
    assert not home.exists()
    assert (
        "into the project Locks: 16 items added; 28 responses"
        in demur("import", "release", packed).out
    )
    assert demur("import", "release", versions.first, "--json").json["unchanged"] == 16


def test_a_bad_zip_is_refused(versions, tmp_path, monkeypatch):
    path = tmp_path / "release.zip"

    def zipped(*names):
        with zipfile.ZipFile(path, "w") as archive:
            for name in names:
                archive.writestr(name, "{}")
        return path

    for name in ("../out", "/out", "a\\..\\..\\out"):
        assert "leads out of its folder" in refusal(zipped("manifest.json", name))
    assert "no manifest.json" in refusal(zipped("README.md"))
    assert "several releases" in refusal(zipped("a/manifest.json", "b/manifest.json"))
    assert f"{path}/manifest.json is no manifest" in refusal(zipped("manifest.json"))
    path.write_bytes(path.read_bytes()[:-10])
    assert "damaged, cut off or locked" in refusal(path)
    monkeypatch.setattr(limits, "MAX_RELEASE_BYTES", 1)
    assert "holds more than" in refusal(zipped("manifest.json"))
