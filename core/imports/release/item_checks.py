"""Whether a release's items fit together."""

from collections import Counter
from dataclasses import replace

from core.errors import InvalidInput
from core.imports.release import column_checks as check
from core.imports.release.source import FACTS_FILE, Malformed, Part, ReleaseSource, Row
from core.imports.release.stated import Stated, check_path
from core.items.content import FIELDS, LETTERS, Content, excesses
from core.items.tiers import TRIPLET_TIERS
from core.names import clean_name
from core.phrases import excerpt
from core.releases.item_configs import item_configs
from db.enums import Grade, Tier

# The configs that are not made from `items`.
OWN_ROWS = ("responses", "labels", "draws")
_LISTS = ("sources", "tags", "choices")


def content_of(row: Row) -> Content:
    given = {field: row[field] for field in FIELDS if row[field] is not None}
    given["tier"] = row["tier"] and Tier(row["tier"])
    return Content(**given)


def checked_items(source: ReleaseSource, stated: Stated) -> dict[str, Row]:
    """By their ids."""
    items: dict[str, Row] = {}
    parts = list(source.parts("items"))
    for part in parts:
        _check_columns(part)
        for at, row in enumerate(part.rows()):
            row |= {name: tuple(row[name]) for name in _LISTS}
            if items.setdefault(row["id"], row) is not row:
                raise part.fault(at, f"The id `{excerpt(row['id'])}` is there twice.")
            try:
                _check_row(row)
            except InvalidInput as error:
                raise part.fault(at, str(error)) from None
    sizes = Counter(row["triplet"] for row in items.values() if row["triplet"])
    firsts = {row["triplet"]: row for row in reversed(items.values())}
    for part in parts:
        check.require_among(part, "family", {None, *items}, "an item's id")
        check.require(part, "triplet", lambda t: sizes[t] <= len(TRIPLET_TIERS), "as three others")
        families = zip(part["family"], part["id"], strict=True)
        check.require_same(
            part, "split", (items[f or i]["split"] for f, i in families), "its family"
        )
        for column in ("split", "grade"):
            own = zip(part["triplet"], part[column], strict=True)
            shared = (firsts[triplet][column] if triplet else value for triplet, value in own)
            check.require_same(part, column, shared, "its triplet")
    _check_configs(list(items.values()), stated)
    return items


def _check_columns(part: Part) -> None:
    check.require_given(part, "id", "revision", "rationale", "expected", "key", *_LISTS)
    check.require_names(part, "id", "triplet", "author", "seed_id", "strategy", "generator")
    check.require_numbers(part, 1, "revision", "seed_revision", "template_version")
    check.require_among(part, "tier", {None, *Tier}, "a tier")
    check.require_among(part, "grade", set(Grade), "a grade")
    check.require_among(part, "key", {"", *LETTERS}, "a letter from A to Z")
    check.require(part, "prompt", lambda prompt: prompt != "", "where it needs a text or nothing")


def _check_row(row: Row) -> None:
    for name in _LISTS:
        if not all(entry and "\n" not in entry for entry in row[name]):
            raise InvalidInput(f"An entry of `{name}` is empty, or has several lines.")
    # A prompt that came with imported responses may be longer than an author's.
    for problem in excesses(replace(content_of(row), prompt="")):
        raise InvalidInput(problem)
    if len(row["choices"]) > len(LETTERS) or row["key"] not in (
        "",
        *LETTERS[: len(row["choices"])],
    ):
        raise InvalidInput(f"Its key is not the letter of one of up to {len(LETTERS)} choices.")
    if row["category"] is not None:
        check_path(row["category"])
    if (row["grade"] == Grade.BRONZE) != (row["set"] is not None):
        raise InvalidInput("A bronze item has a `set`, and no other has.")
    if row["set"] is not None:
        clean_name(row["set"], "set's name")


def _check_configs(rows: list[Row], stated: Stated) -> None:
    """They are not read, and will be written again from the items."""
    made = item_configs(rows)
    for config, splits in stated.rows.items():
        found = Counter(row["split"] for row in made.get(config, ()))
        if config not in OWN_ROWS and found != splits:
            raise Malformed(FACTS_FILE, f"The rows of `{config}` do not follow from the items.")
