import pytest

from bot.followups.reduction.oracle import fails_alike
from bot.model.build import Release
from bot.model.run import Run


def error(message, failing_pass="Convert"):
    dump = f"// -----// IR Dump After {failing_pass} Failed (convert) //----- //\n" if failing_pass else ""
    return Run(Release("3.14.0"), ("iree-compile",), 1, 0.1, f"a.mlir:2:8: error: {message}\n{dump}")


def stopped(limit, timed_out):
    return Run(Release("3.14.0"), ("iree-compile",), -6, 60, "", limit, timed_out)


ILLEGAL = error("failed to legalize operation 'stablehlo.fft'")
HANG = stopped("the time limit of 60 s", timed_out=True)


@pytest.mark.parametrize(
    ("original", "run", "expected"),
    [
        (error("needs 4096 bytes of stack"), error("needs 512 bytes of stack"), True),
        (ILLEGAL, error("failed to legalize operation 'stablehlo.add'"), False),
        (ILLEGAL, error("failed to legalize operation 'stablehlo.fft'", "Verify"), False),
        (error("'a.b' op has a bad shape"), error("'a.b' op has a bad shape", failing_pass=""), False),
        (ILLEGAL, HANG, False),
        (HANG, HANG, True),
        (HANG, ILLEGAL, False),
        (HANG, stopped("the memory limit of 8192 MB", timed_out=False), False),
    ],
)
def test_fails_alike(original, run, expected):
    assert fails_alike(original, run) is expected
