"""Repositories that turn private or are renamed, and the titles that issues show of each other."""

import json

import pytest

from bot.service.jobs import do_chore
from bot.service.queue import Job, Queue, open_service_database
from bot.service.web import create_app
from bot.store.verdicts import Verdicts
from tests.support.direct import Direct, settings_for
from tests.support.fake_github import SECRET
from tests.support.reports import FAILING, solve
from tests.support.traces import holds, pages_with, tables_with

MARKER = "Zqxplanted"
MARKED = f"{MARKER} solve fails", FAILING[1]


class World(Direct):
    @property
    def site(self):
        return create_app(self.bot.settings, self.engine).test_client()

    def pages_with_the_marker(self, *issues):
        site = self.site
        return pages_with(lambda path: site.get(path).data, MARKER, issues)

    def catch_up(self):
        self.restart()
        do_chore(self.bot, Queue(self.bot.settings, self.engine), "catch-up")
        self.run_queued()

    def run_queued(self):
        table = "dbos.workflow_input" if self.engine.name == "postgresql" else "workflow_input"
        with self.engine.connect() as connection:
            rows = connection.exec_driver_sql(f"SELECT inputs FROM {table}").scalars().all()
        self.run([Job.from_json(json.loads(row)["positionalArgs"][0]).task for row in rows])

    def listed(self):
        rows = self.site.get("/api/issues?state=all").json["issues"]
        return sorted((row["repository"], row["number"], row["state"]) for row in rows)


@pytest.fixture
def world(github, database):
    url = database.get("DATABASE_URL")
    engine = open_service_database(settings_for(github, database_url=url))
    yield World(github, engine, database_url=url)
    engine.dispose()


def test_an_upstream_that_turns_private_is_no_longer_quoted(github, world):
    widget, upstream = github.repository(), github.repository("acme/upstream")
    widget.files[".github/iree-triage.toml"] = b'upstreams = ["acme/upstream"]\n'
    upstream.open(*MARKED)
    earlier = widget.open(*FAILING)
    world.settle()
    assert holds(earlier.reports, MARKER)
    upstream.private = True
    later = widget.open(*FAILING)
    world.settle()
    assert not holds(later.reports, MARKER)
    assert world.pages_with_the_marker(earlier) == [], "the pages do not wait for the comment to be rewritten"
    world.catch_up()
    assert len(earlier.reports) == 1 and not holds(earlier.reports, MARKER)
    assert world.pages_with_the_marker(earlier, later) == []


def test_a_deleted_issue_leaves_its_neighbours_and_the_others_stay_listed(github, world):
    widget = github.repository()
    deleted, _, neighbour = widget.open(*MARKED), widget.open(*FAILING), widget.open(*FAILING)
    world.settle()
    assert holds(neighbour.reports, MARKER)
    deleted.delete()
    world.settle()
    assert not holds(neighbour.reports, MARKER) and "/issues/2)" in neighbour.reports[0]
    related = world.site.get("/api/issues/acme/widget/3").json["details"]["related"]
    assert [(other["number"], other["title"]) for other in related] == [(2, FAILING[0])]
    assert tables_with(world.engine, MARKER) == []


def test_a_repository_that_is_no_longer_listed_is_hidden_and_not_counted_once_private(github, world):
    github.repository().open(*FAILING)
    dropped = github.repository("acme/second").open(*MARKED)
    world.settle()
    dropped.repository.private = True
    world.restart(triage_repositories=("acme/widget",))
    world.catch_up()
    assert world.pages_with_the_marker(dropped) == []
    assert 'triage_verdicts{status="reproduced"} 1.0' in world.site.get("/metrics").text


def test_what_is_stored_follows_a_renaming(github, world):
    widget = github.repository()
    deleted, closed, retested = widget.open(*solve(name=MARKER)), widget.open(*FAILING), widget.open(*FAILING)
    retested.comment("/triage unrelated #2")
    world.settle()
    widget.rename("acme/gadget")
    deleted.delete()
    closed.close()
    retested.comment("/retest")
    new = widget.open(*FAILING)
    world.settle()
    assert world.listed() == [("acme/gadget", 2, "closed"), ("acme/gadget", 3, "open"), ("acme/gadget", 4, "open")]
    assert "gadget/issues/2)" in new.reports[0] and "/issues/2)" not in retested.reports[0]
    assert Verdicts(world.engine).writeup("acme/gadget", 2) and tables_with(world.engine, MARKER) == []


def test_a_name_that_passes_to_another_repository_brings_no_verdict_along(github, world):
    first = github.repository()
    old = first.open(*MARKED)
    world.settle()
    first.rename("acme/gadget")
    del github.repositories["acme/widget"]
    github.repository().open(*FAILING)
    world.restart()
    world.settle()
    assert world.listed() == [("acme/widget", 1, "open")] and world.pages_with_the_marker() == []
    old.comment("Any news?")
    world.settle()
    assert world.listed() == [("acme/gadget", 1, "open"), ("acme/widget", 1, "open")]


def test_a_listed_repository_is_still_served_under_its_new_name(github, world):
    world.restart(triage_repositories=("acme/widget",))
    widget = github.repository()
    world.catch_up()
    widget.rename("acme/gadget")
    issue, stranger = widget.open(*FAILING), github.repository("acme/other").open(*FAILING)
    for delivery in github.outbox:
        body, headers = delivery.request(SECRET)
        world.site.post("/webhook", data=body, headers=headers)
    world.run_queued()
    assert issue.queue == ["reproduced"] and not stranger.comments
