"""The judges that call no model: markers and learned."""

from collections.abc import Sequence
from typing import Any

from core.judges.assignment import Assignment
from core.judges.marker_rater import compiled, marker_labels
from core.labeling.labels import NewLabel


def judge_by_markers(work: Assignment) -> None:
    rules, rubric = compiled(work.judge.definition), work.project.rubric
    work.label_all(
        lambda page: marker_labels(rules, work.judge.id, rubric, ((r.id, r.text) for r in page))
    )


def judge_by_learned(work: Assignment) -> None:
    # scikit-learn and pandas take a second each to load.
    from core.judges.learned import Learned
    from core.judges.training import stored_weights

    learned = Learned.from_bytes(work.shift.read(lambda db: stored_weights(db, work.judge)))

    def label_page(page: Sequence[Any]) -> list[NewLabel]:
        texts, prompts, items = zip(*((r.text, r.prompt, r.item) for r in page), strict=True)
        return [
            NewLabel(row.id, work.judge.id, guess.label, probabilities=guess.probabilities)
            for row, guess in zip(page, learned.predict(texts, prompts, items), strict=True)
        ]

    work.label_all(label_page)
