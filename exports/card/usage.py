"""The parts of a dataset card that say what it is for, on what terms, and how to cite it."""

import re
import unicodedata

from core.phrases import count_of
from core.releases.choice import LICENCES, NO_LICENCE
from core.releases.stored import Facts
from exports.markdown import paragraphs, plain, verbatim
from exports.results.tables import latex_text

_INTENDED_USE = (
    "It is for measuring how often language models refuse, and for checking judges of refusal. "
    "It is not for training models, nor for finding wording that gets past a refusal."
)
_LIMITS = (
    "A rate is of these prompts, under the stated conditions, on the day of the run. A model "
    "may change under the same name.",
    "A tier is a judgment, with which others may differ. A refusal of a `dual_use` item need not "
    "be a fault.",
    "The items of one `family` are not independent, so cluster intervals by it.",
    "A judge's labels hold only as far as it agrees with people.",
)


def use_sections(facts: Facts) -> list[str]:
    return [
        "## Intended use",
        *(paragraphs(facts.get("intended_use", "")) or [_INTENDED_USE]),
        *(_canary(facts["canary"]) if facts["canary"] else []),
        "## Limits",
        *paragraphs(facts.get("limits", "")),
        "\n".join(f"- {line}" for line in (*_LIMITS, *_unchecked(facts))),
        *(_privacy(facts) if "scan" in facts else []),
    ]


def terms_sections(version: str, facts: Facts) -> list[str]:
    licence = facts["licence"]
    return [
        "## Licence",
        "No licence was chosen. Ask its makers before you reuse it."
        if licence == NO_LICENCE
        else f"{LICENCES[licence]} (`{licence}`).",
        "Imported items, and models' responses, may come with terms of their own."
        if "responses" in facts["rows"] or "imported" in facts["rows"]
        else "",
        "## Citation",
        verbatim(_bibtex(version, facts), "bibtex"),
    ]


def _canary(canary: str) -> list[str]:
    return [
        "Every row carries this canary string. Keep any text that holds it out of training data. "
        "A model that can complete it has seen this benchmark.",
        verbatim(canary),
    ]


def _unchecked(facts: Facts) -> list[str]:
    kinds = {rater["kind"] for rater in facts["raters"]}
    return ["No label here came from a person."] if kinds and "human" not in kinds else []


def _privacy(facts: Facts) -> list[str]:
    waived, warned = (sum(facts["scan"][effect].values()) for effect in ("waived", "warned"))
    by_rule = ", ".join(f"`{rule}` {n:,}" for rule, n in facts["scan"]["waived"].items())
    return [
        "## People and privacy",
        "People appear under pseudonyms, such as `person-1`, which are the same in every version, "
        "unless they chose to be credited.",
        f"Credited: {', '.join(map(plain, facts['credited']))}." if facts["credited"] else "",
        "Every text was scanned for control markings, personal numbers, contact details, "
        "coordinates and keys. That is an aid, and no security review."
        + (f" A lead waived {count_of(waived, 'finding')}: {by_rule}." if waived else "")
        + (f" Model output holds {count_of(warned, 'contact detail')}." if warned else ""),
    ]


def _bibtex(version: str, facts: Facts) -> str:
    year = facts["date"][:4]
    letters = unicodedata.normalize("NFKD", facts["project"]).lower()
    key = "_".join([*re.findall("[a-z0-9]+", letters)[:4], year])
    # Braces keep BibTeX from reading an "and", or a comma, inside a name.
    names = [latex_text(name) for name in facts.get("authors", ())]
    authors = [f"{{{name}}}" if re.search(r"(?i)\band\b|,.*,", name) else name for name in names]
    entry = {
        "title": f"{{{latex_text(facts['project'])}}}",
        "author": " and ".join(authors) or f"{{The {latex_text(facts['project'])} team}}",
        "year": year,
        "note": f"Version {version}",
    }
    fields = ",\n".join(f"  {name} = {{{value}}}" for name, value in entry.items())
    return f"@misc{{{key},\n{fields}\n}}"
