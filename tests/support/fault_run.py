"""Deliveries under fire: processes are killed and GitHub's calls fail. Shared by a test and a benchmark."""

import random
import threading
import time
from collections import Counter
from dataclasses import dataclass

from bot.github.state_store import read_memo
from tests.support.fake_github import Fault, fake_github
from tests.support.reports import NO_INPUT, solve
from tests.support.service import service_for

COMPONENT = "integrations/stablehlo"
SETTINGS = {"TRIAGE_LEASE_SECONDS": "3", "TRIAGE_CHORE_SECONDS": "2", "TRIAGE_GITHUB_SECONDS": "1"}
# How GitHub fails, and how often each way. A stall outlasts the bot's patience and then takes effect.
FAULTS = [
    (45, {"status": 502}),
    (20, {"status": 404, "message": "Not Found"}),
    (10, {"status": 0}),
    (30, {"status": 500, "after_effect": True}),
    (10, {"status": 0, "after_effect": True}),
    (4, {"status": 200, "stall": 1.3}),
    (1, {"status": 429, "headers": {"Retry-After": "1"}}),
]


@dataclass(frozen=True)
class Outcome:
    counts: Counter
    wrong: list


def fault_run(folder, database, deliveries, kills, failing=0.2, seed=0):
    with fake_github(as_app=True) as github, service_for(github, folder, **SETTINGS | database) as service:
        github.calls_an_hour = 10**9  # hours of work are done in minutes
        run = _Run(github, service, seed)
        run.start(failing)
        for number in range(kills):
            run.round(deliveries // kills + (number < deliveries % kills), "web" if number % 4 == 1 else "worker")
        service.wait_for(run.everything_was_delivered, 300)
        service.wait_until_idle(600)
        return run.outcome()


class _Run:
    def __init__(self, github, service, seed):
        self.github, self.service, self.repository = github, service, github.repository()
        self.people, self.chance = random.Random(seed), random.Random(seed + 1)
        self.counts, self.commands, self.running = Counter(), Counter(), {}

    def start(self, failing):
        for role in ("web", "worker"):
            self._start(role)
        self.service.wait_for(lambda: len(self.github.called("GET /app/hook/deliveries")) >= 2)
        self.github.chaos = lambda: self._fault() if self.chance.random() < failing else None

    def round(self, deliveries, victim):
        """The kill comes at a random moment of the round's work: in a delivery, or in a job."""
        moment = self.people.uniform(0, deliveries * (0.01 if victim == "web" else 0.1))
        killer = threading.Timer(moment, self.service.kill, [self.running[victim]])
        killer.start()
        for _ in range(deliveries):
            self._act()
        killer.join()
        self.counts[f"{victim} kills"] += 1
        self._start(victim)

    def everything_was_delivered(self):
        sent = list(self.github.deliveries)
        return {one["guid"] for one in sent} == {one["guid"] for one in sent if one["status_code"] == 202}

    def outcome(self):
        wrong = []
        for issue in self.repository.issues.values():
            queue = "needs-reproducer" if issue.body == NO_INPUT[1] else "reproduced"
            found = len(issue.reports), _answers_to_commands(issue), sorted(issue.labels)
            if found != (1, self.commands[issue.number], [COMPONENT, f"triage: {queue}"]):
                wrong.append((issue.number, *found))
        self.counts["issues"] = len(self.repository.issues)
        self.counts["GitHub calls"] = len(self.github.calls)
        self.counts["jobs cut off"] = len(self.service.logged("job postponed", reason="its worker died"))
        # These count redeliveries too, and the events that the bot's own writes raise.
        self.counts.update(f"sends answered {one['status_code'] or 'by nobody'}" for one in self.github.deliveries)
        self.counts["parked"] = int(self.service.metrics()["triage_queue_depth parked"])
        return Outcome(self.counts, wrong)

    def _start(self, role):
        ready = len(self.service.logged("worker ready"))
        if role == "web":
            self.running[role] = self.service.start("serve", "--no-worker")
            self.service.wait_for_web()
        else:
            self.running[role] = self.service.start("worker")
            self.service.wait_for(lambda: len(self.service.logged("worker ready")) > ready)

    def _act(self):
        self.counts["deliveries"] += 1
        issues, draw = list(self.repository.issues.values()), self.people.random()
        report = NO_INPUT if self.people.random() < 0.4 else solve(name=f"solve{self.counts['deliveries']}")
        if draw < 0.6 or not issues:
            self.repository.open(*report)
        elif draw < 0.8:
            self.people.choice(issues).edit(report[1])
        elif draw < 0.9:
            issue = self.people.choice(issues)
            self.commands[issue.number] += 1
            issue.comment("/retest nightly")
        else:
            self.github.send(self.people.choice(self.github.deliveries)["delivery"])
        time.sleep(0.002)

    def _fault(self):
        weights, kinds = zip(*FAULTS, strict=True)
        self.counts["calls spoiled"] += 1
        fault = Fault(**self.chance.choices(kinds, weights)[0])
        self.counts["calls answered 404"] += fault.status == 404
        return fault


def _answers_to_commands(issue):
    """A /retest that gets in before the first triage is answered by the comment itself."""
    replies = [body for body in issue.from_bot if ":reply " in body[:40] and ":reply verdict-" not in body[:40]]
    return len(replies) + sum(bool(read_memo(report).answered_by_comment) for report in issue.reports)
