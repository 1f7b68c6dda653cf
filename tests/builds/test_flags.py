import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.builds.flag_translation import respell_passes, spellings, translate
from bot.builds.flags import screen
from bot.model.build import Release, known_releases, parse_release, release_at
from bot.model.files import File
from bot.model.reproducer import Input, Provenance, Reproducer
from bot.resources import read_table
from bot.triage.runner import Runner
from tests.support.compiling import GOOD_IR

OLDEST, NEWEST = "20230209.425", "3.14.0"
CPU = "--iree-hal-target-backends=llvm-cpu"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "version", "expected"),
    [
        (f"{CPU} --iree-llvm-target-cpu=generic", NEWEST, f"{CPU} --iree-llvmcpu-target-cpu=generic"),
        (f"{CPU} --iree-llvmcpu-target-cpu=generic", OLDEST, f"{CPU} --iree-llvm-target-cpu=generic"),
        ("--iree-hal-target-device=hip --iree-rocm-target-chip=gfx942", NEWEST, "--iree-hal-target-device=hip --iree-rocm-target=gfx942"),
        ("--iree-hal-target-device=hip --iree-rocm-target=gfx942", "3.1.0", "--iree-hal-target-device=hip --iree-hip-target=gfx942"),
        ("--iree-hal-target-device=cuda --iree-cuda-target=sm_80", OLDEST, "--iree-hal-target-backends=cuda --iree-hal-cuda-llvm-target-arch=sm_80"),
        ("--iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx", OLDEST, "--iree-hal-target-backends=vmvx"),
        ("--iree-hal-target-device=llvm-cpu[0]", NEWEST, "--iree-hal-target-device=local[0] --iree-hal-local-target-device-backends=llvm-cpu"),
        ("--iree-hal-target-backends=vulkan --iree-vulkan-target-triple=adreno-unknown-android30", NEWEST, "--iree-hal-target-backends=vulkan-spirv --iree-vulkan-target=adreno"),
        ("--iree-hal-target-device=vulkan --iree-vulkan-target=rdna3", OLDEST, "--iree-hal-target-backends=vulkan-spirv --iree-vulkan-target-triple=rdna3-unknown-unknown"),
        ("--iree-hal-target-backends=dylib-llvm-aot --iree-input-type=mhlo -iree-mlir-to-vm-bytecode-module", NEWEST, f"{CPU} --iree-input-type=stablehlo"),
        (f"{CPU} --iree-flow-demote-i64-to-i32 --iree-llvmcpu-enable-microkernels", NEWEST, f"{CPU} --iree-input-demote-i64-to-i32 --iree-llvmcpu-enable-ukernels=all"),
    ],
)  # fmt: skip
def test_translated_flags_compile_on_the_real_release(flags, version, expected, bench):
    input = File("m.mlir", GOOD_IR.encode())
    reproducer = Reproducer("iree-compile", screen(flags.split()).flags, input, Provenance(Input(input)))
    attempt = Runner(bench).attempt(reproducer, Release(version))
    assert " ".join(attempt.invocation.flags) == expected
    assert attempt.passed_in_full, attempt.run.log
    assert attempt.changes


def test_a_flag_that_is_gone_is_dropped_and_not_guessed(bench):
    release = Release(NEWEST)
    translation = translate(["--iree-flow-enable-detensoring"], release, bench.compilers.get(release).flags())
    assert (translation.flags, translation.dropped) == ((), ("--iree-flow-enable-detensoring",))


def test_passes_in_a_pipeline_follow_their_renames_and_their_kind_of_function(bench):
    flag = "--iree-preprocessing-pass-pipeline=builtin.module({}.func({}))"
    passes = bench.compilers.get(Release(NEWEST)).flags("iree-opt")
    old = flag.format("func", "iree-preprocessing-convert-conv2d-to-img2col")
    assert respell_passes(old, Release(OLDEST), Release(NEWEST), passes) == flag.format(
        "util", "iree-global-opt-convert-conv-to-im2col"
    )


def test_the_table_has_the_newest_releases_flags(bench):
    offered = {name for name in bench.compilers.get(known_releases()[-1]).flags() if name.startswith("iree-")}
    assert offered == {
        name for name, _, _, last in read_table("flag_history.tsv") if not last and name.startswith("iree-")
    }


def test_every_target_flag_that_was_removed_has_a_successor():
    rows = read_table("flag_history.tsv")
    current = {name for name, _, _, last in rows if not last}
    lost = {name for name, *_ in rows if "-target" in name and not current & set(spellings(name))}
    assert lost == {"iree-vulkan-target-env"}


def test_a_file_flag_is_pointed_at_the_issues_file_or_refused():
    flag = "--iree-codegen-tuning-spec-path=/home/me/spec.mlir"
    assert screen([flag], {"spec.mlir"}).flags == ("--iree-codegen-tuning-spec-path=spec.mlir",)
    assert screen([flag]).refused == (flag,)


NAMES = st.sampled_from([name for name, *_ in read_table("flag_history.tsv")])


@given(
    NAMES,
    st.lists(
        st.sampled_from(["/etc/x", "../x", "a.mlir", ";", "$(x)", "`", "|", "=", ",", " ", "\n", "x"]), max_size=5
    ),
)
def test_no_screened_flag_holds_an_outside_path_or_shell_syntax(name, parts):
    for flag in screen([f"--{name}={''.join(parts)}", "@file", "positional"], {"a.mlir"}).flags:
        assert flag.startswith("--")
        assert not any(mark in flag for mark in ("=/", ",/", " /", "=../", ";", "$", "`", "|", "\n"))


def test_release_names_and_order():
    names = ["candidate-20241104.1068", "2.9.0", "iree-3.1.0rc20241220", "3.1.0rc20250107", "v3.9.0", "3.10"]
    releases = [parse_release(name) for name in names]
    assert releases == sorted(releases)
    assert [release.version for release in releases[3:]] == ["3.1.0", "3.9.0", "3.10.0"]
    assert release_at("d2242207") == Release("3.1.0")
    assert parse_release("3.1.0; rm") is parse_release("../3.1.0") is None
