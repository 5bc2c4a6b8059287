"""The repositories of the stand-in Hub, kept in memory."""

from dataclasses import dataclass, field
from hashlib import sha1, sha256
from itertools import count
from pathlib import PurePosixPath

LARGE = (".parquet", ".xlsx")
_numbers = count()


class Refusal(Exception):
    def __init__(self, status, message="", code=None, *, headers=(), body=None):
        named = {"X-Error-Message": message, "X-Error-Code": code, **dict(headers)}
        told = {name: value for name, value in named.items() if value}
        self.reply = (status, {"error": message} if body is None else body, told)


@dataclass
class Commit:
    title: str
    files: dict[str, bytes]
    parent: "Commit | None" = None
    id: str = field(default_factory=lambda: sha1(b"%d" % next(_numbers)).hexdigest())

    @property
    def history(self):
        return [self, *(self.parent.history if self.parent else [])]


class Repo:
    def __init__(self, name, *, private=True, gated=False, files=()):
        self.name, self.private, self.gated = name, private, gated
        first = {".gitattributes": b"*.parquet filter=lfs\n", **dict(files)}
        self.branches = {"main": Commit("initial commit", first)}
        self.tags = {}
        self.pull_requests = []

    @property
    def main(self):
        return self.branches["main"]

    @property
    def titles(self):
        """Of the commits on the main branch after the first, the oldest first."""
        return [commit.title for commit in self.main.history[-2::-1]]

    def edit(self, files):
        """As someone does on the Hub's site. None deletes a file."""
        merged = {
            path: data for path, data in (self.main.files | files).items() if data is not None
        }
        self.branches["main"] = Commit("Edit on the site", merged, self.main)

    def at(self, revision):
        named = self.branches | self.tags
        known = {commit.id: commit for head in named.values() for commit in head.history} | named
        if revision not in known:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return known[revision]


def add_ref(refs, name, commit):
    if name in refs:
        raise Refusal(409, "This reference exists")
    refs[name] = commit
    return {}


def _git_name(data):
    return sha1(b"blob %d\0" % len(data) + data).hexdigest()


def oid_of(path, data):
    return sha256(data).hexdigest() if path.endswith(LARGE) else _git_name(data)


def entries_of(commit):
    entries = {}
    for path, data in sorted(commit.files.items()):
        for folder in map(str, PurePosixPath(path).parents[:-1]):
            entries[folder] = {"type": "directory", "path": folder, "oid": "0" * 40}
        entries[path] = {"type": "file", "path": path, "size": len(data), "oid": _git_name(data)}
        if path.endswith(LARGE):
            # Git itself holds only a pointer to such a file.
            large = {"oid": oid_of(path, data), "size": len(data), "pointerSize": 130}
            entries[path] |= {"oid": _git_name(large["oid"].encode()), "lfs": large}
    return entries
