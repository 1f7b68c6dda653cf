"""What the fake GitHub holds, and what people do to it. Each action raises the event that GitHub would."""

import itertools
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from bot.report.issue import BOT_MARKER
from tests.support import github_shapes as shapes
from tests.support.github_shapes import person
from tests.support.upstream_state import History

INSTALLATION = 100
_ids = itertools.count(1000)
_issue_ids = itertools.count(900_000)


def stamp(moment=None):
    return (moment or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(eq=False)
class Repository:
    github: object
    name: str
    private: bool = False
    archived: bool = False
    issues: dict = field(default_factory=dict)
    labels: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    roles: dict = field(default_factory=lambda: {"maintainer": "maintain", "triager": "triage"})
    id: int = field(default_factory=_ids.__next__)
    installation: int | None = INSTALLATION  # None where the App is not installed

    @cached_property
    def history(self):
        return History(self)

    @property
    def url(self):
        return f"{self.github.url}/repos/{self.name}"

    def json(self):
        facts = {"id": self.id, "full_name": self.name, "private": self.private, "archived": self.archived}
        return shapes.repository(facts | {"url": self.url})

    def open(self, title, body, author="reporter", announce=True, **fields):
        issue = Issue(self, len(self.issues) + 1, title, body, author, **fields)
        self.issues[issue.number] = issue
        if announce:
            issue.emit("issues", "opened", author)
        return issue

    def rename(self, name):
        """The old name stays as a redirect."""
        self.github.repositories[name] = self
        self.name = name


@dataclass(eq=False)
class Issue:
    repository: Repository
    number: int
    title: str
    body: str | None
    author: str | None
    state: str = "open"
    state_reason: str | None = None
    closed_at: str | None = None
    closed_by: str | None = None
    locked: bool = False
    pull_request: bool = False
    deleted: bool = False
    moved_to: "Issue | None" = None
    labels: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)
    created_at: str = field(default_factory=stamp)
    updated_at: str = field(default_factory=stamp)
    id: int = field(default_factory=_issue_ids.__next__)

    @property
    def url(self):
        return f"{self.repository.url}/issues/{self.number}"

    @property
    def from_bot(self):
        return [
            comment["body"] for comment in self.comments if comment["user"]["login"] == self.repository.github.login
        ]

    @property
    def replies(self):
        return [body.partition("\n")[2] for body in self.from_bot if body.startswith(f"{BOT_MARKER}:reply")]

    @property
    def reports(self):
        return [body for body in self.from_bot if not body.startswith(f"{BOT_MARKER}:reply")]

    @property
    def queue(self):
        return [name.removeprefix("triage: ") for name in self.labels if name.startswith("triage: ")]

    def json(self):
        plain = ("number", "title", "body", "state", "state_reason", "closed_at", "locked", "created_at", "updated_at")
        facts = {name: getattr(self, name) for name in plain} | {
            "id": self.id,
            "url": self.url,
            "repository_url": self.repository.url,
            "user": person(self.author),
            "closed_by": person(self.closed_by),
            "labels": [shapes.label({"name": name}) for name in self.labels],
            "assignees": list(map(person, self.assignees)),
            "comments": len(self.comments),
        }
        if self.pull_request:
            facts["pull_request"] = {"url": self.url} | shapes.links("diff html patch")
        return shapes.issue(facts)

    def emit(self, event, action, sender, **extra):
        self.updated_at = stamp()
        payload = {"action": action, "issue": self.json(), "repository": self.repository.json()}
        return self.repository.github.emit(event, payload | {"sender": person(sender)} | extra)

    def edit(self, body, by="reporter"):
        before, self.body = self.body, body
        return self.emit("issues", "edited", by, changes={"body": {"from": before}})

    def retitle(self, title, by="reporter"):
        before, self.title = self.title, title
        return self.emit("issues", "edited", by, changes={"title": {"from": before}})

    def close(self, reason="completed", at=None, by="maintainer"):
        self.state, self.state_reason, self.closed_at, self.closed_by = "closed", reason, stamp(at), by
        self.emit("issues", "closed", by)

    def reopen(self):
        self.state, self.state_reason, self.closed_at = "open", "reopened", None
        self.events.append({"event": "reopened", "actor": person("maintainer"), "created_at": stamp()})
        self.emit("issues", "reopened", "maintainer")

    def delete(self):
        self.deleted = True
        self.emit("issues", "deleted", "maintainer")

    def transfer(self, target, announce=True):
        moved = target.open(self.title, self.body, self.author, announce=False, comments=self.comments)
        self.moved_to, self.comments = moved, []
        self.emit("issues", "transferred", "maintainer", changes={"new_issue": moved.json()})
        if announce:
            moved.emit("issues", "opened", "maintainer", changes={"old_issue": self.json()})
        return moved

    def comment(self, body, by="maintainer"):
        number = next(_ids)
        comment = {"id": number, "body": body, "user": person(by), "created_at": stamp(), "issue_url": self.url}
        comment |= {"html_url": f"{self.url}#issuecomment-{number}", "reacted": []}
        self.comments.append(comment)
        self.emit("issue_comment", "created", by, comment=dict(comment))
        return comment

    def edit_comment(self, comment, body, by="maintainer"):
        before, comment["body"] = comment["body"], body
        if comment["user"]["login"] == self.repository.github.login != by:
            comment["updated_at"] = stamp(datetime.now(UTC) + timedelta(seconds=1))  # a person takes that long
        self.emit("issue_comment", "edited", by, comment=dict(comment), changes={"body": {"from": before}})

    def delete_comment(self, comment, by="maintainer"):
        self.comments.remove(comment)
        self.emit("issue_comment", "deleted", by, comment=comment)

    def assign(self, login, by="maintainer"):
        self.assignees.append(login)
        self.emit("issues", "assigned", by, assignee=person(login))

    def label(self, name, by="maintainer"):
        if name not in self.labels:
            self.repository.labels.setdefault(name, {"name": name, "color": "ededed"})
            self.labels.append(name)
            self.events.append({"event": "labeled", "actor": person(by), "label": {"name": name}})
            self._emit_label("labeled", name, by)

    def unlabel(self, name, by="maintainer"):
        self.labels.remove(name)
        self.events.append({"event": "unlabeled", "actor": person(by), "label": {"name": name}})
        self._emit_label("unlabeled", name, by)

    def _emit_label(self, action, name, by):
        if by != self.repository.github.login:
            self.emit("issues", action, by, label=shapes.label({"name": name}))
