"""The webhook's rate while a worker compiles, beside an empty Flask route under the same gunicorn."""

import http.client
import multiprocessing
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flask import Flask

from benchmarks.speed.measuring import heading, row
from bot.service.web import Gunicorn
from bot.settings import Settings
from tests.support.fake_github import Delivery, fake_github
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import solve
from tests.support.service import free_port, service_for, wait_for

CONNECTIONS, PROCESSES, BACKLOG, DELIVERIES = 8, 2, 300, 1000
PADDING = "x" * 8000  # what GitHub says of the repository and the people makes a real payload about this large
SPAWN = multiprocessing.get_context("spawn")


def serve_empty_route(port):
    app = Flask(__name__)
    app.post("/webhook")(lambda: ("", 202))
    Gunicorn(Settings(triage_host="127.0.0.1", port=port, web_concurrency=PROCESSES), lambda: app).run()


def fire(port, requests):
    """The rate, the count of each status, and the slowest answer's seconds."""

    def one_connection(share):
        answers = []
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
            for body, headers in share:
                started, status = time.perf_counter(), 0
                with suppress(OSError, http.client.HTTPException):
                    connection.request("POST", "/webhook", body, headers)
                    (response := connection.getresponse()).read()
                    status = response.status
                answers.append((status, time.perf_counter() - started))
        return answers

    started = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        shares = pool.map(one_connection, [requests[index::CONNECTIONS] for index in range(CONNECTIONS)])
        statuses, seconds = zip(*(answer for share in shares for answer in share), strict=True)
    return len(requests) / (time.perf_counter() - started), Counter(statuses), max(seconds)


@contextmanager
def empty_route():
    port = free_port()
    (server := SPAWN.Process(target=serve_empty_route, args=(port,))).start()
    try:
        wait_for(lambda: fire(port, [(b"", {})])[1][202])
        yield port
    finally:
        server.terminate()
        server.join()


def new_issues(repository, count):
    issues = [repository.open(*solve(name=f"f{len(repository.issues)}"), announce=False) for _ in range(count)]
    common = {"action": "opened", "repository": repository.json(), "padding": PADDING}
    return [Delivery("issues", common | {"issue": issue.json()}).request() for issue in issues]


def measure(_folder, _options):
    heading(f"{DELIVERIES:,} deliveries", "A second", "An empty route", "Ratio", "Refused", "Slowest")
    for kind in DATABASES:
        _measure_on(kind, DELIVERIES)


def _measure_on(kind, count):
    with (
        empty_database(kind) as database,
        tempfile.TemporaryDirectory() as folder,
        fake_github() as github,
        service_for(github, Path(folder), WEB_CONCURRENCY=str(PROCESSES), **database) as service,
        empty_route() as empty_port,
        SPAWN.Pool(1) as sender,  # apart from the fake GitHub, which would slow it
    ):
        github.calls_an_hour = 10**9  # hours of work are done in minutes
        service.start("serve")
        service.wait_for_web()
        port, requests = int(service.settings["PORT"]), new_issues(github.repository(), BACKLOG + count)
        sender.apply(fire, (port, requests[:BACKLOG]))
        service.wait_for(lambda: service.logged("triaged"))
        floor, _, _ = sender.apply(fire, (empty_port, requests[BACKLOG:]))
        rate, statuses, slowest = sender.apply(fire, (port, requests[BACKLOG:]))
    row(kind, f"{rate:.0f}", f"{floor:.0f}", f"{rate / floor:.2f}", count - statuses[202], f"{slowest:.2f} s")
