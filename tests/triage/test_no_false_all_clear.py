"""The bot's repairs and guesses never turn a failure that the issue shows into an all-clear."""

import pytest

from bot.model.status import Status
from bot.report.issue import Comment, Issue
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.reports import FIXED, PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR, fenced

SOLVE_LOG = f"```\nb.mlir:3:8: error: {SOLVE_ERROR}\n```"


@pytest.mark.parametrize(
    ("text", "from_member", "status"),
    [
        (f"This still fails on main:\n{fenced(SOLVE_IR)}", True, Status.DIFFERENT_FAILURE),
        (f"Smaller:\n{fenced(SOLVE_IR)}\n{SOLVE_LOG}", True, Status.DIFFERENT_FAILURE),
        (f"This still fails on main:\n{fenced(GOOD_IR)}", True, Status.REPRODUCER_FIXED),
        (f"We might write it like this:\n{fenced(SOLVE_IR)}", True, Status.REPRODUCER_FIXED),
        (f"This still fails on main:\n{fenced(SOLVE_IR)}", False, Status.REPRODUCER_FIXED),
    ],
)
def test_an_input_that_a_maintainer_says_fails_counts_with_any_error(text, from_member, status, bench):
    issue = Issue(*FIXED, "reporter", (Comment("other", text, from_member=from_member),))
    assert triaged(bench, issue).status is status


def test_an_input_in_a_comment_does_not_take_the_name_of_the_issues_own(bench):
    triage = triaged(bench, Issue(*FIXED, "reporter", (Comment("reporter", f"This fails too:\n{fenced(SOLVE_IR)}"),)))

    names = {case.reproducer.input.content.decode(): case.reproducer.input.name for case in triage.cases}
    assert names == {PADDING_IR: "model.mlir", SOLVE_IR: "input.mlir"}


def test_no_release_before_one_that_works_proves_a_fix(bench):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, more="It works on 3.14.0, and is broken at head."))

    assert triage.status is Status.NOT_REPRODUCED and "a build after 3.14.0" in str(triage.case.reason)
    assert not triage.case.controls


def test_a_proof_names_a_newer_build_that_is_said_to_fail(bench):
    triage = triaged(bench, Issue(*FIXED, "reporter", (Comment("reporter", "It fails on 3.15.0rc20270102."),)))

    assert triage.status is Status.REPRODUCER_FIXED
    assert "3.15.0rc20270102, which is newer than 3.14.0 and was not tested" in str(triage.notes[0])


@pytest.mark.parametrize(
    ("flags", "log", "working_flag"),
    [
        (
            ["--iree-hal-target-backends=cpu"],
            "input.mlir:0:0: error: target backend 'cpu' not registered; registered backends: [llvm-cpu, vmvx]",
            "--iree-hal-target-backends=llvm-cpu",
        ),
        (
            ["--iree-hal-target-device=hip", "--iree-hip-target=gfx942"],
            "iree-compile: Unknown command line argument '--iree-hip-target=gfx942'.  Try: 'iree-compile --help'\n"
            "iree-compile: Did you mean '--iree-cuda-target=gfx942'?",
            "--iree-rocm-target=gfx942",
        ),
        ([], "input.mlir:0:0: error: no HAL devices defined in the module", "--iree-hal-target-backends=llvm-cpu"),
    ],
)
def test_a_refused_command_gets_the_one_that_works(flags, log, working_flag, bench):
    triage = triaged(bench, report(GOOD_IR, flags, version="3.14.0", more=f"```\n{log}\n```"))

    assert triage.status is Status.NEEDS_REPRODUCER and triage.component is None
    assert "refuses the command as it is written" in str(triage.case.reason)
    assert working_flag in str(triage.case.reason)
    assert not any("cuda" in " ".join(run.argv) for run in triage.runs)


def test_a_command_that_is_no_longer_refused_is_not_said_to_be(bench):
    log = "```\niree-compile: Unknown command line argument '--iree-llvmcpu-target-cpu=generic'.\n```"
    assert triaged(bench, report(GOOD_IR, version="3.14.0", more=log)).status is Status.NOT_REPRODUCED


@pytest.mark.parametrize(
    ("flags", "more", "asks"),
    [
        (["--iree-hal-target-device=hip", "--iree-rocm-target=$ARCH"], "", ["The value of --iree-rocm-target."]),
        (["--iree-hal-target-device=hip", "--iree-rocm-target=$ARCH"], "I have a gfx942.", []),
        (["--iree-hal-target-backends=<backend>"], "It fails for vmvx.", []),
        (["--iree-hal-target-backends=vmvx", "--iree-opt-level=$LEVEL"], "", ["The value of --iree-opt-level."]),
    ],
)
def test_a_placeholder_is_filled_from_the_text_or_asked_for(flags, more, asks, bench):
    triage = triaged(bench, report(GOOD_IR, flags, SOLVE_ERROR, "3.14.0", more))

    assert list(map(str, triage.asks)) == asks
    assert triage.status is (Status.NEEDS_REPRODUCER if asks else Status.NOT_REPRODUCED)
