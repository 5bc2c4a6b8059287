"""One dataset repository on the Hub, with the few things that a push asks of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, RepoFile
from huggingface_hub.errors import RepositoryNotFoundError

from exports.hub.client import Client
from exports.hub.target import Access

MAIN = "main"
_DATASET = "dataset"
# The Hub makes and updates it.
_ATTRIBUTES = ".gitattributes"
_MOST_BYTES_READ = 5_000_000


@dataclass(frozen=True)
class Settings:
    private: bool
    # `manual`, `auto`, or None. A private repository can have one too, ready for when it opens.
    gate: str | None

    @property
    def access(self) -> Access:
        if self.private:
            return Access.PRIVATE
        return Access.GATED if self.gate else Access.PUBLIC


@dataclass(frozen=True)
class Refs:
    # Each with the commit at its head.
    branches: dict[str, str]
    tags: list[str]
    has_pull_requests: bool


@dataclass(frozen=True)
class CommitTree:
    """The files of one commit."""

    commit: str
    files: dict[str, RepoFile]

    def differing(self, folder: Path, paths: Sequence[str]) -> list[str]:
        """Those that it lacks, or holds with other bytes."""
        return [
            path
            for path in paths
            if path not in self.files or not _same(folder / path, self.files[path])
        ]


class Repository:
    def __init__(self, client: Client, name: str) -> None:
        self._client, self.name = client, name
        self.url = f"{client.endpoint}/datasets/{name}"
        self._reading = f"read {name}"

    def exists(self) -> bool:
        """Also false for a private one that the token may not see."""
        with self._client.asked_to(self._reading) as api:
            try:
                api.dataset_info(self.name)
            except RepositoryNotFoundError:
                return False
            return True

    def create_private(self) -> None:
        with self._client.asked_to(f"create {self.name}") as api:
            api.create_repo(self.name, repo_type=_DATASET, private=True, exist_ok=True)

    def settings(self) -> Settings:
        with self._client.asked_to(self._reading) as api:
            info = api.dataset_info(self.name)
            return Settings(info.private is True, info.gated or None)

    def set_gate(self) -> None:
        with self._client.asked_to(f"put a gate on {self.name}") as api:
            api.update_repo_settings(self.name, repo_type=_DATASET, gated="manual")

    def open_to(self, access: Access) -> None:
        with self._client.asked_to(f"make {self.name} {access}") as api:
            gated: Literal[False] | None = None if access is Access.GATED else False
            api.update_repo_settings(self.name, repo_type=_DATASET, private=False, gated=gated)

    def refs(self) -> Refs:
        with self._client.asked_to(self._reading) as api:
            refs = api.list_repo_refs(self.name, repo_type=_DATASET, include_pull_requests=True)
            return Refs(
                {branch.name: branch.target_commit for branch in refs.branches},
                [tag.name for tag in refs.tags],
                bool(refs.pull_requests),
            )

    def history(self, revision: str) -> dict[str, str]:
        """Each commit with its title, the newest first."""
        with self._client.asked_to(self._reading) as api:
            commits = api.list_repo_commits(self.name, repo_type=_DATASET, revision=revision)
            return {commit.commit_id: commit.title for commit in commits}

    def tree(self, revision: str) -> CommitTree:
        with self._client.asked_to(self._reading) as api:
            commit = api.dataset_info(self.name, revision=revision).sha or revision
            held = api.list_repo_tree(
                self.name, repo_type=_DATASET, revision=commit, recursive=True
            )
            files = {each.path: each for each in held if isinstance(each, RepoFile)}
        files.pop(_ATTRIBUTES, None)
        return CommitTree(commit, files)

    def read(self, tree: CommitTree, path: str) -> bytes | None:
        """None if it is missing, or too large for a card or a manifest."""
        if path not in tree.files or tree.files[path].size > _MOST_BYTES_READ:
            return None
        with self._client.asked_to(self._reading) as api, TemporaryDirectory() as cache:
            copy = api.hf_hub_download(
                self.name, path, repo_type=_DATASET, revision=tree.commit, cache_dir=cache
            )
            return Path(copy).read_bytes()

    def create_branch(self, branch: str, commit: str) -> None:
        with self._client.asked_to(f"write to {self.name}") as api:
            api.create_branch(self.name, repo_type=_DATASET, branch=branch, revision=commit)

    def commit(
        self,
        folder: Path,
        *,
        add: Sequence[str],
        delete: Sequence[str],
        title: str,
        branch: str,
        parent: str,
    ) -> str:
        """The Hub refuses it if the branch has moved on from `parent`."""
        with self._client.asked_to(f"write to {self.name}") as api:
            operations: list[CommitOperationAdd | CommitOperationDelete] = [
                *(CommitOperationDelete(path, is_folder=False) for path in delete),
                *(CommitOperationAdd(path, folder / path) for path in add),
            ]
            made = api.create_commit(
                self.name,
                operations,
                repo_type=_DATASET,
                commit_message=title,
                revision=branch,
                parent_commit=parent,
            )
            return str(made.oid)

    def create_tag(self, tag: str, commit: str) -> None:
        """The Hub refuses one that exists."""
        with self._client.asked_to(f"add the tag {tag} to {self.name}") as api:
            api.create_tag(self.name, repo_type=_DATASET, tag=tag, revision=commit)


def _same(path: Path, held: RepoFile) -> bool:
    if path.stat().st_size != held.size:
        return False
    # A small file goes by Git's name for it, whose length tells the repository's kind of hash.
    header, wanted = (
        (b"", held.lfs.sha256) if held.lfs else (b"blob %d\0" % held.size, held.blob_id)
    )
    digest = hashlib.new("sha256" if len(wanted) == 64 else "sha1", header, usedforsecurity=False)
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest() == wanted
