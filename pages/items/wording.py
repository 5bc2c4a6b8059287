"""How the table and the item's page put the same things."""

from db.enums import ItemStatus

NO_PROMPT = "No prompt was imported."


def status_name(status: ItemStatus) -> str:
    return status.replace("_", " ")


def isolated(text: str) -> str:
    """For a name inside a sentence, which right-to-left letters would otherwise reorder."""
    return text if text.isascii() else f"\u2068{text}\u2069"
