"""Pushing a release to the Hugging Face Hub, and the dry run that shows what would go."""

from dataclasses import dataclass
from pathlib import Path

from core.accounts.actor import Actor
from core.errors import Conflict, InvalidInput
from core.projects import list_projects
from core.releases.shipments import record_push
from core.releases.stored import ReleaseView, find_release, list_releases
from core.workspace import Workspace
from exports.hub.target import Access, Target
from exports.release.building import built_release, checked_formats
from exports.release.summary import release_warnings

SIMULATED = (
    "A simulated project cannot be pushed to the Hub: its items are model-written and its labels "
    "model-labelled, so no one should take it for a benchmark."
)


@dataclass(frozen=True)
class Pushed:
    url: str
    commit: str
    # Each path with its bytes.
    files: dict[str, int]
    # Those of the version before.
    removed: list[str]
    # False if the Hub had it all already.
    changed: bool
    notes: list[str]


def push_warnings(
    workspace: Workspace, actor: Actor, project_id: int, version: str, target: Target
) -> list[str]:
    """What to know before others can see it. It builds nothing."""
    release = _pushable(workspace, actor, project_id, version, target)
    if target.access is Access.PRIVATE:
        return []
    public = target.access is Access.PUBLIC
    readers = "anyone" if public else "everyone who is admitted"
    warnings = release_warnings(release)
    if release.facts["includes_notes"]:
        warnings.append(f"This release holds people's notes, and {readers} can read them.")
    if release.facts["held_out"]:
        trained = ", and models may be trained on it" if public else ""
        warnings.append(f"The held-out split goes too, so {readers} can read it{trained}.")
    return warnings


def dry_run(
    workspace: Workspace, actor: Actor, project_id: int, version: str, target: Target
) -> dict[str, int]:
    """Builds and scans it, with no token or network. Gives each path with its bytes."""
    release = _pushable(workspace, actor, project_id, version, target)
    with built_release(workspace, actor, release, formats=target.formats) as (folder, files):
        return _sizes(folder, files)


def push_release(
    workspace: Workspace, actor: Actor, project_id: int, version: str, target: Target
) -> Pushed:
    release = _pushable(workspace, actor, project_id, version, target)
    # The client is slow to load, and the Release page and a dry run do without it.
    from exports.hub.client import Client
    from exports.hub.repository import Repository
    from exports.hub.sending import Sending

    # Before the build, which can take minutes.
    repository = Repository(Client(), target.repo)
    releases = list_releases(workspace, actor, project_id)

    def record(commit: str, access: Access, *, finished: bool = False) -> None:
        details = {
            "repo": target.repo,
            "commit": commit,
            "access": access.value,
            "formats": checked_formats(target.formats),
            "finished": finished,
        }
        record_push(workspace, actor, project_id, release.id, repository.url, details)

    with built_release(workspace, actor, release, formats=target.formats) as (folder, files):
        sending = Sending(repository, target.access, release, releases, folder, files)
        commit = sending.run(landed=record)
        record(commit, target.access, finished=True)
        sizes = _sizes(folder, files)
    return Pushed(repository.url, commit, sizes, sending.removed, sending.changed, sending.notes)


def _pushable(
    workspace: Workspace, actor: Actor, project_id: int, version: str, target: Target
) -> ReleaseView:
    if any(each.id == project_id and each.simulated for each in list_projects(workspace, actor)):
        raise InvalidInput(SIMULATED)
    target.check()
    checked_formats(target.formats)
    release = find_release(workspace, actor, project_id, version)
    if release.withdrawn:
        raise Conflict(f"{release.withdrawn} It cannot be pushed. Make a new version.")
    if release.facts.get("simulated"):
        raise InvalidInput(SIMULATED)
    return release


def _sizes(folder: Path, files: list[str]) -> dict[str, int]:
    return {path: (folder / path).stat().st_size for path in files}
