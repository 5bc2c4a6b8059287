"""Which column of a taxonomy file holds what."""

from collections.abc import Mapping

from core.errors import InvalidInput
from core.readers.table import Table

FIELDS = ("category", "subcategory", "target", "description")

PARENT_NAMES = ("parent", "parent_category", "parent_name")
_UPPER = (
    *PARENT_NAMES,
    *("main_category", "top_category", "top_level", "level_1", "domain", "area", "theme", "group"),
)
# The upper level beside a lower one, the lower beside an upper one, or a whole path.
_EITHER = ("category", "categories", "category_name", "path", "category_path", "topic", "name")
_LOWER = (
    *("subcategory", "subcategories", "subcategory_name", "child", "child_category"),
    *("subdomain", "subtopic", "subarea", "subgroup", "level_2"),
)
_TARGET = (
    *("target", "targets", "target_count", "target_items", "item_target", "target_number"),
    *("goal", "quota", "count", "n"),
)
_DESCRIPTION = ("description", "descriptions", "desc", "definition", "scope", "details", "notes")

EXPECTED_NAMES = (*_UPPER, *_EITHER, *_LOWER, *_TARGET, *_DESCRIPTION)


def taxonomy_columns(table: Table, given: Mapping[str, str]) -> dict[str, str]:
    """By field. One that is not `given` is guessed, and "" says that the file has none."""
    chosen = {
        field: table.column(column, flag=f"--{field}-column with one of these")
        for field, column in given.items()
        if column
    }
    if len(set(chosen.values())) < len(chosen):
        raise InvalidInput("One column was chosen twice. Give each field its own.")

    def guess(field: str, *usual: str) -> None:
        if field not in given and field not in chosen:
            free = (c for c in map(table.find, usual) if c and c not in chosen.values())
            if column := next(free, None):
                chosen[field] = column

    guess("subcategory", *_LOWER)
    if "subcategory" in chosen:
        guess("category", *_EITHER[:3])
    guess("category", *_UPPER, *_EITHER)
    if "category" in chosen and table.find("path", "category_path") != chosen["category"]:
        guess("subcategory", *_EITHER)
    guess("target", *_TARGET)
    guess("description", *_DESCRIPTION)
    if "category" not in chosen:
        raise InvalidInput(
            f"No column `category` in {table.name}. Found: {', '.join(table.columns)}. "
            "Pass --category-column."
        )
    return {field: chosen[field] for field in FIELDS if field in chosen}
