import contextlib
import shlex
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.comment.markdown import MAX_LINES, first_screen
from bot.github.commands import MAX_FLAGS, UsageError, parse_builds_and_flags
from tests.support.builds import PASSING, failing
from tests.support.reports import (
    CODEGEN,
    FAILING,
    FIXED,
    NO_INPUT,
    PADDING_ERROR,
    RIGHT_COMMAND,
    SOLVE_ERROR,
    WRONG_COMMAND,
)

ROOMY = "--iree-llvmcpu-stack-allocation-limit=1048576"


def rows(reply):
    tokens = MarkdownIt().enable("table").parse(reply)
    cells = [after.content for token, after in pairwise(tokens) if token.type == "td_open"]
    return [cells[start : start + 4] for start in range(0, len(cells), 4)]


@pytest.fixture
def tried(direct, widget):
    def try_on(report, line, by="maintainer"):
        issue = widget.open(*report)
        direct.settle()
        issue.comment(line, by=by)
        direct.settle()
        [reply] = issue.replies
        return issue, reply

    return try_on


def test_each_build_gets_a_row_and_the_verdict_stays(tried):
    issue, reply = tried(FIXED, "/try reported, `3.1.0` 2.1.7", "reporter")
    failing, passing, missing = rows(reply)
    assert failing == ["3.0.0", "fails", f"`{PADDING_ERROR}`", "yes"] and passing == ["3.1.0", "compiles", "", ""]
    assert missing[0] == "2.1.7" and "is not a release" in missing[1]
    assert (
        issue.queue == ["reproducer-fixed"]
        and "the verdict stays `reproducer-fixed`" in reply
        and "Experiments (2)" in issue.reports[0]
    )


def test_another_error_is_not_taken_for_the_reported_one_and_stays_in_its_cell(tried):
    _, reply = tried(FAILING, "/try -- --iree-opt-level=O9 '--iree-x=|@all'")
    [[build, outcome, error, is_reported]] = rows(reply)
    assert (build, outcome, is_reported) == ("3.14.0", "refuses the command", "no") and "O9" in error


def test_no_flag_is_dropped_in_silence(tried):
    flags = "--iree-opt-levle=O3 --mlir-print-ir-after-all --iree-link-bitcode=/nowhere/library.bc"
    _, reply = tried(FAILING, f"/try 3.9.0 -- {flags}")
    assert rows(reply) == [["3.9.0", "fails", f"`{SOLVE_ERROR}`", "yes"]]
    assert "`--iree-opt-levle=O3`, which it does not know (the nearest is `--iree-opt-level`)" in reply
    assert f"`{flags.partition(' ')[2]}`, which the bot does not pass on" in reply


def test_flags_that_help_are_offered_as_a_workaround_while_it_fails(direct, tried):
    issue, reply = tried(CODEGEN, f"/try -- {ROOMY} --iree-no-such-flag")
    offer = f"**Workaround:** add `{ROOMY}` (it then compiles on 3.14.0)"
    assert "are a workaround" in reply and issue.queue == ["reproduced"]
    issue.comment("/triage version 3.14.0\n/triage component vm\n/retest")
    direct.settle()
    assert offer in first_screen(issue.reports[0]) and issue.reports[0].count("**Workaround:**") == 1
    assert len(first_screen(issue.reports[0])) <= MAX_LINES
    issue.edit(CODEGEN[1].replace("llvm-cpu", "llvm-cpu --iree-llvmcpu-stack-allocation-limit=64"))
    direct.settle()
    assert issue.queue == ["reproduced"] and "**Workaround:**" not in issue.reports[0], "it was of another command"


def test_a_flag_of_the_reporters_that_a_build_lacks_is_named_too(tried):
    _, reply = tried(
        (FIXED[0], FIXED[1].replace("llvm-cpu", "llvm-cpu --iree-opt-level=O1")), "/try 3.0.0 stable nightly"
    )
    assert "3.0.0 ran without `--iree-opt-level=O1`, which it does not know" in reply
    assert [row[0] for row in rows(reply)] == ["3.0.0", "3.14.0"] and "3.14.0 ran without" not in reply


def test_a_corrected_command_drops_the_experiments_on_the_old_one(direct, tried):
    issue, _ = tried(WRONG_COMMAND, "/try 3.9.0")
    issue.comment(f"/triage command {RIGHT_COMMAND}")
    direct.settle()
    assert "Experiments" not in issue.reports[0]


def test_commits_and_pull_requests_are_builds_too(direct, history, tried):
    broken, pull = history.commit(holds=failing(SOLVE_ERROR)), history.open_pull("A change")
    pull.build(PASSING)
    elsewhere = f"https://github.com/other/repo/pull/{pull.number}"
    issue, reply = tried(FAILING, f"/try {broken.sha[:9]} #{pull.number} {elsewhere} 0123abc")
    commit, request, foreign, unknown = rows(reply)
    assert commit[:2] == [f"commit {broken.sha[:7]}", "fails"] and commit[3] == "yes"
    assert request[:2] == [f"pull request {pull.number}", "compiles"]
    assert "is not of iree-org/iree" in foreign[1] and unknown[1].startswith("not run")

    for build in (broken.sha, f"https://github.com/iree-org/iree/pull/{pull.number}", "0123abc", "#999"):
        issue.comment(f"/retest {build}")
    direct.settle()
    on_commit, on_request, *missing = issue.replies[1:]
    assert on_commit.startswith(f"On commit {broken.sha[:7]} it fails as reported") and "passes there" in on_request
    assert ["gave no result" in reply for reply in missing] == [True, True] and issue.queue == ["reproduced"]


@pytest.mark.parametrize(
    ("report", "line"), [(FIXED, "/try -- --iree-opt-level=O1"), (CODEGEN, "/try -- --compile-to=flow")]
)
def test_flags_that_were_not_needed_or_that_stop_early_are_no_workaround(tried, report, line):
    issue, reply = tried(report, line)
    assert rows(reply)[0][1] == "compiles" and "orkaround" not in reply + issue.reports[0]


def test_with_nothing_to_run_the_reply_says_so(tried):
    assert "no input that can be run" in tried(NO_INPUT, "/try 3.14.0")[1]


@pytest.mark.parametrize(
    ("line", "by", "why"),
    [
        ("/try 3.9.0 pr:12", "reporter", "Only a maintainer may have a pull request tested"),
        ("/retest 1a2b3c4", "reporter", "Only a maintainer may have a commit tested"),
        ("/try ./build", "maintainer", "only from the command line"),
        ("/retest /usr/local", "maintainer", "only from the command line"),
    ],
)
def test_not_every_build_is_open_to_everyone(tried, line, by, why):
    assert why in tried(FAILING, line, by)[1]


@pytest.mark.parametrize(
    ("typed", "builds", "flags"),
    [
        ("", [], ()),
        ("v3.0 `Nightly`, #12 and 1A2B3C4", ["3.0.0", "nightly", "pr:12", "1a2b3c4"], ()),
        ("3.9.0 3.9.0 -- `--a=b` `--c`", ["3.9.0"], ("--a=b", "--c")),
        ("3.9.0 \u2014 \u2014iree-opt-level O2", ["3.9.0"], ("--iree-opt-level=O2",)),
        ("stable \\\n -- --a=\u201cb c\u201d \\\n --d", ["stable"], ("--a=b c", "--d")),
        ("--\n```sh\n--a\n--b\n```", [], ("--a", "--b")),
    ],
)
def test_arguments_are_read_as_people_type_them(typed, builds, flags):
    asked = parse_builds_and_flags(typed, 4)
    assert ([name.spec for name in asked.builds], asked.flags) == (builds, flags)


FLAGS = st.lists(
    st.from_regex(r"--[a-z][a-z-]{0,8}(=[a-z \"'$|]{1,8})?", fullmatch=True), unique=True, max_size=MAX_FLAGS
)


@given(st.lists(st.sampled_from(["nightly", "3.9.0", "pr:7", "abc1234"]), unique=True), FLAGS)
def test_what_is_written_plainly_is_read_back(builds, flags):
    asked = parse_builds_and_flags(" ".join(builds) + f" -- {shlex.join(flags)}" * bool(flags), 4)
    assert ([name.spec for name in asked.builds], list(asked.flags)) == (builds, flags)


@given(st.lists(st.sampled_from([*"-`'\"\\\n =,#/\0", " -- ", "3.9.0", "--a", "x"])).map("".join) | st.text())
def test_any_arguments_give_builds_and_flags_or_the_help(typed):
    with contextlib.suppress(UsageError):
        asked = parse_builds_and_flags(typed, 4)
        assert len(asked.builds) <= 4 and all(flag.startswith("-") for flag in asked.flags)
