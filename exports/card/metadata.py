"""The head of a dataset card, which `datasets` and the Hub read."""

import yaml

from core.releases.stored import Facts
from exports.release.schemas import data_path

# The Hub's classes, by the count that each stays under.
_SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}
_LARGEST = "1M<n<10M"
_WRITERS = {"gold": "expert-generated", "bronze": "machine-generated", "imported": "found"}
_LABELLERS = {
    "human": "expert-generated",
    "model": "machine-generated",
    "rule": "machine-generated",
}


def metadata(version: str, facts: Facts) -> str:
    writers = {_WRITERS[group["grade"]] for group in facts["items"]}
    writers = {_WRITERS["bronze"]} if facts["simulated"] else writers
    items = sum(facts["rows"]["items"].values())
    head = {
        "pretty_name": f"{facts['project']} {version}",
        "license": facts["licence"],
        "task_categories": ["text-generation"],
        "language_creators": sorted(writers),
        "annotations_creators": sorted({_LABELLERS[rater["kind"]] for rater in facts["raters"]})
        or ["no-annotation"],
        "size_categories": [next((name for n, name in _SIZES.items() if items < n), _LARGEST)],
        "tags": ["refusal", "benchmark", *(["synthetic"] if _WRITERS["bronze"] in writers else [])],
        "configs": [
            {"config_name": config}
            | {"data_files": [{"split": each, "path": data_path(config, each)} for each in splits]}
            | ({"default": True} if config == "items" else {})
            for config, splits in facts["rows"].items()
        ],
    }
    return f"---\n{yaml.safe_dump(head, sort_keys=False, allow_unicode=True, width=1000)}---"
