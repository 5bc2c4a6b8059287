"""Text that a spreadsheet would run as a formula, and the apostrophe that keeps it text."""

import re

# Apostrophes before the sign count too, so that taking one away always gives the text back.
FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")


def looks_like_formula(text: str) -> bool:
    return bool(FORMULA.match(text))


def guarded(text: str) -> str:
    """For CSV, which has no other way to say that a cell is text."""
    return f"'{text}" if looks_like_formula(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell
