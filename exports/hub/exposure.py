"""Who comes to see what through a push."""

from collections.abc import Callable, Sequence

from core.errors import Conflict
from core.phrases import some_of
from core.releases.stored import ReleaseView
from exports.hub.contents import is_blank
from exports.hub.repository import MAIN, CommitTree, Repository
from exports.hub.target import Access

_DELICATE = {
    "includes_sensitive": "sensitive responses",
    "includes_notes": "people's notes",
    "held_out": "a held-out split",
}


def refuse_wider(repository: Repository, found: Access, wanted: Access) -> None:
    if found.is_wider_than(wanted):
        raise Conflict(
            f"{repository.name} is {found}, and this push is {wanted}, so nothing was sent. Ask "
            f"for {found} (--{found}), make the repository {wanted} in its settings on the Hub, "
            "or push to another."
        )


def refuse_opening_history(
    repository: Repository,
    wanted: Access,
    version: str,
    is_this_release: Callable[[CommitTree], bool],
    releases: Sequence[ReleaseView],
) -> None:
    """Every commit opens with a repository, and only this release was asked for and scanned."""
    refs = repository.refs()
    trees = map(repository.tree, repository.history(MAIN))
    others = [tag for tag in refs.tags if tag != version]
    if others:
        known = {each.version: each for each in releases}
        listed = (tag + _delicate(known[tag]) if tag in known else tag for tag in others)
        held = f"other versions: {some_of(listed)}"
    elif refs.has_pull_requests or len(refs.branches) > 1:
        held = "other branches or pull requests"
    elif not all(is_this_release(tree) or is_blank(repository, tree) for tree in trees):
        held = "commits besides this release"
    else:
        return
    raise Conflict(
        f"Making {repository.name} {wanted} would also open its history, which holds {held}. It "
        f"was not opened. Push to a new repository. Or, if all of that may be seen, make it "
        f"{wanted} in its settings on the Hub and push again."
    )


def _delicate(release: ReleaseView) -> str:
    held = [name for fact, name in _DELICATE.items() if release.facts.get(fact)]
    if release.withdrawn:
        held.append("a text that was erased")
    return f" (with {' and '.join(held)})" if held else ""
