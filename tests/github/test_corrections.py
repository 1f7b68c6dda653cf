import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.comment.markdown import MAX_LINES, first_screen
from bot.diagnosis.component import component_labels
from bot.errors import TriageError
from bot.github.command_line import fetch_issue
from bot.github.commands import UsageError
from bot.github.commands.triage import (
    WORDS,
    parse_command,
    parse_component,
    parse_input,
    parse_issues,
    parse_version,
    split_word,
)
from bot.github.state import IssueState
from bot.github.sweep import sweep
from bot.report.issue import Aspect, Correction
from bot.report.report import commands_in, links_in, snippets_in
from bot.repository_config import RepositoryConfig
from bot.store.database import open_database
from tests.support.compiling import GOOD_IR, NEWEST, ROOT
from tests.support.direct import Direct, settings_for
from tests.support.reports import (
    FAILING,
    FIXED,
    NO_INPUT,
    PADDING_ERROR,
    PADDING_IR,
    RIGHT_COMMAND,
    SOLVE_IR,
    WRONG_COMMAND,
    body,
    fenced,
)


@pytest.fixture
def opened(direct, widget):
    def open_and_settle(title, text):
        issue = widget.open(title, text)
        direct.settle()
        return issue

    return open_and_settle


@pytest.fixture
def say(direct):
    def comment_and_settle(issue, text, by="maintainer"):
        issue.comment(text, by=by)
        direct.settle()
        return issue.replies[-1]

    return comment_and_settle


def test_a_corrected_command_outlasts_retests_edits_sweeps_and_the_database(direct, github, opened, say, tmp_path):
    issue = opened(*WRONG_COMMAND)
    assert issue.queue == ["not-reproduced"]
    assert "Reproduced on 3.14.0: `failed to" in say(issue, f"/triage command\n```\n{RIGHT_COMMAND}\n```", "reporter")
    corrected = issue.reports[0]
    assert issue.queue == ["reproduced"] and "**Corrected:** by `reporter`: the command" in first_screen(corrected)

    say(issue, "/retest")
    issue.edit(WRONG_COMMAND[1] + "\nThanks.")
    direct.settle()
    assert sweep(direct.bot, NEWEST, direct.run).changes == []
    issue.comment("/retest")
    Direct(github, open_database(settings_for(github, triage_data_dir=tmp_path / "new"))).settle()
    assert issue.reports == [corrected] and issue.queue == ["reproduced"]
    assert "fails as reported" in say(issue, "/retest -- --iree-opt-level=O1")
    assert fetch_issue(direct.bot.settings, "acme/widget", 1)[0].corrections[0].value == RIGHT_COMMAND

    assert "Not reproduced" in say(issue, "/triage reset")
    assert issue.queue == ["not-reproduced"] and "Corrected" not in issue.reports[0]


def test_a_corrected_command_is_screened(opened, say):
    issue = opened(*WRONG_COMMAND)
    flag = "--iree-link-bitcode=/nowhere/library.bc"
    assert f"It ran without `{flag}`" in say(issue, f"/triage command {RIGHT_COMMAND} {flag}")


def test_a_maintainers_correction_outranks_the_authors(opened, say):
    issue = opened(*WRONG_COMMAND)
    say(issue, "/triage command --iree-hal-target-backends=llvm-cpu", "reporter")
    say(issue, f"/triage command `{RIGHT_COMMAND}`")
    assert "only a maintainer can change" in say(issue, "/triage command --compile-to=input", "reporter")
    assert issue.queue == ["reproduced"] and "**Corrected:** by `maintainer`: the command\n" in issue.reports[0]


def test_a_corrected_input_is_run_in_place_of_the_issues(github, opened, say):
    issue = opened(FAILING[0], FAILING[1].replace(SOLVE_IR, GOOD_IR))
    assert "since the link is dead" in say(issue, f"/triage input {github.url}/files/gone.mlir")
    assert issue.queue == ["not-reproduced"] and "Corrected" not in issue.reports[0]
    link = github.attach("solve.mlir", SOLVE_IR)
    say(issue, f"/triage input\n[solve.mlir]({link})", "reporter")
    assert issue.queue == ["reproduced"] and "`solve.mlir`, linked from the correction" in issue.reports[0]
    assert "**Cases:**" not in issue.reports[0]


@pytest.mark.slow
def test_a_corrected_input_is_not_blamed_for_the_failure_of_one_that_the_bot_built(opened, say):
    title, _, text = (ROOT / "examples" / "scatter.md").read_text().partition("\n")
    reply = say(opened(title, text), f"/triage input\n{fenced(GOOD_IR)}")
    assert "That did not give the reported error, so the bot built an input of its own from the error. Repro" in reply


def test_an_issue_is_not_unrelated_to_itself(opened, say):
    issue = opened(*FAILING)
    assert "own number" in say(issue, f"/triage unrelated #{issue.number}") and "Corrected" not in issue.reports[0]


def test_the_author_may_earn_a_fix_with_the_input_that_gives_the_reported_error(opened, say):
    issue = opened(FIXED[0], body("My model fails to compile.", PADDING_ERROR, "3.0.0"))
    say(issue, f"/triage input\n{fenced(PADDING_IR)}", "reporter")
    assert issue.queue == ["reproducer-fixed"]


def test_a_corrected_version_takes_back_the_one_in_the_issue(opened, say):
    issue = opened(FIXED[0], FIXED[1].replace("3.0.0", "3.9.0"))
    assert issue.queue == ["not-reproduced"]
    assert "is fixed: `model.mlir` fails on 3.0.0" in say(issue, "/triage version v3.0.0", "reporter")
    assert issue.queue == ["reproducer-fixed"]


def told(source, version):
    command = "iree-compile model.mlir --iree-hal-target-backends=llvm-cpu"
    return "The model does not compile", f"{source}\n\nIt fails to compile with IREE {version}:\n\n`{command}`"


def test_an_error_pasted_in_a_correction_is_not_the_reported_one(opened, say):
    issue = opened(NO_INPUT[0], NO_INPUT[1].replace("3.14.0", "3.0.0"))
    say(issue, f"/triage input\n```\n{PADDING_IR}\nmodel.mlir:3:8: error: {PADDING_ERROR}\n```", "reporter")
    assert issue.queue != ["reproducer-fixed"] and "Corrected" in issue.reports[0]


def test_the_description_is_corrected_and_stays_so(direct, opened, say):
    opened(*FAILING)
    issue = opened(*FAILING)
    assert "**Related:** [1]" in issue.reports[0]
    assert (
        "label is `codegen/llvm`"
        in say(issue, "/triage component `codegen/llvm`\n/triage unrelated #1") + issue.replies[0]
    )
    say(issue, "/retest")
    sweep(direct.bot, NEWEST, direct.run)
    assert issue.labels == ["triage: reproduced", "codegen/llvm"] and direct.verdict(issue).component == "codegen-cpu"
    assert "**Corrected:** by `maintainer`: the component, not related to 1" in first_screen(issue.reports[0])
    assert "**Related:**" not in issue.reports[0] and len(first_screen(issue.reports[0])) <= MAX_LINES
    say(issue, "/triage component compiler/dialects")
    assert issue.labels == ["triage: reproduced", "compiler/dialects"]
    say(issue, "/triage reset")
    assert issue.labels == ["triage: reproduced", "integrations/stablehlo"] and "**Related:** [1]" in issue.reports[0]


def test_a_job_that_is_retried_late_does_not_undo_a_later_word():
    early = Correction(Aspect.VERSION, "3.0.0", "a", True, at=1)
    late = replace(early, value="3.1.0", at=3)
    for state in IssueState().corrected(late), IssueState().uncorrected(2, by_maintainer=True):
        with pytest.raises(TriageError, match="overtaken"):
            state.corrected(early)
    assert IssueState().corrected(late).uncorrected(2, by_maintainer=True).corrections == (late,)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("codegen-cpu", "codegen-cpu"),
        ("`Codegen/LLVM`.", "codegen-cpu"),
        ("codegen", "codegen"),
        ("CPU 🐌", "codegen-cpu"),
    ],
)
def test_a_component_goes_by_its_name_or_either_label(typed, stored):
    assert parse_component(typed, RepositoryConfig({"codegen-cpu": "CPU 🐌"})) == stored


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("`3.9.0`", "3.9.0"),
        ("v3.9", "3.9"),
        ("3.10.0rc20251210", "3.10.0rc20251210"),
        ("```\nIREE (https://iree.dev):\n  IREE compiler version 3.9.0rc20251125 @ bbf7b0d8ae\n```", "3.9.0rc20251125"),
        ("1a2b3c4d", "1a2b3c4d"),
    ],
)
def test_a_version_goes_by_its_number_its_hash_or_what_the_compiler_prints(typed, stored):
    assert parse_version(typed) == stored


def test_issues_go_by_number_or_link():
    typed = "#1, 2 and Other/Repo#3 https://github.com/a/b/issues/4#issuecomment-5."
    assert parse_issues(typed, "x/y") == ["x/y#1", "x/y#2", "other/repo#3", "a/b#4"]


PIECES = [
    "iree-compile",
    "--a=b",
    "-",
    "`",
    "```",
    "\\",
    "\n",
    " ",
    "#",
    "12",
    "3.9.0",
    "vm",
    "https://a.b/c.mlir",
    "'",
    ":",
]
TYPED = st.lists(st.sampled_from([*PIECES, *WORDS, "\0", "é", GOOD_IR]), max_size=8).map("".join) | st.text()


@given(typed=TYPED)
@pytest.mark.parametrize(
    ("parse", "is_usable"),
    [
        (split_word, lambda parsed: parsed[0] in WORDS),
        (parse_command, commands_in),
        (parse_input, lambda text: links_in(text) or snippets_in(text)),
        (parse_version, lambda version: parse_version(version) == version),
        (
            lambda text: parse_component(text, RepositoryConfig()),
            lambda name: name in component_labels() or "/" in name,
        ),
        (lambda text: parse_issues(text, "a/b"), lambda found: all(int(one.split("#")[1]) for one in found)),
    ],
    ids=["word", "command", "input", "version", "component", "unrelated"],
)
def test_any_arguments_give_a_usable_value_or_the_help(parse, is_usable, typed):
    with contextlib.suppress(UsageError):
        assert is_usable(parse(typed))
