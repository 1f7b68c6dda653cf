import base64
import re
from collections import Counter

import pytest

from bot.store.tables import verdicts
from tests.support.pages import text_of
from tests.support.reports import SOLVE_ERROR
from tests.support.verdicts import made_up_verdicts

PAGES = ["/", "/issues", "/issues?state=closed", "/groups", "/nightly", "/report", "/report/waiting"]
ISSUES = ["/issues/acme/widget/1", "/issues/acme/widget/2", "/issues/acme/widget/3", "/issues/acme/many/1"]
OPEN = [row for row in made_up_verdicts(150) if row["state"] == "open"]


@pytest.mark.parametrize("path", PAGES + ISSUES)
def test_each_page_is_html_and_json_and_has_no_script_and_nothing_private(site, path):
    page, data = site.get(path), site.get(f"/api{path}".rstrip("/"))
    assert (page.status_code, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert data.json()
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "<script" not in page.text
    assert "secret" not in page.text + data.text


def test_the_overview_shows_titles_counts_the_nightly_and_the_workers(site):
    overview = site.get("/api").json()
    assert [issue["number"] for issue in overview["latest"][:3]] == [3, 2, 1]
    assert overview["latest"][2]["title"] == site.html_title
    expected = Counter(row["status"] for row in OPEN) + Counter(["reproduced", "reproducer-fixed", "needs-reproducer"])
    assert overview["queues"] == {status: expected[status] for status in overview["queues"]}
    assert [change["effect"] for change in overview["changes"][:2]] == ["broke", "broke"]
    assert sum(overview["queues"].values()) == overview["total"] == site.get("/api/issues").json()["total"]
    assert all(text in site.get("/").text for text in ("1 alive", "Held", "A computed size does not compile"))


@pytest.mark.parametrize("facets", [("status",), ("component",), ("signature",), ("status", "component", "signature")])
def test_a_filter_lists_and_counts_the_same_issues(site, facets):
    sample = next(row for row in OPEN if row["component"] and row["signature"])
    chosen = {facet: sample[facet] for facet in facets}
    listed = site.every("/api/issues", "issues", **chosen)
    numbers = [issue["number"] for issue in listed if issue["repository"] == "acme/many"]
    assert numbers == [row["number"] for row in reversed(OPEN) if chosen.items() <= row.items()]
    assert site.get("/api/issues", **chosen).json()["total"] == len(listed)


def test_paging_gives_each_issue_group_and_change_once(site):
    assert len({(one["repository"], one["number"]) for one in site.every("/api/issues", "issues")}) == len(OPEN) + 3
    groups = [(group["issues"], group["fingerprint"]) for group in site.every("/api/groups", "groups")]
    assert groups == sorted(groups, key=lambda group: -group[0])
    sizes = {key: size for key, size in Counter(row["fingerprint"] for row in OPEN).items() if size > 1}
    assert sorted(group for group in groups if "acme/many" in group[1]) == sorted((n, key) for key, n in sizes.items())
    changed = [change["number"] for change in site.every("/api/nightly", "changes")]
    assert changed == [*range(3, 60, 3), *range(1, 60, 3)], "what broke comes first"


@pytest.mark.parametrize("sort", ["newest", "oldest", "number"])
def test_each_order_is_paged_and_counted(site, sort):
    chosen = {"repository": "acme/many", "state": "all", "component": "none"}
    numbers = [row["number"] for row in made_up_verdicts(150) if not row["component"]]
    listed = [issue["number"] for issue in site.every("/api/issues", "issues", sort=sort, **chosen)]
    assert listed == sorted(numbers, reverse=sort != "oldest")
    assert site.get("/api/issues", **chosen).json()["total"] == len(numbers) > 25


def test_a_queue_is_named_and_its_rows_are_labelled(site):
    text = text_of(site.get("/issues", queue="reproduced", signature="scatter").text)
    assert re.search(r"Reproduced: \d+ open issues?", text) and "no component" in site.get("/issues").text
    assert re.search(r"component \S+ ?signature scatter", text) and "nobody" not in site.get("/").text.lower()


def test_a_database_fault_gets_the_sites_own_page(engine, pages):
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE queue_tallies")
    page, data = pages.get("/issues"), pages.get("/api/issues")
    assert (page.status_code, data.status_code, data.json["database"]) == (503, 503, "unavailable")
    assert "The database does not answer" in page.text and 'role="search"' in page.text


def test_groups_are_paged(engine, pages):
    rows = [row | {"fingerprint": f"v2 error: {row['number'] % 30}", "state": "open"} for row in made_up_verdicts(60)]
    with engine.begin() as connection:
        connection.execute(verdicts.insert(), rows)
    first = pages.get("/api/groups").json
    both = first["groups"] + pages.get(f"/api/groups?after={first['next']}").json["groups"]
    assert len({group["fingerprint"] for group in both}) == len(both) == 30


def test_an_issue_has_its_releases_runs_and_logs(site):
    releases = site.get("/api/issues/acme/widget/2").json()["details"]["releases"]
    assert [(one["version"], one["result"]) for one in (releases[0], releases[1], releases[-1])] == [
        ("3.0.0", "fails"),
        ("3.1.0", "not tried"),
        ("3.14.0", "compiles"),
    ]
    log = site.get("/issues/Acme/Widget/1/runs/0.log")
    assert SOLVE_ERROR in log.text
    assert (log.headers["Content-Type"], log.headers["X-Content-Type-Options"]) == (
        "text/plain; charset=utf-8",
        "nosniff",
    )


@pytest.mark.parametrize("path", ["/issues/{}", "/api/issues/{}", "/issues/{}/runs/0.log", "/issues/{}/bundle.tar.gz"])
def test_a_private_issue_takes_the_password_and_otherwise_seems_not_to_exist(site, path):
    private, absent = path.format("acme/secret/1"), path.format("acme/secret/99")
    assert (site.get(private).status_code, site.get(private).text) == (404, site.get(absent).text)
    assert site.get(private, "not the password").status_code == 401
    shown = site.get(private, site.password)
    assert (shown.status_code, shown.headers["Cache-Control"]) == (200, "no-store")


def test_signing_in_adds_private_issues_to_lists_and_counts(site):
    assert site.get("/login").headers["WWW-Authenticate"].startswith("Basic")
    assert "A secret model" in site.get("/login", site.password).text
    listed = site.every("/api/issues", "issues", site.password)
    assert site.get("/api/issues", site.password).json()["total"] == len(listed) > len(OPEN) + 4
    assert "secret2" in site.get("/groups", site.password).text
    assert "acme/secret" in [one["repository"] for one in site.every("/api/nightly", "changes", site.password)]


def cursor(text):
    return base64.urlsafe_b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/issues?after=%FF", 400),
        ("/api/issues?after=" + cursor('["0001-01-01T00:00:00+10:00", "a", 1]'), 400),
        ("/groups?after=" + cursor('[99999999999999999999, "a"]'), 400),
        ("/nightly?after=" + cursor('[0, "\\u0000", 1]'), 400),
        ("/issues?status=%00", 400),
        ("/issues?state=ajar", 400),
        ("/issues?status='%20OR%201=1--", 400),
        ("/issues?state=closed&status=fixed&component=none&signature=scatter&sort=x", 400),
        ("/issues?fingerprint='%20OR%201=1--", 200),
        ("/issues?q=model&after=" + cursor('["2024-01-01T00:00:00Z", "a", 1, -1]'), 400),
        ("/issues/acme/widget/99999999999999999999", 404),
        ("/issues/acme/wid%00get/1", 404),
        ("/issues/acme/widget/1/runs/9.log", 404),
        ("/issues/acme/widget/3/bundle.tar.gz", 404),
    ],
)
def test_a_bad_address_gets_a_plain_answer(site, path, status):
    answer = site.get(path)
    assert answer.status_code == status
    assert "does not compile" not in answer.text
