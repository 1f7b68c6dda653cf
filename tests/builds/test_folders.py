import json
import sys

import pytest

from bot.builds.compilers import Compilers
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.model.build import Release
from bot.triage.workbench import Workbench
from tests.support.builds import fill, programs_of, wrapping
from tests.support.compiling import GOOD_IR, ROOT, report, triaged
from tests.support.reports import FAILING, FIXED, PADDING_ERROR, PADDING_IR

SITOFP = ROOT / "examples" / "sitofp.md"
ASSERTION = (
    "iree-compile: /src/iree/compiler/src/iree/compiler/Codegen/Common/Tile.cpp:41: "
    'void mlir::iree_compiler::tile(): Assertion `size > 0 && "empty tile"\' failed.'
)


@pytest.fixture
def local(settings, engine):
    with Workbench(settings, engine, folders=True) as bench:
        yield bench


def test_a_rebuild_never_gets_the_old_builds_result(command, tmp_path):
    def run():
        return json.loads(command("run", SITOFP, "--compiler", f"{folder}/", "--json").stdout)

    folder = fill(tmp_path / "build", "3.0.0")
    assert (run()["status"], run()["compiler"]) == ("reproduced", str(folder))
    fill(folder, "3.1.0", only="libIREECompiler")  # the stub stays as it is
    assert run()["status"] == "reproducer-fixed"
    assert str(folder) not in run()["comment"]


def test_a_build_with_too_many_files_to_hash_is_refused(local, tmp_path):
    bitcode = fill(tmp_path / "build", "3.1.0") / "iree_platform_libs" / "rocm"
    bitcode.mkdir(parents=True)
    for number in range(2001):
        (bitcode / f"{number}.bc").touch()
    with pytest.raises(TriageError, match="more than 2,000 programs and libraries"):
        local.compilers.named(str(tmp_path / "build"))


@pytest.mark.slow
@pytest.mark.parametrize(("programs", "libraries"), [("tools", "lib"), ("bin", "lib64")])
def test_a_build_tree_and_an_install_tree_are_read_but_not_their_sources(local, tmp_path, programs, libraries):
    tree = tmp_path / "tree"
    (fill(tree / libraries, "3.1.0", only="libIREE") / "libIREECompiler.so").rename(
        tree / libraries / "libIREECompiler.so.0"
    )
    (fill(tree / programs, "3.1.0", only="iree-") / "libIREECompiler.so").symlink_to(
        f"../{libraries}/libIREECompiler.so.0"
    )
    (tree / "secret.txt").write_text("the secret\n")
    assert (
        triaged(local, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), str(tree)).status == "reproducer-fixed"
    )
    quoting = GOOD_IR.replace(
        "arith.addf %x, %x : tensor<4xf32>",
        f'"arith.addf"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("{tree}/secret.txt":1:1)',
    )
    [run, *_] = triaged(local, report(quoting, version="3.1.0"), str(tree)).runs
    assert "error" in run.log and "the secret" not in run.log


@pytest.mark.parametrize("path", [sys.prefix, f"{sys.prefix}/bin", "programs"])
def test_a_venv_and_a_wheels_program_folder_are_their_release(local, path):
    path = str(programs_of("3.14.0")) if path == "programs" else path
    compiler = local.compilers.get(local.compilers.named(path))
    assert compiler.programs == programs_of("3.14.0") and compiler.has_bindings
    assert Release("3.14.0") < compiler.release < Release("3.14.0rc20261116")


def test_a_build_that_does_not_say_its_version_is_placed_by_its_sources(local, tmp_path):
    script = """[ "$1" = --version ] && echo "IREE compiler version (unknown)" && exit"""
    wrapping(tmp_path / "build" / "tools", script)
    assert local.compilers.named(f"{tmp_path}/build") > Release("3.15.0rc20261224")
    (tmp_path / "build" / "CMakeCache.txt").write_text(f"CMAKE_HOME_DIRECTORY:INTERNAL={tmp_path}\n")
    (tmp_path / "compiler").mkdir()
    (tmp_path / "compiler" / "version.json").write_text('{"package-version": "3.2.0.dev"}')
    assert Release("3.1.0") < local.compilers.named(f"{tmp_path}/build/") < Release("3.3.0")


def test_a_back_end_that_was_not_built_is_neither_the_bug_nor_a_fix(local, tmp_path):
    script = (
        """[ "$1" = --iree-hal-list-target-backends ] && printf 'Registered target backends:\\n  vmvx\\n' && exit"""
    )
    triage = triaged(
        local, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), str(wrapping(tmp_path / "b", script))
    )
    assert triage.status == "inconclusive" and "built without the back end llvm-cpu" in str(triage.case.reason)


@pytest.mark.slow
def test_only_a_build_with_assertions_confirms_one_and_no_wheel_counts_as_good(local, tmp_path):
    script = f"""[ "$1" = --version ] && echo "  Optimized build with assertions." && exit
[ "$1" = input.mlir ] && cat <<'END' && kill -ABRT $$ 2>/dev/null; [ "$1" = input.mlir ] && exit 1
{ASSERTION}
END"""
    folder, issue = str(wrapping(tmp_path / "b", script)), report(GOOD_IR, more=f"```\n{ASSERTION}\n```")
    assert "built without those" in str(triaged(local, issue).case.reason)
    triage = triaged(local, issue, folder)
    assert triage.status == "reproduced"
    with pytest.raises(TriageError, match="built without assertions"):
        bisect(triage, local, (Release("3.1.0"), triage.build))


def test_a_rebuild_during_a_job_gives_no_result(local, tmp_path):
    folder = fill(tmp_path / "build", "3.1.0")
    local.compilers.target(str(folder))
    fill(folder, "3.1.0", only="iree-lld")
    triage = triaged(local, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), str(folder))
    assert triage.status == "inconclusive" and "changed while it was in use" in str(triage.case.reason)


def test_a_folder_is_for_the_command_line_alone_and_its_faults_are_named(command, settings, tmp_path):
    with Compilers(settings) as compilers, pytest.raises(TriageError, match="only from the command line"):
        compilers.target(sys.prefix)
    assert "has no iree-compile" in command("run", SITOFP, "--compiler", tmp_path).fault
    assert "No such file" in command("run", SITOFP, "--compiler", tmp_path / "absent").fault
    assert "does not start" in command("run", SITOFP, "--compiler", fill(tmp_path / "b", "3.1.0", only="iree-")).fault


def test_bisect_and_reduce_take_a_folder(command, tmp_path):
    folder = fill(tmp_path / "build", "3.0.0")
    found = json.loads(command("bisect", SITOFP, "--from", folder, "--to", "3.1.0", "--json").stdout)
    assert (found["bisection"]["before"], found["first_good"], found["commit"]) == (str(folder), "3.1.0", None)
    assert command("reduce", SITOFP, "--compiler", folder, "--no-bisect", "-o", tmp_path / "small.mlir").fault is None
    assert "arith.sitofp" in (text := (tmp_path / "small.mlir").read_text()) and len(text) < len(PADDING_IR)


def test_a_sweep_with_a_folder_says_what_it_breaks_and_posts_nothing(command, direct, github, widget, tmp_path):
    fixed, _ = widget.open(*FIXED), widget.open(*FAILING)
    direct.settle()
    writes, before = github.writes, direct.verdict(fixed)
    folder = fill(tmp_path / "build", "3.0.0")
    for more in ((), ("--backlog", "acme/widget")):
        printed = command("sweep", "--compiler", folder, *more, **github.environment(), COLUMNS="200").stdout
        assert "Of the reproducers of 2 open issues, this build fixes 0, breaks 1" in printed
        assert "acme/widget#1  broken" in printed and "arith.sitofp" in printed
    assert (github.writes, direct.verdict(fixed)) == (writes, before)
    assert "dry run" in command("sweep", "--compiler", folder, "--release").fault
    assert "experiment" in command("run", "acme/widget#1", "--compiler", folder, "--post", **github.environment()).fault


def test_a_sweep_with_a_folder_says_what_it_fixes(command, github, widget):
    widget.open(*FIXED)
    assert command("run", "acme/widget#1", "--compiler", "3.0.0", "--post", **github.environment()).fault is None
    printed = command("sweep", "--compiler", programs_of("3.14.0"), **github.environment()).stdout
    assert "fixes 1, breaks 0" in printed and "acme/widget#1  fixed" in printed
