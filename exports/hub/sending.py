"""The steps of a push. Each first looks at the Hub, so that a push can stop anywhere and resume."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import Conflict, DemurError
from core.phrases import excerpt, some_of
from core.releases.stored import ReleaseView
from exports.hub.contents import CommitContents, own_contents
from exports.hub.exposure import refuse_opening_history, refuse_wider
from exports.hub.precedence import is_later
from exports.hub.repository import MAIN, CommitTree, Repository
from exports.hub.target import Access
from exports.release.building import CARD


@dataclass
class Sending:
    repository: Repository
    access: Access
    release: ReleaseView
    # All of the project's, to tell what the repository's history holds.
    releases: Sequence[ReleaseView]
    folder: Path
    files: Sequence[str]

    changed: bool = False
    removed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def run(self, landed: Callable[[str, Access], None]) -> str:
        """Gives the release's commit. Calls `landed` once the Hub holds a copy, if work remains."""
        repository, version = self.repository, self.release.version
        # Private even if it is to be public, so that no one sees it before it is whole.
        if not repository.exists():
            repository.create_private()
        settings = repository.settings()
        refuse_wider(repository, settings.access, self.access)
        main = self._contents(MAIN)
        commit = self._tagged_commit()
        opening = self.access.is_wider_than(settings.access)
        if opening:
            self._refuse_opening_history()
        if self.access is Access.GATED and settings.gate == "auto":
            self.notes.append("The repository's gate admits everyone who asks, with no approval.")
        if commit is None:
            untagged = self._untagged_commit() if main.version else None
            commit = untagged or self._new_commit(main)
            landed(commit, settings.access)
            self._refuse_incomplete(commit)
            repository.create_tag(version, commit)
            self.changed = True
        if opening:
            self._open()
        return commit

    @property
    def _title(self) -> str:
        return f"Release {self.release.version}"

    @property
    def _side_branch(self) -> str:
        return f"release-{self.release.version}"

    def _contents(self, branch: str) -> CommitContents:
        return own_contents(self.repository, branch, self.release.facts["project"])

    def _differing(self, tree: CommitTree) -> list[str]:
        return tree.differing(self.folder, self.files)

    def _tagged_commit(self) -> str | None:
        version = self.release.version
        if version not in self.repository.refs().tags:
            return None
        tree = self.repository.tree(version)
        if differing := self._differing(tree):
            raise Conflict(
                f"{self.repository.name} already has the tag {version}, and a tag is never moved. "
                f"These files differ there, or are missing: {some_of(differing, 5)}. If it is this "
                "release, use the same formats as then. Otherwise make a new version."
            )
        return tree.commit

    def _untagged_commit(self) -> str | None:
        """That of a push that was cut off, even if others have committed since."""
        for branch in self.repository.refs().branches.keys() & {MAIN, self._side_branch}:
            for commit, title in self.repository.history(branch).items():
                if title == self._title and not self._differing(self.repository.tree(commit)):
                    return commit
        return None

    def _new_commit(self, held: CommitContents) -> str:
        repository, branch = self.repository, MAIN
        if held.version and is_later(held.version, self.release.version):
            branch = self._side_branch
            self.notes.append(
                f"The main branch stays at the later version {excerpt(held.version)}. This one "
                f"is on the branch {branch}, and loads by its tag."
            )
            if branch in repository.refs().branches:
                held = self._contents(branch)
            else:
                repository.create_branch(branch, held.tree.commit)
        elif held.card_edited:
            self.notes.append(
                f"{CARD} had been edited on the Hub. This release's card replaced it, and the "
                "edits remain in the repository's history."
            )
        if kept := sorted(held.tree.files.keys() - held.released - {*self.files}):
            self.notes.append(f"Files that came with no release were kept: {some_of(kept, 5)}.")
        if self.access is Access.GATED:
            self._set_gate()
        self.removed = sorted(held.released - {*self.files})
        return repository.commit(
            self.folder,
            add=self.files,
            delete=self.removed,
            title=self._title,
            branch=branch,
            parent=held.tree.commit,
        )

    def _refuse_incomplete(self, commit: str) -> None:
        """The client leaves out what a .gitignore names, without a word."""
        if differing := self._differing(self.repository.tree(commit)):
            raise DemurError(
                f"These files did not arrive as they were sent, so the commit was not tagged: "
                f"{some_of(differing, 5)}. Remove any .gitignore from {self.repository.name}, and "
                "push again."
            )

    def _set_gate(self) -> None:
        if not self.repository.settings().gate:
            self.repository.set_gate()
            if not self.repository.settings().gate:
                raise DemurError(
                    f"The Hub did not put a gate on {self.repository.name}, so it stays private. "
                    "Turn on access requests in its settings on the Hub, and push again."
                )

    def _refuse_opening_history(self) -> None:
        def is_this_release(tree: CommitTree) -> bool:
            return tree.files.keys() == {*self.files} and not self._differing(tree)

        refuse_opening_history(
            self.repository, self.access, self.release.version, is_this_release, self.releases
        )

    def _open(self) -> None:
        # Again, since someone may have pushed during the upload.
        self._refuse_opening_history()
        if self.access is Access.GATED:
            self._set_gate()
        self.repository.open_to(self.access)
        self.changed = True
        if (found := self.repository.settings().access) is not self.access:
            raise DemurError(
                f"The release is on the Hub, but {self.repository.name} is {found} and not "
                f"{self.access}. Change that in its settings on the Hub."
            )
