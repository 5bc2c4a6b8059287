"""Items that are not independent of each other, and so are one cluster in an interval."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from db.numbers import joined, numbers_in
from db.tables import Candidate, Item, Lineage, Provenance, Revision


def families_of(db: Session, project_id: int, item_ids: NDArray[np.int64]) -> NDArray[np.int64]:
    """A code for each item, from 0 up.

    A triplet's three share one, as do a seed and its variants, and the questions that a generator
    wrote for one scenario.
    """
    kin = aliased(Item)
    # An item from a release names its family, which then stands where a seed would.
    seed_id = func.coalesce(Revision.item_id, kin.id)
    ties = (Item.triplet_id, seed_id, Candidate.brief_id)
    query = (
        select(joined(Item.id, *(func.coalesce(each, 0) for each in ties)))
        .select_from(Item)
        .outerjoin(Lineage, col(Lineage.item_id) == Item.id)
        .outerjoin(Revision, col(Revision.id) == Lineage.seed_revision_id)
        .outerjoin(Candidate, col(Candidate.id) == Lineage.candidate_id)
        .outerjoin(Provenance, col(Provenance.item_id) == Item.id)
        .outerjoin(kin, (col(kin.project_id) == project_id) & (kin.public_id == Provenance.family))
        .where(Item.project_id == project_id)
    )
    table = numbers_in(db.exec(query).one()).reshape(-1, 4)
    ids, triplets, seeds, briefs = table[np.argsort(table[:, 0])].T
    others = [
        _first_alike(triplets),
        np.where(seeds > 0, np.searchsorted(ids, seeds), np.arange(len(ids))),
        _first_alike(np.where(seeds > 0, 0, briefs)),
    ]
    edges = (np.tile(np.arange(len(ids)), len(others)), np.concatenate(others))
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(ids), len(ids)))
    codes = connected_components(graph, directed=False)[1]
    return np.asarray(codes[np.searchsorted(ids, item_ids)], np.int64)


def _first_alike(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """The place of the first item with the same key. An item with the key 0 stands alone."""
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    return np.where(keys > 0, firsts[codes], np.arange(len(keys)))
