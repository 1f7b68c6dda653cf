"""The whole service, on both databases: a marker that its author takes back is found nowhere."""

from itertools import product

import pytest
import requests

from bot.settings import Settings
from bot.store.database import service_engine
from tests.support.reports import FAILING, NO_INPUT, SOLVE_ERROR, SOLVE_IR, body, fenced
from tests.support.traces import holds, pages_with, tables_with

PLACES = ("title", "body", "comment", "attachment")
STATES = ("open", "closed", "locked", "stopped", "overquota", "deleted", "transferred")
MARKER = "Zqxplanted"


def plant(github, repository, place, state):
    marker = f"{MARKER}{place}{state}"
    ir, author = SOLVE_IR.replace("solve(", f"{marker}(").replace("%twice", f"%{marker}"), f"reporter-{state}"
    if place == "title":
        return repository.open(f"{marker} does not compile", FAILING[1], author)
    if place == "comment":
        issue = repository.open(*NO_INPUT, author)
        issue.comment(fenced(ir), by=author)
        return issue
    source = fenced(ir) if place == "body" else github.attach(f"{state}.mlir", ir)
    return repository.open(FAILING[0], body(source, SOLVE_ERROR, "3.14.0"), author)


def remove(issue, place):
    if place == "title":
        issue.retitle(FAILING[0], by=issue.author)
    elif place == "comment":
        issue.delete_comment(next(one for one in issue.comments if one["user"]["login"] == issue.author), issue.author)
    else:
        issue.edit(FAILING[1], by=issue.author)


@pytest.mark.slow
def test_what_is_removed_is_found_nowhere(github, service, database):
    repository, elsewhere = github.repository(), github.repository("other/place", private=True, installation=None)
    settings = Settings(database_url=database.get("DATABASE_URL"), triage_data_dir=service.folder / "data")
    server = service.start("serve")
    service.wait_for_web()
    engine = service_engine(settings, 2)
    issues = {case: plant(github, repository, *case) for case in product(PLACES, STATES)}
    service.wait_until_idle(240)
    for state in ("open", "locked"):
        issues["body", state].comment(f"/try -- --iree-{MARKER}flag")
    issues["attachment", "closed"].comment("/reduce")
    service.wait_until_idle(240)

    def found(marker):
        comments = [issue.number for issue in issues.values() if not issue.deleted and holds(issue.from_bot, marker)]
        pages = pages_with(lambda path: requests.get(service.url + path, timeout=20).content, marker, issues.values())
        return {"comments": comments, "pages": pages, "tables": tables_with(engine, marker)}

    assert all(found(MARKER).values())
    assert all(holds(issues[place, "open"].reports, MARKER) for place in ("body", "comment"))

    for (_, state), issue in issues.items():
        issue.locked = state == "locked"
        if state == "closed":
            issue.close("not_planned")
        elif state == "stopped":
            issue.comment("/triage stop")
    service.wait_until_idle()
    silent = {issue: {comment["id"] for comment in issue.comments} for issue in issues.values() if issue.locked}
    silent |= {
        issue: {comment["id"] for comment in issue.comments}
        for (_, state), issue in issues.items()
        if state in ("closed", "stopped")
    }

    for state in ("open", "locked"):
        issue = issues["body", state]
        issue.delete_comment(next(comment for comment in issue.comments if comment["body"].startswith("/try")))
    for (place, state), issue in issues.items():
        if state == "deleted":
            issue.delete()
        elif state == "transferred":
            issue.transfer(elsewhere, announce=False)
        elif state != "overquota":
            remove(issue, place)
    service.wait_until_idle(240)

    service.kill(server)
    service.start("serve", TRIAGE_USER_QUOTA="1", TRIAGE_LEASE_SECONDS="3")
    service.wait_for_web()
    for place in PLACES:
        remove(issues[place, "overquota"], place)
    service.wait_for(lambda: len(service.logged("job postponed", reason="over the hourly quota")) >= len(PLACES))
    service.wait_for(lambda: not any(service.metrics()[f"triage_queue_depth {now}"] for now in ("waiting", "running")))

    assert found(MARKER) == {"comments": [], "pages": [], "tables": []}
    assert not holds(service.log_path.read_text(), MARKER)
    assert all({comment["id"] for comment in issue.comments} <= before for issue, before in silent.items())
    assert [len(issues[place, "open"].reports) for place in PLACES] == [1] * len(PLACES)
    engine.dispose()
