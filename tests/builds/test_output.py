"""A compile passes only if it writes what it was asked for."""

import pytest

from bot.model.files import File
from bot.model.run import Invocation
from bot.triage.workbench import Workbench
from tests.support.builds import wrapping
from tests.support.compiling import CPU, GOOD_IR, compiled, report, triaged
from tests.support.reports import PADDING_ERROR, PADDING_IR


@pytest.mark.parametrize("action", ["exit 0", ": > input.vmfb; exit 0"], ids=["missing", "empty"])
def test_a_build_that_exits_0_and_writes_no_module_has_fixed_nothing(action, settings, engine, tmp_path):
    folder = wrapping(tmp_path / "build", f'if [ "$1" = input.mlir ]; then {action}; fi')
    for _ in ("compiled", "cached"):
        with Workbench(settings, engine, folders=True) as bench:
            triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), str(folder))
        assert triage.status == "different-failure"
        assert "iree-compile exited with status 0 but wrote no output" in triage.runs[0].failure.summary


@pytest.mark.parametrize(
    ("tool", "flags", "ir"),
    [
        ("iree-compile", [*CPU, "--compile-to=flow"], GOOD_IR),
        ("iree-compile", [*CPU, "--output-format=vm-c"], GOOD_IR),
        ("iree-compile", ["--iree-hal-list-target-backends"], GOOD_IR),
        ("iree-opt", ["--show-dialects"], GOOD_IR),
        (
            "iree-opt",
            ["--verify-diagnostics"],
            "// expected-error@+1 {{use of undeclared SSA value}}\nfunc.func @f() -> i32 { return %x : i32 }\n",
        ),
    ],
)
def test_a_command_that_writes_text_or_rightly_nothing_passes(tool, flags, ir, bench):
    assert compiled(bench, ir, flags, tool=tool).is_ok


@pytest.mark.slow
def test_a_crash_that_is_compiled_twice_to_name_its_pass_is_not_cached_as_a_hang(settings, engine, tmp_path):
    overflow_the_stack = "exec bash -c 'ulimit -s 256; f() { f; }; f'"
    folder = wrapping(tmp_path / "build", f'if [ "$1" = input.mlir ]; then sleep 2; {overflow_the_stack}; fi')
    invocation = Invocation("iree-compile", CPU, File("input.mlir", GOOD_IR.encode()))
    with Workbench(settings.model_copy(update={"triage_hang_seconds": 3.9}), engine, folders=True) as bench:
        compiler = bench.compilers.get(bench.compilers.named(str(folder)))
        endings = [bench.run(compiler, invocation, for_hang=True).ending for _ in ("compiled", "cached")]
    assert endings == ["crash", "crash"]
