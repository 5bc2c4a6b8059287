"""A stand-in for the Hugging Face Hub, on loopback, for what huggingface_hub sends and reads."""

import json
import re
import threading
import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

from tests.support.hub_repos import LARGE, Commit, Refusal, Repo, add_ref, entries_of, oid_of
from tests.support.hub_xet import XetStore

OWNER = "our-lab"
REPO = f"{OWNER}/field-questions"
WRITER, READER, STRANGER = "hf_writes", "hf_reads", "hf_stranger"
# Each token's account and role.
_TOKENS = {WRITER: (OWNER, "write"), READER: (OWNER, "read"), STRANGER: ("other-lab", "write")}
_PAGE = 40
_REPO = r"(?P<repo>[^/]+/[^/]+)"
_API = rf"/api/datasets/{_REPO}"
_REVISION = r"(?P<revision>[^/]+)"
_ROUTES = {
    "whoami": "GET /api/whoami-v2",
    "create": "POST /api/repos/create",
    "validate": "POST /api/validate-yaml",
    "info": rf"GET {_API}(/revision/{_REVISION})?",
    "refs": f"GET {_API}/refs",
    "commits": f"GET {_API}/commits/{_REVISION}",
    "tree": f"GET {_API}/tree/{_REVISION}(/(?P<path>.+))?",
    "paths": f"POST {_API}/paths-info/{_REVISION}",
    "download": f"(GET|HEAD) /datasets/{_REPO}/resolve/{_REVISION}/(?P<path>.+)",
    "settings": f"PUT {_API}/settings",
    "preupload": f"POST {_API}/preupload/{_REVISION}",
    "batch": rf"POST /datasets/{_REPO}\.git/info/lfs/objects/batch",
    "upload": "PUT /storage/(?P<path>.+)",
    "xet_token": f"GET {_API}/xet-write-token/{_REVISION}",
    "xorb": "POST /v1/xorbs/default/(?P<path>.+)",
    "shard": "POST /v1/shards",
    "commit": f"POST {_API}/commit/{_REVISION}",
    "branch": f"POST {_API}/branch/(?P<path>.+)",
    "tag": f"POST {_API}/tag/{_REVISION}",
}
WRITES = {"settings", "preupload", "batch", "xet_token", "commit", "branch", "tag"}


def refuse(status, message="", **reply):
    """For `before` and `after`."""

    def fault():
        raise Refusal(status, message, **reply)

    return fault


def hang_up():
    raise ConnectionError


@dataclass
class Request:
    route: str
    url: str
    headers: dict[str, str]
    body: bytes
    account: str | None = None
    role: str | None = None
    repo: Repo | None = None
    revision: str = "main"
    path: str = ""

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def query(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.url).query).items()}

    @property
    def commit(self):
        return self.repo.at(self.revision)


class HubServer:
    """`before` and `after` may hold a function to call for a route, such as `hang_up`."""

    def __init__(self):
        self.repos: dict[str, Repo] = {}
        self.stored: dict[str, bytes] = {}
        self.requests: list[Request] = []
        self.before: dict[str, Callable[[], None]] = {}
        self.after: dict[str, Callable[[], None]] = {}
        self._xet = XetStore()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.hub = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def environment(self, folder):
        """Keeps a process's client, and datasets, to this server and that folder."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(folder),
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_XET_CACHE": str(folder / "xet"),
            "HF_TOKEN": WRITER,
            "HF_HUB_OFFLINE": "0",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }

    def add(self, name, **state):
        self.repos[name] = Repo(name, **state)
        return self.repos[name]

    @property
    def routes(self):
        return [request.route for request in self.requests]

    def answer(self, method, url, headers, body):
        line = f"{method} {urlsplit(url).path}"
        matches = ((route, re.fullmatch(pattern, line)) for route, pattern in _ROUTES.items())
        route, match = next((each for each in matches if each[1]), (line, None))
        request = Request(route, url, headers, body)
        self.requests.append(request)
        try:
            if match is None:
                raise Refusal(404, "No such route")
            self.before.get(route, lambda: None)()
            self._admit(request, {k: unquote(v) for k, v in match.groupdict().items() if v})
            reply = getattr(self, f"_{route}")(request)
            self.after.get(route, lambda: None)()
        except Refusal as refusal:
            return refusal.reply
        return reply if isinstance(reply, tuple) else (200, reply, {})

    def _admit(self, request, parts):
        request.revision, request.path = parts.get("revision", "main"), parts.get("path", "")
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        request.account, request.role = _TOKENS.get(token, (None, None))
        if request.route in ("whoami", "create") and not request.account:
            raise Refusal(401, "Invalid credentials in Authorization header")
        if "repo" not in parts:
            return
        repo = request.repo = self.repos.get(parts["repo"])
        owns = parts["repo"].startswith(f"{request.account}/")
        if repo is None or (repo.private and not owns):
            raise Refusal(404 if request.account else 401, "Repository not found", "RepoNotFound")
        if request.route in WRITES and not (owns and request.role == "write"):
            raise Refusal(403, "Write access is needed")
        if request.route == "download" and repo.gated and not owns:
            raise Refusal(403, "Access is restricted", "GatedRepo")

    def _whoami(self, request):
        token = {"displayName": "a token", "role": request.role}
        return {"type": "user", "name": request.account, "orgs": [], "auth": {"accessToken": token}}

    def _create(self, request):
        asked = request.json
        name = f"{asked['organization']}/{asked['name']}"
        if asked["organization"] != request.account or request.role != "write":
            raise Refusal(403, "No right to create a dataset in this namespace")
        created = {"url": f"{self.url}/datasets/{name}"}
        if name in self.repos:
            raise Refusal(409, "This repository exists", body=created)
        assert asked["type"] == "dataset"
        self.add(name, private=asked.get("visibility") == "private")
        return created

    def _validate(self, request):
        try:
            yaml.safe_load(request.json["content"].split("---\n")[1])["configs"]
        except (yaml.YAMLError, LookupError, TypeError) as error:
            raise Refusal(400, body={"errors": [{"message": str(error)}]}) from error
        return {"errors": [], "warnings": []}

    def _info(self, request):
        repo, commit = request.repo, request.commit
        siblings = [{"rfilename": path} for path in commit.files]
        about = {"id": repo.name, "sha": commit.id, "siblings": siblings}
        return about | {"private": repo.private, "gated": repo.gated}

    def _refs(self, request):
        def listed(kind, heads):
            return [
                {"name": name, "ref": f"refs/{kind}/{name}", "targetCommit": head.id}
                for name, head in heads.items()
            ]

        repo = request.repo
        return {
            "branches": listed("heads", repo.branches),
            "tags": listed("tags", repo.tags),
            "converts": [],
            "pullRequests": listed("pr", dict(enumerate(repo.pull_requests, 1))),
        }

    def _commits(self, request):
        rest = {"authors": [], "date": "2026-01-01T00:00:00.000Z", "message": ""}
        listed = [{"id": each.id, "title": each.title} | rest for each in request.commit.history]
        return self._paged(request, listed)

    def _tree(self, request):
        entries, top = entries_of(request.commit), PurePosixPath(request.path)
        if request.path and request.path not in entries:
            raise Refusal(404, "No such folder", "EntryNotFound")
        depth = None if request.query.get("recursive", "").lower() == "true" else 1
        within = [
            entry for path, entry in entries.items() if top in PurePosixPath(path).parents[:depth]
        ]
        return self._paged(request, within)

    def _paged(self, request, listed):
        start = int(request.query.get("cursor", 0))
        rest = f"{self.url}{re.sub(r'&cursor=.*', '', request.url)}{'?' * ('?' not in request.url)}"
        link = {"Link": f'<{rest}&cursor={start + _PAGE}>; rel="next"'}
        return 200, listed[start : start + _PAGE], link if listed[start + _PAGE :] else {}

    def _paths(self, request):
        entries = entries_of(request.commit)
        return [entries[p] for p in parse_qs(request.body.decode())["paths"] if p in entries]

    def _download(self, request):
        headers = {"X-Repo-Commit": request.commit.id}
        if (data := request.commit.files.get(request.path)) is None:
            raise Refusal(404, "No such file", "EntryNotFound", headers=headers)
        headers["ETag"] = f'"{oid_of(request.path, data)}"'
        if not (part := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("range", ""))):
            return 200, data, headers
        first, last = int(part[1]), min(int(part[2] or len(data)), len(data) - 1)
        headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
        return 206, data[first : last + 1], headers

    def _settings(self, request):
        repo, asked = request.repo, request.json
        repo.gated = asked.get("gated", repo.gated)
        if "visibility" in asked:
            repo.private = asked["visibility"] == "private"
        return asked

    def _preupload(self, request):
        held = request.commit.files
        ignored = held.get(".gitignore", b"").decode().split()
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if path.endswith(LARGE) else "regular",
                    "shouldIgnore": any(map(PurePosixPath(path).match, ignored)),
                    "oid": oid_of(path, held[path]) if path in held else None,
                }
                for path in (each["path"] for each in request.json["files"])
            ]
        }

    def _batch(self, request):
        def answered(each):
            upload = {"upload": {"href": f"{self.url}/storage/{each['oid']}"}}
            return each if each["oid"] in self.stored else each | {"actions": upload}

        return {"transfer": "basic", "objects": list(map(answered, request.json["objects"]))}

    def _upload(self, request):
        self.stored[sha256(request.body).hexdigest()] = request.body
        return {}

    def _xet_token(self, request):
        expiry = int(time.time()) + 3600
        return {"casUrl": self.url, "accessToken": "for-storage", "exp": expiry}

    def _xorb(self, request):
        self._xet.add_bundle(request.path, request.body)
        return {"was_inserted": True}

    def _shard(self, request):
        for data in self._xet.files_in(request.body):
            self.stored[sha256(data).hexdigest()] = data
        return {"result": 1}

    def _commit(self, request):
        header, *operations = map(json.loads, request.body.splitlines())
        parent = request.commit
        if header["value"].get("parentCommit", parent.id) != parent.id:
            raise Refusal(412, "The branch has moved")
        files = dict(parent.files)
        for operation in operations:
            match operation["key"], operation["value"]:
                case "file", {"path": path, "content": content}:
                    files[path] = b64decode(content)
                case "lfsFile", {"path": path, "oid": oid} if oid in self.stored:
                    files[path] = self.stored[oid]
                case "deletedFile", {"path": path} if path in files:
                    del files[path]
                case _:
                    raise Refusal(400, f"Cannot apply {operation['key']}")
        made = Commit(header["value"]["summary"], files, parent)
        request.repo.branches[request.revision] = made
        url = f"{self.url}/datasets/{request.repo.name}/commit/{made.id}"
        return {"commitOid": made.id, "commitUrl": url}

    def _branch(self, request):
        start = request.repo.at(request.json.get("startingPoint", "main"))
        return add_ref(request.repo.branches, request.path, start)

    def _tag(self, request):
        return add_ref(request.repo.tags, request.json["tag"], request.commit)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A fault or a killed client ends the connection.
        with suppress(ConnectionError):
            super().handle()

    def _serve(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(*self.server.hub.answer(self.command, self.path, headers, self._body(headers)))

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = _serve

    def _body(self, headers):
        if headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(headers.get("content-length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _send(self, status, body, headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, format, *args):
        pass
