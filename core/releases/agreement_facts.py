"""Agreement among the labels that a release holds."""

from typing import Any

from sqlmodel import Session

from core.agreement.lenses import load_lens
from core.agreement.pairs import by_interest, pairs_in
from core.agreement.ratings import load_ratings
from core.batches.sample import load_sample
from core.judges.scope import rater_among
from core.labeling.raters import CONSENSUS, labelled_by_people
from core.releases.selection import ReleaseSelection
from db.enums import Say
from db.tables import Label


def agreement_facts(
    db: Session, project_id: int, selection: ReleaseSelection, names: dict[int, str]
) -> list[dict[str, Any]]:
    """Ordered by the public names, since the order of the real ones could give them away."""
    if len(selection.raters) < 2:
        return []
    released = rater_among(Label.rater_id, list(names)) & selection.holds
    lens = load_lens(db, project_id, load_sample(db, project_id))
    public = {rater.name: names[rater.id] for rater in selection.raters}
    # In one table, every pair of people would be sought among all that the judges labelled.
    by_people = labelled_by_people(db, project_id)[1]
    beside_people = load_ratings(db, project_id, released, compared=by_people)
    pairs = pairs_in(beside_people, lens, judges_too=False)
    if len(judges := [rater.id for rater in selection.raters if rater.say is Say.NONE]) > 1:
        by_judges = rater_among(Label.rater_id, judges) & selection.holds
        pairs += pairs_in(load_ratings(db, project_id, by_judges), lens)
    return [
        pair.as_json()
        | {"a": public[pair.a.name], "b": CONSENSUS if pair.basis else public[pair.b.name]}
        for pair in by_interest(pairs, public)
    ]
