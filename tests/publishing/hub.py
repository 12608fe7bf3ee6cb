"""A loopback stand-in for the Hub: as much of its API as the real clients call, with faults on request."""

import base64
import hashlib
import json
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN, READ_TOKEN, FINE_TOKEN = TOKENS = "hf_write_secret", "hf_read_secret", "hf_fine_secret"
DATE = "2027-01-01T00:00:00.000Z"


class Refusal(Exception):
    """A status, and the Hub's error code if it has one."""


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=dict)  # sha -> {path: bytes}, oldest first
    tags: dict = field(default_factory=dict)
    apart: dict = field(default_factory=dict)  # sha -> files, of commits that no branch leads to
    converts: dict = field(default_factory=dict)  # the viewer's refs

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.commits[hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()] = files

    def orphan(self, files):
        self.apart[sha := hashlib.sha1(repr(files).encode()).hexdigest()] = files
        return sha

    def convert(self):
        """As the viewer does with Parquet: the same files, under other names and on a ref of their own."""
        copies = {
            f"{path.removesuffix('.parquet')}/0000.parquet": own for path, own in self.files.items() if is_large(path)
        }
        self.converts["refs/convert/parquet"] = self.orphan(copies | {".gitattributes": b"* filter=lfs"})

    def at(self, sha):
        return (self.commits | self.apart)[sha]

    def resolve(self, revision):
        sha = self.head if revision == "main" else (self.tags | self.converts).get(revision, revision)
        if sha not in self.commits | self.apart:
            raise Refusal(404, "RevisionNotFound")
        return sha


def is_large(path):
    return path.endswith(".parquet")


def entry(path, data):
    described = {
        "type": "file",
        "path": path,
        "size": len(data),
        "oid": hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest(),
    }
    if is_large(path):  # git holds a pointer, whose hash says nothing of the content
        described |= {
            "oid": "0" * 40,
            "lfs": {"oid": hashlib.sha256(data).hexdigest(), "size": len(data), "pointerSize": 130},
        }
    return described


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.objects, self.requests = {}, {}, []
        self.scopes = {}  # of the fine-grained token: (type, name) -> permissions
        self.faults = []  # (pattern, a status or "cut" or "cut after"), each used once
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def create(self, kind, name, private):
        repo = self.repos[kind, name] = Repo(private)
        template = {"README.md": b"---\nsdk: static\n---\n", "index.html": b"<p>Welcome", "style.css": b"p {}"}
        repo.commit({".gitattributes": b"*.parquet filter=lfs\n"} | (template if kind == "space" else {}))
        return repo

    @property
    def writes(self):
        return [line for line in self.requests if not re.match("GET|HEAD|POST.*(validate-yaml|paths-info)", line)]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def serve(self):
        hub, url = self.server, urlsplit(self.path)
        hub.requests.append(line := f"{self.command} {unquote(url.path)}")
        self.query, self.extra = parse_qs(url.query), {}
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        fault = next((hub.faults.pop(at)[1] for at, (on, _) in enumerate(hub.faults) if re.search(on, line)), None)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)) // (2 if fault == "cut" else 1))
        try:
            if isinstance(fault, int):
                raise Refusal(fault, None)
            status, answer = 200, None if fault == "cut" else self.route(line)
        except Refusal as refusal:
            status, code = refusal.args
            answer = {"error": f"refused for {self.token}", "url": hub.url}
            self.extra = {"X-Error-Code": code} if code else {}
        if fault in ("cut", "cut after"):
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in (self.extra | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def route(self, line):
        for pattern, action in {
            r"GET /api/whoami-v2": self.whoami,
            r"POST /api/validate-yaml": self.validate,
            r"POST /api/repos/create": self.create,
            r"PUT /objects/(\w+)": self.put_object,
        }.items():
            if match := re.fullmatch(pattern, line):
                return action(*match.groups())
        line = re.sub(r"^(\w+) /(?!(?:api|datasets|spaces)/)", r"\1 /models/", line)  # a model's files have no prefix
        match = re.fullmatch(
            r"\w+ (?:/api)?/(dataset|space|model)s/([^/]+/[^/]+?)(?:\.git)?"
            r"(?:/([\w-]+)(?:/(refs/convert/\w+|[^/]+)(?:/(.*))?)?)?",
            line,
        )
        if not match:
            raise Refusal(404, None)
        kind, self.name, action, revision, self.inside = match.groups()
        self.repo = self.server.repos.get((kind, self.name))
        if not self.repo or (self.repo.private and self.token not in TOKENS):
            raise Refusal(404 if self.token in TOKENS else 401, "RepoNotFound")
        if action in ("preupload", "commit", "tag", "settings", "info"):
            self.need_write(kind, self.name)
        self.sha = self.repo.resolve(revision if revision and action != "info" else "main")
        return getattr(self, f"on_{(action or 'revision').replace('-', '_')}")()

    def need_write(self, kind, name):
        owner = name.partition("/")[0]
        scopes = [self.server.scopes.get(own, ()) for own in (("user", owner), ("org", owner), (kind, name))]
        if self.token != TOKEN and not (self.token == FINE_TOKEN and any("repo.write" in own for own in scopes)):
            raise Refusal(403 if self.token in TOKENS else 401, None)

    def whoami(self):
        if self.token not in TOKENS:
            raise Refusal(401, None)
        token = {"role": {TOKEN: "write", READ_TOKEN: "read", FINE_TOKEN: "fineGrained"}[self.token]}
        orgs = [{"name": "lab", "roleInOrg": "write"}, {"name": "guests", "roleInOrg": "read"}]
        if self.token == FINE_TOKEN:
            scoped = [
                {"entity": {"type": kind, "name": name}, "permissions": own}
                for (kind, name), own in self.server.scopes.items()
            ]
            token["fineGrained"], orgs = {"global": [], "scoped": scoped}, []
        return {"name": "me", "orgs": orgs, "auth": {"type": "access_token", "accessToken": token}}

    def validate(self):
        assert yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        return {"errors": [], "warnings": []}

    def is_private(self):
        asked = json.loads(self.body)
        return asked["visibility"] == "private" if "visibility" in asked else asked["private"]  # by the client's age

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        self.need_write(asked["type"], name)
        if (asked["type"], name) in self.server.repos:
            raise Refusal(409, None)
        assert asked["type"] == "dataset" or asked["sdk"] == "static"
        self.server.create(asked["type"], name, self.is_private())
        return {"url": f"{self.server.url}/{asked['type']}s/{name}"}

    def put_object(self, oid):
        assert hashlib.sha256(self.body).hexdigest() == oid
        self.server.objects[oid] = self.body
        return b""

    def on_revision(self):
        siblings = [{"rfilename": path} for path in self.repo.at(self.sha)]
        return {
            "id": self.name,
            "sha": self.sha,
            "private": self.repo.private,
            "siblings": siblings,
            "lastModified": DATE,
        }

    def entries(self):
        files = self.repo.at(self.sha)
        folders = {path[: slash.start()] for path in files for slash in re.finditer("/", path)}
        return [entry(*file) for file in files.items()] + [
            {"type": "directory", "path": f, "oid": "0"} for f in folders
        ]

    def on_tree(self):
        prefix, recursive = (
            f"{self.inside}/" if self.inside else "",
            self.query.get("recursive", [""])[0].lower() == "true",
        )
        found = [
            e
            for e in self.entries()
            if e["path"].startswith(prefix) and (recursive or "/" not in e["path"][len(prefix) :])
        ]
        if not found:
            raise Refusal(404, "EntryNotFound")
        return found

    def on_paths_info(self):
        return [e for e in self.entries() if e["path"] in parse_qs(self.body.decode())["paths"]]

    def on_resolve(self):
        data = self.repo.at(self.sha).get(self.inside)
        if data is None:
            raise Refusal(404, "EntryNotFound")
        self.extra = {"X-Repo-Commit": self.sha, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'}
        return data

    def on_refs(self):
        def ref(path, sha):
            return {"name": path.rpartition("/")[2], "ref": path, "targetCommit": sha}

        return {
            "branches": [ref("refs/heads/main", self.sha)],
            # An annotated tag is an object with a hash of its own, which is no revision.
            "tags": [ref(f"refs/tags/{name}", hashlib.sha1(name.encode()).hexdigest()) for name in self.repo.tags],
            "converts": [ref(*own) for own in self.repo.converts.items()],
            "pullRequests": [],
        }

    def on_commits(self):
        line = [self.sha] if self.sha in self.repo.apart else list(self.repo.commits)
        history = line[: line.index(self.sha) + 1]
        return [{"id": sha, "authors": [], "date": DATE, "title": "", "message": ""} for sha in reversed(history)]

    def on_preupload(self):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        return {
            "files": [
                {"path": p, "uploadMode": "lfs" if is_large(p) else "regular", "shouldIgnore": False} for p in paths
            ]
        }

    def on_info(self):  # the LFS batch call
        objects = json.loads(self.body)["objects"]
        for wanted in objects:
            if wanted["oid"] not in self.server.objects:
                wanted["actions"] = {"upload": {"href": f"{self.server.url}/objects/{wanted['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def on_commit(self):
        files = dict(self.repo.files)
        for line in self.body.splitlines():
            key, value = json.loads(line).values()
            if key == "header":
                if value.get("parentCommit", self.sha) != self.sha:
                    raise Refusal(412, None)
            elif key == "deletedFile":
                del files[value["path"]]
            else:
                files[value["path"]] = (
                    base64.b64decode(value["content"]) if key == "file" else self.server.objects[value["oid"]]
                )
        self.repo.commit(files)
        return {
            "commitOid": self.repo.head,
            "commitUrl": f"{self.server.url}/datasets/{self.name}/commit/{self.repo.head}",
        }

    def on_tag(self):
        if self.repo.tags.setdefault(json.loads(self.body)["tag"], self.sha) != self.sha:
            raise Refusal(409, None)
        return {}

    def on_settings(self):
        self.repo.private = self.is_private()
        return {}
