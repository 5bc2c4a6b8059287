"""What a commit on the Hub holds: nothing yet, a release of this project, or someone's own work."""

import re
from dataclasses import dataclass, field
from hashlib import sha256

from pydantic import BaseModel, ValidationError

from core.errors import Conflict
from core.phrases import excerpt, some_of
from exports.hub.repository import CommitTree, Repository
from exports.release.building import CARD
from exports.release.manifest import MANIFEST

# What the Hub writes when a repository is made on its site with a licence.
_BLANK_CARD = re.compile(rb"\s*(---\s+(license\w*:[^\n]*\s+)*---\s*)?")
_ELSEWHERE = "Demur will not overwrite that. Push to a new or empty repository."


class _Entry(BaseModel):
    sha256: str


class _Manifest(BaseModel):
    project: str
    version: str
    files: dict[str, _Entry]


@dataclass(frozen=True)
class CommitContents:
    tree: CommitTree
    # None where no release was pushed yet.
    version: str | None = None
    # The paths that came with that release. People added any others.
    released: set[str] = field(default_factory=set)
    card_edited: bool = False


def is_blank(repository: Repository, tree: CommitTree) -> bool:
    if list(tree.files) != [CARD]:
        return not tree.files
    card = repository.read(tree, CARD)
    return card is not None and len(card) < 1_000 and bool(_BLANK_CARD.fullmatch(card))


def own_contents(repository: Repository, revision: str, project: str) -> CommitContents:
    """Raises Conflict unless it is blank or a release of the project."""
    tree = repository.tree(revision)
    if is_blank(repository, tree):
        return CommitContents(tree)
    try:
        manifest = _Manifest.model_validate_json(repository.read(tree, MANIFEST) or b"")
    except ValidationError:
        raise Conflict(
            f"{repository.name} holds files that are no Demur release: "
            f"{some_of(sorted(tree.files), 5)}. {_ELSEWHERE}"
        ) from None
    if manifest.project != project:
        raise Conflict(
            f"{repository.name} holds a release of another project, "
            f"{excerpt(manifest.project)}. {_ELSEWHERE}"
        )
    card, listed = repository.read(tree, CARD), manifest.files.get(CARD)
    edited = bool(card and listed and sha256(card).hexdigest() != listed.sha256)
    return CommitContents(
        tree, manifest.version, {MANIFEST, *manifest.files} & {*tree.files}, edited
    )
