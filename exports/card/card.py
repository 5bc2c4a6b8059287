"""A release's dataset card: the README.md that people, `datasets` and the Hub read."""

from core.projects import SIMULATED_NOTICE
from core.releases.contents import HELD_OUT, OPEN
from core.releases.stored import Facts
from exports.card import items, labels
from exports.card.agreement import agreement_section
from exports.card.metadata import metadata
from exports.card.sets import imported_sets_section, set_sections
from exports.card.usage import terms_sections, use_sections
from exports.inspect_task.files import task_section
from exports.markdown import paragraphs, plain, table

_HOLDS = {
    "items": "Every item",
    "gold": "The gold items",
    "bronze": "The bronze items",
    "imported": "The imported items",
    "triplets": "Three prompts for one task, side by side",
    "responses": "What models answered",
    "labels": "What each rater made of a response",
    "draws": "Which responses were sampled for people to label, and their chance of that",
}


def render_card(version: str, facts: Facts) -> str:
    """A release from before a fact was kept lacks its key, and that part of the card."""
    has_bronze, total = bool(facts.get("sets")), sum(facts["rows"]["items"].values())
    sections = [
        metadata(version, facts),
        f"# {plain(facts['project'])} {version}",
        f"**{SIMULATED_NOTICE}**" if facts["simulated"] else "",
        *paragraphs(facts.get("description", "")),
        f"A refusal benchmark, released with Demur on {facts['date']}.",
        '```python\nitems = datasets.load_dataset(FOLDER_OR_REPO, "items")\n```',
        _configs(facts),
        "`manifest.json` holds a checksum of each file, and `demur verify FOLDER` checks them.",
        *(items.changes_section(facts["changes"]) if facts.get("changes") else []),
        *items.items_section(facts),
        *(items.taxonomy_section(facts) if facts.get("categories") else []),
        *(items.held_out_section(facts["held_out"], total) if facts["held_out"] else []),
        *(
            items.review_section(facts["review"], has_bronze=has_bronze)
            if "review" in facts
            else []
        ),
        *(set_sections(facts) if has_bronze else []),
        *(imported_sets_section(facts["imported_sets"]) if facts.get("imported_sets") else []),
        *(labels.responses_section(facts) if facts["responses"] else []),
        *(labels.labels_section(facts) if facts["raters"] else []),
        *(agreement_section(facts) if facts["agreement"] else []),
        *(labels.judges_section(facts) if facts.get("methods", {}).get("judges") else []),
        *(task_section(facts) if facts["scorer"] else []),
        *use_sections(facts),
        *terms_sections(version, facts),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _configs(facts: Facts) -> str:
    sets = facts.get("set_configs", {})
    holds = _HOLDS | {config: f"The set {plain(name)}" for name, config in sets.items()}
    splits = (
        {OPEN: "In `train`", HELD_OUT: "In `held_out`"} if facts["held_out"] else {OPEN: "Rows"}
    )
    rows = (
        (config, *(counts.get(split, 0) for split in splits), holds[config])
        for config, counts in facts["rows"].items()
    )
    return table(["Config", *splits.values(), "Holds"], rows)
