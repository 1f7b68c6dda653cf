"""Each dashboard page, through gunicorn and HTTP, and `report`, with 2,500 issues and with 25,000.

One issue is really triaged and the rest are made up. Requests go to the two servers in turn, so that
other load on the machine falls on both alike.
"""

import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode

import requests

from benchmarks.speed.measuring import bot, growth, heading, row
from bot.store.database import open_database
from bot.store.sweeps import Sweeps
from bot.store.tables import sweep_checks, verdicts
from tests.support.direct import Direct, settings_for
from tests.support.fake_github import fake_github
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING
from tests.support.service import service_for
from tests.support.verdicts import made_up_verdicts

SIZES, REQUESTS = (2_500, 25_000), 5
YEAR = timedelta(days=365)
SOME_PASS = "iree-codegen-generic-vectorization GenericVectorizationPass"
PASSWORD = "the benchmark's password"


@contextmanager
def server(kind, size):
    """Yields the address of each page, and the cost of a weekly report."""
    with tempfile.TemporaryDirectory() as folder, empty_database(kind) as database, fake_github() as github:
        own = {"triage_data_dir": Path(folder, "data"), "database_url": database.get("DATABASE_URL")}
        engine = open_database(settings_for(github, **own))
        rows = fill(engine, size)
        github.repository().open(*FAILING)
        Direct(github, engine, **own).settle()
        engine.dispose()
        report = bot("report", "acme/many", "--since", "2024-01-01", data=own["triage_data_dir"], **database)
        with service_for(github, Path(folder), TRIAGE_DASHBOARD_PASSWORD=PASSWORD, **database) as service:
            service.start("serve", "--no-worker")
            service.wait_for_web()
            yield {name: service.url + path for name, path in pages(service.url, rows).items()}, report


def fill(engine, size):
    """The newest tenth is private. The last sweep checked every issue and changed one in fifty."""
    private = made_up_verdicts(size // 10, "acme/secret", private=True)
    rows = made_up_verdicts(size * 9 // 10) + [issue | {"triaged_at": issue["triaged_at"] + YEAR} for issue in private]
    for issue in rows:
        number = issue["number"]
        issue["words"] = f"layer{number % 100} kernel{number % 1000} {'odd' if number % 2 else 'even'} {SOME_PASS}"
    checks = [
        {"compiler": "3.14.0", "repository": issue["repository"], "number": issue["number"], "before": "reproduced"}
        | {"after": "reproduced" if issue["number"] % 50 else "fixed"}
        for issue in rows
    ]
    for start in range(0, size, 100):
        with engine.begin() as connection:
            connection.execute(verdicts.insert(), rows[start : start + 100])
            connection.execute(sweep_checks.insert(), checks[start : start + 100])
    if engine.name == "postgresql":
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have
    Sweeps(engine).begin("3.14.0")
    return rows


def pages(url, rows):
    def last_full_page(path, **query):
        cursors = [""]
        while cursor := requests.get(f"{url}/api{path}", query | {"after": cursors[-1]}, timeout=60).json()["next"]:
            cursors.append(cursor)
        return f"{path}?{urlencode(query | {'after': cursors[-2]})}"

    rare = next(issue for issue in rows if issue["status"] == "fixed" and issue["component"] and issue["signature"])
    three = {name: rare[name] for name in ("status", "component", "signature")}
    log = requests.get(f"{url}/issues/acme/widget/1/runs/0.log", timeout=60).text[:2000].replace("\n", " ")
    largest = requests.get(f"{url}/api/groups", timeout=60).json()["groups"][0]["fingerprint"]
    return {
        "overview": "/",
        "overview, signed in": "/",
        "overview as JSON": "/api",
        "open issues": "/issues",
        "open issues, signed in": "/issues",
        "open issues, last page": last_full_page("/issues"),
        "closed issues": "/issues?state=closed",
        "one queue": "/issues?status=reproduced",
        "one component": "/issues?component=stablehlo",
        "one signature": "/issues?signature=scatter",
        "three filters": "/issues?" + urlencode(three),
        "no match": "/issues?state=closed&status=not-applicable&component=codegen-vmvx&signature=workgroup-count",
        "open and closed issues": "/issues?state=all",
        "search, a word in every issue": "/issues?q=compile",
        "search, the same, signed in": "/issues?q=compile",
        "search, a word in 1 of 100": "/issues?q=layer7",
        "search, a word in 1 of 1,000": "/issues?q=kernel7",
        "search, a word in none": "/issues?q=nowhere",
        "search, common words, never both": "/issues?q=even+odd",
        "search, a word in private issues": "/issues?q=secret",
        "search, an operation": "/issues?q=many.op7",
        "search, with three filters": "/issues?" + urlencode({"q": "compile"} | three),
        "search, a number": "/issues?q=1234",
        "search, a pasted error": "/issues?" + urlencode({"q": log}),
        "search, an unknown error": "/issues?" + urlencode({"q": log.replace("triangular_solve", "cholesky")}),
        "groups": "/groups",
        "groups, signed in": "/groups",
        "groups, last page": last_full_page("/groups"),
        "largest group": "/issues?" + urlencode({"fingerprint": largest}),
        "nightly": "/nightly",
        "issue": "/issues/acme/widget/1",
        "log": "/issues/acme/widget/1/runs/0.log",
        "bundle": "/issues/acme/widget/1/bundle.tar.gz",
    }


def medians(urls, auth):
    times = {url: [] for url in urls}
    with requests.Session() as session:
        for _ in range(REQUESTS):
            for url in urls:
                started = time.perf_counter()
                session.get(url, auth=auth, timeout=60).raise_for_status()
                times[url].append(1000 * (time.perf_counter() - started))
    return [statistics.median(times[url]) for url in urls]


def measure(_folder, _options):
    heading("Median", "Database", *(f"{size:,} issues" for size in SIZES), "Growth")
    for kind in DATABASES:
        with ExitStack() as stack:
            sites, reports = zip(*(stack.enter_context(server(kind, size)) for size in SIZES), strict=True)
            for name in sites[0]:
                small, large = medians([site[name] for site in sites], ("", PASSWORD) if "signed" in name else None)
                row(name, kind, f"{small:.0f} ms", f"{large:.0f} ms", f"{large / small:.1f}")
        row("`report`", kind, *(f"{report.seconds:.2f} s" for report in reports), growth(*reports))
