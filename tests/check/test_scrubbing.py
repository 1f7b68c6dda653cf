"""What is taken out of IR and flags, and what has to stay."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.builds.compilers import Compilers
from bot.check.bug_report import search_address, without_folders
from bot.check.scrubbing import Kind, Part, Scrubber
from bot.check.vocabulary import Vocabulary
from bot.diagnosis import failure
from bot.flag import Flag
from bot.followups.reduction.variants import CUSTOM, reprint
from bot.model.build import Release
from bot.model.files import File
from bot.settings import Settings
from tests.support.compiling import NEWEST
from tests.support.planting import leaked_in

PRIVATE = """\
#okapi_map = affine_map<(d0) -> (d0)>
module @narwhal attributes {okapi.owner = "jdoe", okapi.serial = 8675309 : i64, my.name = 731415} {
  util.global private @"narwhal.scale" = 8675309 : i32
  util.global private @narwhal_table = #flow.parameter.named<"quokka"::"model.pangolin.0.weight"> : tensor<4xf32>
  // jdoe's notes
  func.func @narwhal(%okapi: tensor<4xf32> {pangolin}, %p: i1) -> tensor<4xf32> {
    %a = arith.constant dense<[7.31415, -7.31415e-3, 1.0, 0.0]> : tensor<4xf32> loc("/home/jdoe/a.py":1:2)
    %b = arith.constant {okapi.layer = "zebrafish"} dense_resource<quokka_w> : tensor<4xf32>
    %c = arith.constant dense<"0xDEADBEEFDEADBEEF"> : tensor<2xi32>
    %d = arith.constant dense<[86, 75, 3, 9, 8675309, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]> : tensor<17xi32>
    %e = "arith.constant"() <{value = 8675309 : i64}> {okapi.a, okapi.b = [1, 2]} : () -> i64
    %f = arith.constant 0x4BDEADBE : f32
    %g = torch.constant.int -8675309
    %h = torch.constant.float 7.31415
    %i = torch.constant.str "zebrafish // not a comment"
    cf.assert %p, "jdoe says no"
    %j = linalg.generic {indexing_maps = [#okapi_map], iterator_types = ["parallel"]} outs(%a : tensor<4xf32>) {
    ^quokka(%x: f32):
      linalg.yield %x : f32
    } -> tensor<4xf32>
    return %j : tensor<4xf32>
  }
}
{-#
  dialect_resources: {
    builtin: {
      quokka_w: "0x04000000DEADBEEFDEADBEEFDEADBEEFDEADBEEF"
    }
  }
#-}
"""


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    with Compilers(Settings(triage_data_dir=tmp_path_factory.mktemp("words"))) as compilers:
        yield Vocabulary(compilers.get(Release(NEWEST)))


def test_nothing_private_is_left_and_the_ir_is_still_valid(vocabulary):
    scrubbed = Scrubber(vocabulary).ir(PRIVATE)

    assert leaked_in(scrubbed) == []
    assert "DEADBE" not in scrubbed and "86, 75" not in scrubbed
    assert len(reprint(vocabulary.compiler, File("input.mlir", scrubbed.encode()), CUSTOM).variants) == 1


@pytest.mark.parametrize(
    "line",
    [
        "util.global private @g {inlining_policy = #util.inline.never} = 8675309 : i32",
        'cf.assert %p, "okapi->narwhal"',
        'torch.operator "onnx.LabelEncoder"() {torch.onnx.keys_int64s = [8675309 : si64, 2 : si64]}',
        'torch.operator "onnx.LabelEncoder"() {torch.onnx.default_int64 = 8675309 : si64}',
        'torch.operator "onnx.TreeEnsembleClassifier"() {torch.onnx.class_ids = [8675309 : si64]}',
    ],
)
def test_what_only_looks_like_a_setting_goes(line, vocabulary):
    assert leaked_in(line) and leaked_in(Scrubber(vocabulary).ir(line)) == []


@pytest.mark.parametrize(
    "line",
    [
        'torch.operator "onnx.Resize"() {torch.onnx.coordinate_transformation_mode = "tf_crop_and_resize"} : () -> ()',
        "func.func @main() attributes {torch.onnx_meta.opset_version = 19 : si64}",
        'target(<"llvm-cpu", "embedded-elf-x86_64", {cpu_features = "+avx2,+fma", target_triple = "x86_64-unknown-unknown-eabi-elf"}>)',
        'torch.constant.str "bij,bjk->bik"',
        "transform.named_sequence @__kernel_config()",
        "arith.constant dense<[384, -1, 9223372036854775807]> : tensor<384xi64>",
        "arith.constant 0xFF800000 : f32",
        'shape: "0x080000000400000000000000FFFFFFFFFFFFFFFF"'.replace("shape", "main"),
        "// -----",
    ],
)
def test_what_the_compiler_acts_on_stays(line, vocabulary):
    assert Scrubber(vocabulary).ir(line) == f"{line}\n"


def test_a_kept_part_stays_alone(vocabulary):
    scrubbed = Scrubber(vocabulary, kept=[Part(Kind.NUMBER, "7.31415"), Part(Kind.LOCATIONS)]).ir(PRIVATE)
    assert leaked_in(scrubbed) == ["7.31415"]
    assert 'loc("text' in scrubbed


@pytest.mark.parametrize(
    ("flag", "scrubbed"),
    [
        ("--iree-parameter-export=quokka=narwhal_v2.irpa", "--iree-parameter-export=name0=file0.irpa"),
        ("--iree-hal-target-device=jdoe=hip[0]", "--iree-hal-target-device=name0=hip[0]"),
        ("--iree-codegen-transform-dialect-library=okapi.mlir@pangolin", "--iree-codegen-transform-dialect-library=file0.mlir@name0"),
        ("--iree-llvmcpu-target-triple=aarch64-none-linux-android29", None),
        ("--pass-pipeline=builtin.module(func.func(iree-llvmgpu-pack-shared-memory-alloc))", None),
        ("--iree-llvmcpu-stack-allocation-limit=131072", None),
        ("--iree-opt-level=O3", None),
    ],
)  # fmt: skip
def test_flags_lose_their_names_and_keep_their_meaning(flag, scrubbed, vocabulary):
    assert Scrubber(vocabulary).flag(Flag(flag), "iree-compile") == (scrubbed or flag)


_PIECES = ["{", "}", ",", " = ", '"', "@", "%", "dense<", ">", "0x", "7", ".", "-", "loc(", ")", "\n", "//", "constant ", "a"]  # fmt: skip


@given(st.lists(st.sampled_from(_PIECES), max_size=30))
def test_broken_ir_is_scrubbed_too(vocabulary, pieces):
    assert "narwhal" not in Scrubber(vocabulary).ir(f"func.func @narwhal() {''.join(pieces)}")


def test_a_log_loses_its_folders():
    log = (
        "iree-compile: /home/jdoe/iree/third_party/llvm-project/mlir/lib/IR/Types.cpp:12: Assertion `a / b' failed.\n"
        " #0 0x1 f() /home/jdoe/zebrafish/compiler/src/iree/compiler/A.cpp:3 (/home/jdoe/lib/libIREECompiler.so+0x1)\n"
        "// -----// Please report issues to https://github.com/iree-org/iree/issues"
    )
    assert without_folders(log) == (
        "iree-compile: third_party/llvm-project/mlir/lib/IR/Types.cpp:12: Assertion `a / b' failed.\n"
        " #0 0x1 f() compiler/src/iree/compiler/A.cpp:3 (libIREECompiler.so+0x1)\n"
        "// -----// Please report issues to https://github.com/iree-org/iree/issues"
    )


@pytest.mark.parametrize(
    ("path", "left"),
    [
        ("/home/jdoe/My Okapi Project/iree/compiler/src/A.cpp:3", "compiler/src/A.cpp:3"),
        ("/home/jdoe/third_party/okapi/iree/compiler/plugins/A.cpp", "compiler/plugins/A.cpp"),
        ("/home/jdoe/third_party/okapi/A.cpp", "A.cpp"),
        ("/opt/okapi/iree-compile /home/jdoe/m.mlir -o out/m.vmfb", "iree-compile m.mlir -o out/m.vmfb"),
        ("/home/jdoe/okapi (copy)/build/ld.lld: failed", "ld.lld: failed"),
        ("in '/home/jdoe/jane's okapi/m.mlir' and (/home/jdoe/okapi(2)/a.so+0x1)", "in 'm.mlir' and (a.so+0x1)"),
        ("/opt/My Okapi/iree-compile (/opt/okapi/a.so)", "iree-compile (a.so)"),
        ("file:///home/jdoe/m.mlir -I/home/jdoe/include PATH=/home/jdoe/a:/home/jdoe/b", "m.mlir -Iinclude PATH=a:b"),
        ("/usr/bin/ld failed to link and/or load", "ld failed to link and/or load"),
    ],
)
def test_no_folder_outside_irees_tree_is_left(path, left):
    assert without_folders(path) == left


def test_the_search_is_for_the_words_that_others_would_share():
    error = failure.Failure(failure.Kind.ERROR, "'func.func' op uses 98304 bytes of shared memory")
    assert search_address(error, "a/b") == "https://github.com/a/b/issues?q=is%3Aissue+%22func.func%27+op+uses%22"
    crash = failure.Failure(failure.Kind.CRASH, "", frames=(failure.Frame("mlir::iree_compiler::setRootConfig"),))
    assert search_address(crash, "a/b").endswith("%22setRootConfig%22")
