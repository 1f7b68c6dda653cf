"""Has a released commit write a database, queued tasks and comments, and saves them for the upgrade tests.

    TRIAGE_TEST_POSTGRES=$(.ci/postgres start) .venv/bin/python tests/released/write_data.py a901651

It runs itself inside a copy of that commit, so the imports below are that release's.
"""

import itertools
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

SAVED = (
    *("title", "body", "author", "state", "state_reason", "closed_at"),
    *("labels", "comments", "events", "created_at", "updated_at"),
)


def write_all(out, scratch):
    from tests.support import github_state
    from tests.support.postgres import empty_database

    for kind in ("sqlite", "postgres"):
        github_state._ids = itertools.count(1)  # below those that a test will make
        with empty_database(kind) as selecting:
            url = selecting.get("DATABASE_URL")
            (out / f"{kind}-issues.json").write_text(as_service(scratch / kind, url))
            (out / f"{kind}.sql").write_text(postgres_dump(url) if url else sqlite_dump(scratch / kind))
    (out / "action-issues.json").write_text(as_action(scratch))


def as_service(folder, url):
    from bot.github.sweep import sweep
    from bot.github.task_runner import perform
    from bot.service.queue import Queue, open_service_database
    from tests.support.direct import Direct, settings_for
    from tests.support.fake_github import fake_github
    from tests.support.reports import FAILING, FIXED, NO_INPUT, RIGHT_COMMAND, WRONG_COMMAND

    with fake_github() as github:
        own = {"triage_data_dir": folder, "database_url": url}
        engine = open_service_database(settings_for(github, **own))
        direct, widget = Direct(github, engine, **own), github.repository("acme/widget")
        dead = "\nThe other model fails too: [other.zip](https://example.org/files/1/other.zip)"
        reduced, bisected, _unearned, retested, stopped = (
            widget.open(*report) for report in (FAILING, FIXED, (FIXED[0], FIXED[1] + dead), FIXED, NO_INPUT)
        )
        waits_for_bisection, new = (widget.open(*report, announce=False) for report in (FIXED, FAILING))
        closed, disputed, corrected = (widget.open(*report) for report in (FIXED, FIXED, WRONG_COMMAND))
        direct.settle()
        sweep(direct.bot, "3.14.0", direct.run)
        for issue, line in (reduced, "/reduce"), (bisected, "/bisect"), (retested, "/retest 3.0.0"):
            issue.comment(line)
        stopped.comment("/triage stop")
        closed.close()
        disputed.comment("It still fails with my full model.", by="reporter")
        corrected.comment(f"/triage command {RIGHT_COMMAND}", by="reporter")
        corrected.comment("/triage version 3.13.0", by="reporter")
        direct.settle()

        direct.restart(triage_follow_ups=True)
        waits_for_bisection.emit("issues", "opened", "reporter")
        waiting = perform(direct.bot, *direct.take_tasks())  # its unasked bisection
        new.emit("issues", "opened", "reporter")
        reduced.comment("/retest", by="reporter")
        with closing(Queue(direct.bot.settings, engine)) as queue:
            for task in (*waiting, *direct.take_tasks()):
                queue.submit(task)
        engine.dispose()
        return saved(widget)


def as_action(scratch):
    from tests.support.fake_github import fake_github
    from tests.support.reports import FIXED
    from tests.support.service import BRISK

    with fake_github(login="github-actions[bot]") as github:
        issue = github.repository("acme/widget").open(*FIXED)
        issue.comment("/bisect")
        for delivery in list(github.outbox):
            (scratch / "event.json").write_text(json.dumps(delivery.payload))
            workflow = {"GITHUB_EVENT_NAME": delivery.event, "GITHUB_EVENT_PATH": str(scratch / "event.json")}
            environment = os.environ | BRISK | github.environment() | workflow | {"GITHUB_REPOSITORY": "acme/widget"}
            subprocess.run([sys.executable, "-m", "bot", "action"], env=environment, check=True)
        return saved(issue.repository)


def saved(repository):
    return json.dumps([{name: getattr(one, name) for name in SAVED} for one in repository.issues.values()], indent=1)


def sqlite_dump(folder):
    with closing(sqlite3.connect(folder / "triage.sqlite")) as connection:
        # The full-text table's rows are dumped twice, and only those of the tables behind it can be loaded.
        return "\n".join(line for line in connection.iterdump() if not line.startswith('INSERT INTO "verdict_search" '))


def postgres_dump(url):
    command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.sub(r"(?m)^(?:\\|--).*\n|^\n", "", dump)  # psql's own commands, and comments


if __name__ == "__main__":
    here, commit = Path(__file__).resolve(), sys.argv[1]
    if sys.argv[2:]:
        write_all(here.with_name(commit), Path(sys.argv[2]))
    else:
        here.with_name(commit).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as copy:
            archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True).stdout
            subprocess.run(["tar", "-x", "-C", copy], input=archive, check=True)
            environment = os.environ | {"PYTHONPATH": copy, "TRIAGE_NIGHTLY_INDEX": "off"}
            subprocess.run([sys.executable, here, commit, copy], cwd=copy, env=environment, check=True)
