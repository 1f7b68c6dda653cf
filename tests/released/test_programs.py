"""A program written against a release keeps working."""

import importlib
import json
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.followups.findings import Commit
from bot.github.commits import commits_between
from bot.github.thread import Thread
from bot.github.visit import Visit
from bot.moved import MOVED
from bot.tasks.task import Kind, Task
from tests.support.compiling import ROOT
from tests.support.reports import FIXED
from tests.support.service import BRISK


def test_a_program_written_against_the_first_release_runs(github, widget):
    issue = widget.open(*FIXED)
    program = [sys.executable, Path(__file__).with_name("program.py")]
    done = subprocess.run(program, env=os.environ | BRISK | github.environment(), capture_output=True, text=True)
    assert done.stderr == ""
    assert json.loads(done.stdout) == {
        **dict.fromkeys(["first_good", "memory", "memo"], "3.1.0"),
        **dict.fromkeys(["fixed", "alike", "sandbox"], True),
        "missing": 404,
        "cache": [0, 0, 2],
        "mark": "ran",
        "site": "http",
    }
    assert issue.queue == ["fixed"] and issue.comments[0]["html_url"] in issue.replies[0]


def test_the_commits_between_two_builds_are_listed_with_their_paths(direct, history, widget):
    base, head = history.commit(), history.commit("Mend it\n\nAt length.", ["a.cpp"])
    task = Task(Kind.TRIAGE, widget.name, widget.open(*FIXED).number, "test")
    with direct.bot.repository(widget.name) as repository:
        visit = Visit.begin(direct.bot, task, repository, Thread.read(repository, 1, direct.bot.account.login))
        assert commits_between(visit, base.sha, head.sha) == [Commit(head.sha, "Mend it", ("a.cpp",))]


@pytest.mark.parametrize("old", MOVED)
def test_an_old_path_leads_to_what_has_moved(old):
    moved, module = pkgutil.resolve_name(MOVED[old]), importlib.import_module(old.partition(":")[0])
    if ":" in old:
        assert getattr(module, old.partition(":")[2]) is moved
    else:
        assert all(getattr(module, name) is thing for name, thing in vars(moved).items() if name[0] != "_")


def test_the_project_itself_uses_no_old_path():
    old = re.compile("|".join(rf"(?:from|import) {re.escape(name)}\b" for name in MOVED if ":" not in name))
    sources = (path for folder in ("bot", "benchmarks", "scripts") for path in (ROOT / folder).rglob("*.py"))
    assert [path.name for path in sources if old.search(path.read_text())] == []
