"""The Procfile's processes under a burst of deliveries, on few connections. Shared by a test and a benchmark."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import requests

from tests.support.compiling import ROOT
from tests.support.fake_github import Delivery, fake_github
from tests.support.postgres import small_plan
from tests.support.reports import NO_INPUT
from tests.support.service import service_for

PROCFILE = {
    role: command.split()[1:]
    for role, _, command in (line.partition(":") for line in (ROOT / "Procfile").read_text().splitlines())
}


@dataclass(frozen=True)
class Outcome:
    answers: Counter
    migrations: list  # their exit statuses
    most_connections: int
    turned_away: int  # log lines that tell of a refused connection
    answered_issues: int


def small_plan_run(folder, deliveries, clients=8, limit=20, **settings):
    with (
        small_plan(limit) as (database, in_use),
        fake_github() as github,
        service_for(github, folder, **database | settings) as service,
        ThreadPoolExecutor(clients) as pool,
    ):
        migrations = [service.start(*PROCFILE["release"]).wait()]
        for role in ("web", "worker"):
            service.start(*PROCFILE[role])
        service.wait_for_web()
        service.wait_for(lambda: "worker ready" in service.log_path.read_text())
        issues = [github.repository().open(*NO_INPUT, announce=False) for _ in range(deliveries)]

        def deliver(issue):
            requests.get(service.url, timeout=10)  # someone is watching the dashboard
            payload = {"action": "opened", "issue": issue.json(), "repository": issue.repository.json()}
            return github.send(Delivery("issues", payload))

        sent, most = [pool.submit(deliver, issue) for issue in issues], 0
        while not all(one.done() for one in sent):
            migration = service.start(*PROCFILE["release"])
            while migration.poll() is None:
                most = max(most, in_use())
                time.sleep(0.02)
            migrations.append(migration.returncode)
        service.wait_until_idle(600)
        return Outcome(
            Counter(one.result() for one in sent),
            migrations,
            most,
            service.log_path.read_text().count("too many connections"),
            sum(len(issue.reports) == 1 for issue in issues),
        )
