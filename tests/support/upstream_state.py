"""What the fake GitHub holds of IREE's own repository: commits, pull requests, and what its CI built of them."""

import hashlib
import io
import itertools
import zipfile
from dataclasses import dataclass, field
from functools import cache

from tests.support import github_shapes as shapes
from tests.support.nightly_page import renamed_wheel

ARTIFACT, FORK = "linux_x86_64_release_packages", shapes.repository({"id": 7, "full_name": "someone/iree"})
RELEASED = {"3.0.0": "29c451b00ecc9f9e5466e9d1079e0d69147da700", "3.1.0": "d2242207764230ad398585a5771f9d54ce91b4c8"}
_STAND_INS = {"3.0.0": "3.1.0rc20241201", "3.1.0": "3.2.0rc20250110"}  # wheels that other tests download too
_ids = itertools.count(5000)


def zipped(files):
    """`files` maps names, or ZipInfo, to contents."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def wheel_name(sha="0" * 40):
    return f"iree_base_compiler-3.1.0.dev0+{sha}-cp311-cp311-manylinux_2_28_x86_64.whl"


@cache
def real_wheel(release):
    return renamed_wheel(_STAND_INS[release], release).read_bytes()


@dataclass
class Artifact:
    wheel: bytes
    built: str  # the commit that the wheel is named for
    archive: bytes | None = None  # in place of one that holds the wheel
    digest: str | None = None
    expired: bool = False
    id: int = field(default_factory=_ids.__next__)

    @property
    def content(self):
        entry = zipfile.ZipInfo(wheel_name(self.built))  # with a fixed date, so that the digest stays the same
        return self.archive or zipped({entry: self.wheel})

    def json(self):
        self.digest = self.digest or f"sha256:{hashlib.sha256(self.content).hexdigest()}"
        facts = {"id": self.id, "name": ARTIFACT, "expired": self.expired, "digest": self.digest}
        return shapes.artifact(facts | {"size_in_bytes": len(self.archive or self.wheel)})


@dataclass
class Commit:
    sha: str
    title: str
    parents: tuple
    day: str
    paths: tuple = ()
    artifact: Artifact | None = None
    files: dict = field(default_factory=dict)  # its whole tree, by path

    def json(self):
        return shapes.commit(self.sha, f"{self.title}\n\nWhy.", f"{self.day}T12:00:00Z", self.parents)


@dataclass
class History:
    repository: object
    commits: dict = field(default_factory=dict)  # parents come first
    tags: dict = field(default_factory=dict)
    runs: list = field(default_factory=list)
    pulls: dict = field(default_factory=dict)
    head: str | None = None
    store: str | None = None  # where downloads are sent, if not to this server
    downloads: list = field(default_factory=list)  # the headers of each

    def commit(self, title="Change something", paths=(), day="2024-12-01", holds=None, sha=None, parents=None):
        """On main, unless it is given parents. `holds` is a release or a wheel, of which CI then has an artifact."""
        sha = sha or hashlib.sha1(f"{self.head} {parents} {title}".encode()).hexdigest()
        made = Commit(sha, title, tuple(filter(None, [self.head])) if parents is None else parents, day, tuple(paths))
        self.commits[sha] = made
        if parents is None:
            self.head = sha
            made.artifact = self.run(sha, holds)["artifacts"][0] if holds else None
        return made

    def write(self, files, day):
        """A commit on main that changes these files. A content of None deletes one."""
        tree = (self.commits[self.head].files if self.head else {}) | files
        made = self.commit(paths=files, day=day)
        made.files = {path: content for path, content in tree.items() if content is not None}
        return made

    def released(self, version, title="Make a release"):
        return self.commit(title, day={"3.0.0": "2024-11-18", "3.1.0": "2025-01-06"}[version], sha=RELEASED[version])

    def run(self, sha, holds, built=None, **fields):
        wheel = real_wheel(holds) if isinstance(holds, str) else holds
        run = {"id": next(_ids), "head_sha": sha, "event": "push", "head_branch": "main", "conclusion": "failure"}
        run |= {"path": ".github/workflows/pkgci.yml", "head_repository": self.repository.json()}
        run["repository"] = self.repository.json()
        self.runs.append(run := run | {"artifacts": [Artifact(wheel, built or sha)] if wheel else []} | fields)
        return run

    def resolve(self, ref):
        ref = self.tags.get(ref, ref)
        return next((commit for sha, commit in self.commits.items() if len(ref) >= 7 and sha.startswith(ref)), None)

    def ancestors(self, commit):
        found = {commit.sha}
        for later in reversed(self.commits.values()):
            found |= set(later.parents) if later.sha in found else set()
        return found

    def open_pull(self, body, author="maintainer", fork=False):
        number = 900 + len(self.pulls)
        pull = self.pulls[number] = Pull(self, number, body, author, FORK if fork else self.repository.json())
        pull.push("opened")
        return pull


@dataclass
class Pull:
    history: History
    number: int
    body: str
    author: str
    source: dict
    head: str = ""
    base: str = ""
    state: str = "open"
    merged: bool = False
    changes: int = 0

    @property
    def branch(self):
        return f"fix-{self.number}"

    def json(self):
        facts = {
            **{name: getattr(self, name) for name in ("number", "body", "state", "merged")},
            "updated_at": f"2026-01-01T00:{self.changes // 60:02}:{self.changes % 60:02}Z",
            "merged_at": shapes.LONG_AGO if self.merged else None,
            "title": "Mend it",
            "user": shapes.person(self.author),
            "author_association": "CONTRIBUTOR",
            "head": _end_of_pull(self.source, self.branch, self.head),
            "base": _end_of_pull(self.history.repository.json(), "main", self.base),
        }
        return shapes.pull(facts)

    def push(self, action="synchronize"):
        self.base = self.base or self.history.head
        self.head = self.history.commit(f"Mend {self.number}", parents=(self.head or self.base,)).sha
        self.emit(action)

    def build(self, holds):
        """CI merges it onto main as that is now."""
        merge = self.history.commit("Merge", parents=(self.history.head, self.head)).sha
        fields = {"event": "pull_request", "head_branch": self.branch, "head_repository": self.source}
        run = self.history.run(self.head, holds, merge, **fields)
        return self._emit("workflow_run", "completed", workflow_run=shown(run) | {"pull_requests": []})

    def emit(self, action):
        self.changes += 1
        return self._emit("pull_request", action, number=self.number, pull_request=self.json())

    def _emit(self, event, action, **more):
        repository = self.history.repository
        payload = {"action": action, "repository": repository.json(), "sender": shapes.person(self.author)}
        return repository.github.emit(event, payload | more)


def _end_of_pull(repository, branch, sha):
    owner = repository["owner"]
    return {"sha": sha, "ref": branch, "label": f"{owner['login']}:{branch}", "repo": repository, "user": owner}


def shown(run):
    return shapes.run({name: value for name, value in run.items() if name != "artifacts"})
