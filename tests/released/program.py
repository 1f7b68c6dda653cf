"""A program as it was written against 9ed8295: it triages issue 1 of acme/widget, bisects it and posts the result."""

import json

import bot.github.api
from bot.comment.render import as_json
from bot.compiler.sandbox import Sandbox
from bot.github.cache import Cache
from bot.github.commands import Command, Reply
from bot.github.errors import NotFound
from bot.github.memory import Memory, read_memo
from bot.github.publish import reply, report_link, write_verdict
from bot.github.records import save_verdict
from bot.github.setup.manifest import web_url
from bot.github.task import Kind, Task
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.marks import Marks
from bot.triage import bisection
from bot.triage.findings import Findings
from bot.triage.reduction.oracle import fails_alike
from bot.triage.result import Request
from bot.triage.status import Status
from bot.triage.verdict import triage_issue


def dig(visit, _):
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, Request("3.1.0"))
        findings = Findings(triage.subject, bisection.bisect(triage, bench))
    memory = write_verdict(visit, triage, Request("3.1.0"), findings)
    save_verdict(visit, triage, findings, memory)
    witness = triage.case.witness.run
    facts.update(
        fixed=triage.status is Status.FIXED,
        first_good=as_json(triage, visit.findings(triage))["first_good"],
        memory=isinstance(memory, Memory) and Memory.from_json(memory.to_json()).request.compiler,
        alike=fails_alike(witness, witness),
        sandbox=isinstance(bench.compilers.sandbox, Sandbox),
    )
    return Reply(f"See {report_link(visit)}")


bot.github.api.PAUSES = ()
settings, facts = Settings(), {}
engine = open_database(settings)
robot = Bot.create(settings, engine)
with robot.repository("acme/widget") as repository:
    task = Task(Kind.TRIAGE, "acme/widget", 1, "program")
    visit = Visit.begin(robot, task, repository, Thread.read(repository, 1, robot.account.login))
    reply(visit, "program", Command({"/dig": "dig"}, dig).run(visit, "").text)
    facts["memo"] = read_memo(visit.thread.reports[0]["body"])[1].bisection.first_good
    try:
        repository.issue(99)
    except NotFound as error:
        facts["missing"] = error.status
Marks(engine).set("program", text="ran")
cache = Cache()
facts["cache"] = [cache.get("key", seconds, lambda value=value: value) for value, seconds in enumerate((60, 60, 0))]
print(json.dumps(facts | {"mark": Marks(engine).text("program"), "site": web_url(settings).partition(":")[0]}))
