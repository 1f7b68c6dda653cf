"""What holds for each command: who may use it, malformed arguments, and running twice after a crash."""

import re
from dataclasses import dataclass

import pytest
from markdown_it import MarkdownIt

from bot.github.commands import all_commands
from bot.github.task_runner import perform
from bot.github_api.client import Unavailable
from tests.support.reports import CODEGEN, FAILING, FIXED, SOLVE_IR, fenced


@dataclass
class Use:
    line: str
    malformed: str
    for_author: bool = False
    report: tuple = FAILING


USES = {
    "/try": Use("/try 3.9.0 -- --iree-opt-level=O1", "/try 3.0.0 3.1.0 3.2.0 3.4.0 3.9.0", True),
    "/retest": Use("/retest", "/retest -- O2", True),
    "/bisect": Use("/bisect", "/bisect now", report=FIXED),
    "/reduce": Use("/reduce", "/reduce it"),
    "/test": Use("/test", "/test it", report=FIXED),
    "/triage command": Use("/triage command --iree-hal-target-backends=vmvx", "/triage command make all", True),
    "/triage input": Use(f"/triage input\n{fenced(SOLVE_IR.replace('@solve', '@new'))}", "/triage input above", True),
    "/triage version": Use("/triage version 3.9.0", "/triage version 0.0.1", True),
    "/triage component": Use("/triage component vm", "/triage component codegen/lvm"),
    "/triage unrelated": Use("/triage unrelated #7", "/triage unrelated to anything"),
    "/triage cc": Use("/triage cc", "/triage cc @someone"),
    "/triage reset": Use("/triage reset", "/triage reset all", True),
    "/triage confirm": Use("/triage confirm", "/triage confirm it", True, FIXED),
    "/triage stop": Use("/triage stop", "/triage stop now"),
    "/triage help": Use("/triage help", "/triage help me", True),
}


@pytest.fixture(params=USES)
def use(request, few_releases):
    return USES[request.param]


@pytest.fixture
def issue(direct, widget, use):
    issue = widget.open(*use.report)
    direct.settle()
    return issue


def test_each_command_is_covered_here():
    forms = [form for command in all_commands().values() for form in command.usage]
    assert [form for form in forms if not form.startswith(tuple(USES))] == []


def test_only_cc_pings_and_only_once(direct, widget):
    issue = widget.open(*CODEGEN)
    direct.settle()
    for line in ("/try -- --x=@someone", "/triage component @someone", "/triage cc", "/triage cc", "/retest"):
        issue.comment(line)
    direct.settle()
    paragraphs = [token for text in (*issue.reports, *issue.replies) for token in MarkdownIt().parse(text)]
    prose = [part.content for token in paragraphs for part in token.children or () if part.type == "text"]
    [ping] = [text for text in prose if re.search(r"@\w", text)]
    assert "this failure points to" in ping and "LLVMCPU" in issue.replies[2] and "pinged before" in issue.replies[3]


def test_who_may_use_it_and_with_what_arguments(direct, issue, use):
    issue.comment(use.line, by="stranger")
    issue.comment(use.malformed, by="stranger")
    assert direct.settle() == []

    before = issue.reports, list(issue.labels)
    typo = issue.comment(use.malformed, by="triager")
    direct.settle()
    assert "was not understood" in issue.replies.pop() and typo["reacted"] == ["confused"]
    assert (issue.reports, issue.labels) == before

    for _ in range(2):
        issue.comment(use.line, by="reporter")
    direct.settle()
    refusals = ["was not run. Only a maintainer" in reply for reply in issue.replies[1:]]
    assert refusals == ([False, False] if use.for_author else [True])
    assert use.for_author or (issue.reports, issue.labels) == before


@pytest.mark.slow
@pytest.mark.parametrize("after_effect", [False, True], ids=["before its reply", "after its reply"])
def test_a_command_that_is_cut_off_and_run_again_answers_once(direct, github, issue, use, after_effect):
    issue.comment(use.line, by="triager")
    github.fail("POST .*/comments$", after_effect=after_effect)
    waiting = [task for task in direct.take_tasks() if task.line]
    [first] = waiting
    with pytest.raises(Unavailable):
        while True:
            waiting = perform(direct.bot, waiting[0])
    direct.restart()
    direct.run(waiting)
    done = list(issue.from_bot), list(issue.labels)
    direct.run([first, *waiting])

    [reply] = issue.replies
    assert (issue.from_bot, issue.labels) == done and "Under way" not in issue.reports[0]
    assert "not understood" not in reply and "gave no result" not in reply
