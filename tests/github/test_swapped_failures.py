"""However the author's corrections are combined, they earn no `reproducer-fixed` for a failure other than the reported one."""

import pytest

from tests.support.reports import (
    FAILING,
    FIXED,
    PADDING_ERROR,
    PADDING_IR,
    RIGHT_COMMAND,
    SOLVE_ERROR,
    SOLVE_IR,
    WRONG_COMMAND,
    body,
    fenced,
)

TITLE = "The model does not compile"
# This input fails on 3.0.0 with PADDING_ERROR, and is mended since.
MENDED, OLD, ON_VMVX = f"input\n{fenced(PADDING_IR)}", "version 3.0.0", f"command {RIGHT_COMMAND}"
# This one gives the same message on VMVX, and still does.
UNMENDED = "input\n" + WRONG_COMMAND[1].partition("\n\nWith IREE")[0]
PRIVATE = body("I cannot share the model.", PADDING_ERROR, "3.0.0")
CRASH = "iree-compile crashes with a segmentation fault on my model, with IREE 3.0.0."


@pytest.fixture
def corrected(direct, widget):
    def by_the_author(text, *corrections):
        issue = widget.open(TITLE, text)
        direct.settle()
        for correction in corrections:
            issue.comment(f"/triage {correction}", by="reporter")
            direct.settle()
        assert len(issue.replies) == len(corrections) and all("is corrected" in reply for reply in issue.replies)
        return issue

    return by_the_author


SWAPS = {
    "another error": (FAILING[1], MENDED, OLD),
    "another error, with no input of its own": (body("No input.", SOLVE_ERROR, "3.0.0"), MENDED),
    "an error for a crash": (CRASH, MENDED),
    "a command that stops early": (body(fenced(SOLVE_IR), SOLVE_ERROR, "3.0.0"), "command --compile-to=start"),
    "the same message, after it was reproduced": (WRONG_COMMAND[1], ON_VMVX, MENDED, OLD),
    "the same message, before it could be": (WRONG_COMMAND[1], MENDED, ON_VMVX, OLD),
    "for the author's own earlier input": (PRIVATE.replace("llvm-cpu", "vmvx"), UNMENDED, MENDED),
    "by way of one that passes": (
        PRIVATE,
        UNMENDED,
        ON_VMVX,
        "command --iree-hal-target-backends=llvm-cpu",
        MENDED,
        OLD,
    ),
}


@pytest.mark.parametrize("swap", SWAPS)
def test_a_swap_earns_no_fix(corrected, swap):
    issue = corrected(*SWAPS[swap])
    assert "triage: reproducer-fixed" not in [event["label"]["name"] for event in issue.events] and issue.queue


def test_leaving_out_an_input_that_was_not_run_does_not_settle_it(corrected, github):
    issue = corrected(f"{FIXED[1]}\nThis one fails too: {github.url}/files/gone.mlir", MENDED)
    assert issue.queue == ["needs-reproducer"] and "gone.mlir" in issue.reports[0]


def test_a_log_that_comes_with_the_input_is_not_the_report(corrected, github):
    log = github.attach("error.log", f"model.mlir:6:11: error: {PADDING_ERROR}\n")
    text = "My model fails to compile with IREE 3.0.0:\n\n`iree-compile model.mlir --iree-hal-target-backends=llvm-cpu`"
    issue = corrected(text, f"input {github.attach('model.mlir', PADDING_IR)} {log}")
    assert issue.queue == ["inconclusive"] and "nothing ties that failure" in issue.reports[0]


def test_honest_corrections_still_earn_it(corrected):
    assert corrected(PRIVATE.replace("3.0.0", "3.9.0"), MENDED, ON_VMVX, OLD).queue == ["reproducer-fixed"]
