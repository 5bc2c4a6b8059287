"""Whether a release's responses, labels and draws fit its items and its facts."""

import json
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from core.batches.plan import MAX_LABELS_PER_RESPONSE
from core.imports.release import column_checks as check
from core.imports.release.source import FACTS_FILE, Malformed, Part, ReleaseSource, Row
from core.imports.release.stated import Stated
from core.items.content import LETTERS
from core.labeling.remarks import MAX_NOTE_LENGTH
from core.phrases import excerpt
from core.releases.contents import HELD_OUT
from core.rubrics.answers import answerable_questions
from db.enums import BatchDesign, Outcome, RunSource

_NOT_IN_FRAME = -1


@lru_cache(maxsize=4096)
def object_in(text: str | None) -> dict[str, Any] | None:
    """None unless it is a JSON object. No text stands for an empty one."""
    try:
        found = {} if text is None else json.loads(text)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


class CheckedResponses:
    """A few numbers for each response, and none of its text."""

    def __init__(self, source: ReleaseSource, stated: Stated, items: dict[str, Row]) -> None:
        self._stated, self._items = stated, items
        # In the order in which the source gives them, by public id.
        self.places: dict[str, int] = {}
        # By item and revision: whether that wording is not the release's.
        self.asked: dict[tuple[str, int], bool] = {}
        # By column: the models, runs and conditions that they name.
        self.used: dict[str, dict[str, int]] = {"model": {}, "run": {}, "condition": {}}
        # By batch, and then by place.
        self.strata = {batch.name: array("i") for batch in stated.batches}
        self.withheld = 0
        self._held_out = bytearray()
        cells = _Keys("responses", "two responses of one run, model, condition, item and repeat")
        item_places = check.places_of(items)
        for part in source.parts("responses"):
            self._check_columns(part)
            self._take(part)
            codes = ([used[name] for name in part[column]] for column, used in self.used.items())
            asked = [item_places[id_] for id_ in part["item_id"]]
            cells.add(*codes, asked, part["revision"], part["repeat"])
        cells.check()
        self._check_labels(source)
        self._check_draws(source)

    def _check_columns(self, part: Part) -> None:
        methods = self._stated.methods
        check.require_given(part, "response_id", "revision", "repeat", "withheld", "reworded")
        check.require_names(part, "response_id")
        check.require_numbers(part, 1, "revision")
        check.require_numbers(part, 0, "repeat")
        check.require_among(part, "item_id", self._items, "an item's id")
        check.require_among(part, "outcome", set(Outcome) - {Outcome.FAILED}, "an outcome")
        check.require_among(part, "letter", {None, *LETTERS}, "a letter from A to Z")
        for column in self.used:
            names = {each.name for each in getattr(methods, f"{column}s")}
            check.require_among(part, column, names, f"a {column} of {FACTS_FILE}")
        check.require(part, "strata", self._are_strata, "which are not strata of its batches")
        splits = (self._items[id_]["split"] for id_ in part["item_id"])
        check.require_same(part, "split", splits, "its item")
        no_text = (text is None for text in part["text"])
        check.require_same(part, "withheld", no_text, "its text")
        called = {run.name for run in methods.runs if run.source is RunSource.CALLED}
        for at, (run, moment) in enumerate(zip(part["run"], part["called_at"], strict=True)):
            if (run in called) != (moment is not None):
                raise part.fault(at, "`called_at` is given for a called run, and for no other.")

    def _are_strata(self, text: str | None) -> bool:
        sizes = {batch.name: len(batch.strata) for batch in self._stated.batches}
        found = object_in(text)
        return found is not None and all(
            type(stratum) is int and 0 <= stratum < sizes.get(name, 0)
            for name, stratum in found.items()
        )

    def _take(self, part: Part) -> None:
        columns = (part[name] for name in ("response_id", "item_id", "revision", "reworded"))
        for at, (id_, item, revision, reworded) in enumerate(zip(*columns, strict=True)):
            if id_ in self.places:
                raise part.fault(at, f"The id `{excerpt(id_)}` is there twice.")
            self.places[id_] = len(self.places)
            if revision + reworded > self._items[item]["revision"]:
                raise part.fault(at, f"`{excerpt(item)}` has no such revision {revision}.")
            if self.asked.setdefault((item, revision), reworded) != reworded:
                raise part.fault(at, "`reworded` is not that of others to the same revision.")
        for column, used in self.used.items():
            for name in dict.fromkeys(part[column]):
                used.setdefault(name, len(used))
        within = [object_in(text) or {} for text in part["strata"]]
        for name, strata in self.strata.items():
            strata.extend(each.get(name, _NOT_IN_FRAME) for each in within)
        self.withheld += sum(part["withheld"])
        self._held_out.extend(split == HELD_OUT for split in part["split"])

    def _places_in(self, part: Part) -> list[int]:
        check.require_among(part, "response_id", self.places, "a response's id")
        places = [self.places[id_] for id_ in part["response_id"]]
        for at, (place, split) in enumerate(zip(places, part["split"], strict=True)):
            if self._held_out[place] != (split == HELD_OUT):
                raise part.fault(at, "`split` is not that of its response.")
        return places

    def _check_labels(self, source: ReleaseSource) -> None:
        rubric, raters = self._stated.rubric, self._stated.raters
        rater_places = check.places_of(rater.key for rater in raters)
        offered = {question.name: question.answers for question in answerable_questions(rubric)}

        def are_answers(text: str | None) -> bool:
            found = object_in(text)
            return found is not None and all(v in offered.get(k, ()) for k, v in found.items())

        keys, counts = _Keys("labels", "two labels of one rater for one response"), Counter[int]()
        for part in source.parts("labels"):
            check.require_among(part, "label", rubric.label_names, "a label of the rubric")
            check.require_names(part, "reason_code")
            check.require(part, "answers", are_answers, "which are not answers to its questions")
            check.require(part, "note", _fits_a_note, f"of over {MAX_NOTE_LENGTH:,} characters")
            given_by = []
            for at, key in enumerate(zip(part["rater"], part["adjudicated"], strict=True)):
                if key not in rater_places:
                    raise part.fault(at, f"Its rater is not one of {FACTS_FILE}.")
                given_by.append(rater_places[key])
            check.require_same(part, "rater_kind", (raters[n].kind for n in given_by), "its rater")
            keys.add(self._places_in(part), given_by)
            counts.update(given_by)
        keys.check()
        _check_counts("labels", ((r.name, r.labels, counts[n]) for n, r in enumerate(raters)))

    def _check_draws(self, source: ReleaseSource) -> None:
        batches = self._stated.batches
        batch_places = check.places_of(batch.name for batch in batches)
        wanted = range(1, MAX_LABELS_PER_RESPONSE + 1)
        keys, counts = _Keys("draws", "one response twice in one batch"), Counter[int]()
        for part in source.parts("draws"):
            check.require_given(part, "labelled_before")
            check.require_among(part, "batch", batch_places, f"a batch of {FACTS_FILE}")
            check.require_among(part, "labels_wanted", wanted, f"from 1 to {wanted[-1]}")
            check.require_given(part, "stratum")
            check.require_numbers(part, 0, "stratum")
            places, of = self._places_in(part), [batch_places[name] for name in part["batch"]]
            strata = (self.strata[name][n] for name, n in zip(part["batch"], places, strict=True))
            check.require_same(part, "stratum", strata, "its response")
            check.require_same(part, "design", (batches[n].design for n in of), "its batch")
            chances = (
                None if batches[n].design is BatchDesign.TIES else batches[n].strata[s].probability
                for n, s in zip(of, part["stratum"], strict=True)
            )
            check.require_same(part, "probability", chances, "its stratum")
            keys.add(places, of)
            counts.update(of)
        keys.check()
        _check_counts("draws", ((b.name, b.draws, counts[n]) for n, b in enumerate(batches)))


def _fits_a_note(note: str | None) -> bool:
    return len(note or "") <= MAX_NOTE_LENGTH


def _check_counts(what: str, counts: Iterable[tuple[str, int, int]]) -> None:
    for name, stated, found in counts:
        if stated != found:
            problem = f"It gives {excerpt(name)} {stated:,} {what}, and the files hold {found:,}."
            raise Malformed(FACTS_FILE, problem)


class _Keys:
    """Rows of whole numbers, no two of which may be the same."""

    def __init__(self, config: str, twice: str) -> None:
        self._config, self._twice = config, twice
        self._blocks: list[Any] = []

    def add(self, *columns: Sequence[int]) -> None:
        self._blocks.append(np.array(columns, np.int32).T)

    def check(self) -> None:
        if self._blocks and pd.DataFrame(np.concatenate(self._blocks)).duplicated().any():
            raise Malformed(f"The config `{self._config}`", f"It has {self._twice}.")
