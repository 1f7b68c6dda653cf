"""Each rewrite alone, with the tools of a real release."""

import re

import pytest

from bot.model.build import Release
from bot.model.files import File
from bot.triage.porting import rewrites
from bot.triage.porting.dispatch_target import target_flags
from bot.triage.porting.operands import OPERAND_CHANGES, with_new_operands
from bot.triage.porting.reader import Reader
from bot.triage.porting.rewrites import Rewritten
from tests.support.compiling import CPU, GOOD_IR, compiled
from tests.support.dispatches import ALONE, dumped, reproducer_of

CUDA = ("--iree-hal-target-backends=cuda", "--iree-cuda-target=sm_80")
ROCM = ("--iree-hal-target-backends=rocm", "--iree-rocm-target=gfx942")

SCALED_MATMUL = """\
func.func @f(%x: tensor<?x16xf32>, %w: tensor<16x32xf32>, %start: f32) -> tensor<?x32xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x16xf32>
  %e = tensor.empty(%rows) : tensor<?x32xf32>
  %f = linalg.fill ins(%start : f32) outs(%e : tensor<?x32xf32>) -> tensor<?x32xf32>
  %m = linalg.matmul ins(%x, %w : tensor<?x16xf32>, tensor<16x32xf32>) outs(%f : tensor<?x32xf32>) -> tensor<?x32xf32>
  return %m : tensor<?x32xf32>
}
"""
INSERTION = """\
func.func @f(%x: tensor<4x5xf32>, %into: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %y = tensor.insert_slice %x into %into[0, 1] [4, 5] [1, 1] : tensor<4x5xf32> into tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}
"""
MULTIPLE_OF_32 = """\
func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %assumed = util.assume.int %size<umin = 32, umax = 4096, udiv = 32> : index
  %tied = flow.tensor.tie_shape %x : tensor<?xf32>{%assumed}
  %y = math.absf %tied : tensor<?xf32>
  return %y : tensor<?xf32>
}
"""
NAMED = """\
func.func @f(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  %y = linalg.mul ins(%x, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}
"""


def function_of(operation, argument, result):
    return f"func.func @f(%x: {argument}) -> {result} {{\n  %y = {operation}\n  return %y : {result}\n}}\n"


def tosa(name, attributes, argument, result, operands=1):
    values, types = ", ".join(["%x"] * operands), ", ".join([argument] * operands)
    return function_of(f"tosa.{name} {values} {{{attributes}}} : ({types}) -> {result}", argument, result)


def rewritten(bench, rewrite, version, ir, flags=CPU):
    return rewrite(Rewritten(reproducer_of(ir, flags)), Reader(bench.compilers.get(Release(version)), bench))


def text_of(result):
    return result.input.content.decode()


def signature_of(result):
    return re.sub(r"%\w+: ", "", re.search(r"func\.func @\w+(.*) \{", text_of(result))[1])


def compiles_today(bench, result):
    return compiled(bench, text_of(result), result.reproducer.flags).is_ok


@pytest.mark.slow_for("3.1.0-sources", "20240410.859-sources", "20230524.529-sources")
@pytest.mark.parametrize(
    ("version", "stage"),
    [("3.11.0", "configurations"), ("3.1.0", "sources"), ("20240410.859", "sources"), ("20230524.529", "sources")],
)
def test_bindings_become_arguments_and_push_constants_become_sizes(bench, version, stage):
    flags = ROCM if stage == "configurations" else CUDA
    lifted = rewritten(bench, rewrites.lift, version, dumped(bench, SCALED_MATMUL, version, flags, stage), ALONE)
    assert signature_of(lifted) == "(tensor<?x16xf32>, tensor<16x32xf32>, f32) -> tensor<?x32xf32>"
    assert not re.search("hal[.]|lowering_config|translation_info|memref", text_of(lifted))
    assert lifted.reproducer.flags[0] == flags[0]
    assert compiles_today(bench, lifted)


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["sources", "configurations"])
def test_a_store_to_part_of_a_binding_keeps_the_rest(bench, stage):
    lifted = rewritten(bench, rewrites.lift, "3.9.0", dumped(bench, INSERTION, "3.9.0", stage=stage), ALONE)
    assert "tensor.insert_slice %arg0 into %arg1[0, 1] [4, 5] [1, 1]" in text_of(lifted)
    assert compiles_today(bench, lifted)


@pytest.mark.slow
@pytest.mark.parametrize("rewrite", [rewrites.lift, rewrites.lift_as_one_dispatch])
def test_a_known_divisor_of_a_size_reaches_the_new_dispatch(bench, rewrite):
    lifted = rewritten(bench, rewrite, "3.9.0", dumped(bench, MULTIPLE_OF_32, "3.9.0"), ALONE)
    assert signature_of(lifted) == "(tensor<?xf32>) -> tensor<?xf32>"
    assert ("flow.dispatch.region" in text_of(lifted)) == (rewrite is rewrites.lift_as_one_dispatch)
    assert "udiv = 32" in dumped(bench, text_of(lifted), "3.14.0")


@pytest.mark.slow
def test_a_binding_that_the_configuration_reshapes_is_an_argument_of_that_shape(bench):
    dispatch = dumped(bench, MULTIPLE_OF_32, "3.11.0", CUDA, "configurations")
    assert "memref.expand_shape" in dispatch
    lifted = rewritten(bench, rewrites.lift, "3.11.0", dispatch, ALONE)
    assert signature_of(lifted) == "(tensor<?x32xf32>) -> tensor<?x32xf32>"
    assert compiles_today(bench, lifted)


@pytest.mark.slow
def test_a_dispatch_that_works_on_memory_is_not_lifted(bench):
    dispatch = dumped(bench, INSERTION, "3.9.0", stage="configurations")
    reads_a_number = dispatch.replace(
        "        return\n", "        memref.dealloc %0 : memref<4x5xf32>\n        return\n"
    )
    assert reads_a_number != dispatch
    assert rewritten(bench, rewrites.print_in_generic_form, "3.9.0", reads_a_number, ALONE)
    assert rewritten(bench, rewrites.lift, "3.9.0", reads_a_number, ALONE) is None


@pytest.mark.parametrize(
    ("attribute", "flags"),
    [
        ('<"llvm-cpu", "elf", {cpu = "znver4", cpu_features = "+evex512"}>', "backends=llvm-cpu cpu=znver4"),
        ('<"llvm-cpu", "elf", {cpu = "", cpu_features = "+avx2,+fma"}>', "backends=llvm-cpu cpu=generic features=+avx2,+fma"),
        ('<"llvm-cpu", "elf", {target_triple = "wasm32-none"}>', "backends=llvm-cpu cpu=generic triple=wasm32-none"),
        ('<"rocm", "fb", {iree.gpu.target = #iree_gpu.target<arch = "gfx90a">}>', "backends=rocm target=gfx90a"),
        ('<"cuda", "fb", {target_arch = "sm_80"}>', "backends=cuda target=sm_80"),
        ('<"vulkan", "fb", {spirv.target_env = #spirv.target_env<>}>', "backends=vulkan-spirv"),
        ('<"cuda", "fb", {target_arch = "sm_80 --load=x.so"}>', "backends=cuda"),
        ('<"abacus", "beads">', ""),
    ],
)  # fmt: skip
def test_the_target_attribute_becomes_flags(attribute, flags):
    ends = [f"{flag.name.rpartition('-')[2]}={flag.value}" for flag in target_flags(attribute)]
    assert " ".join(ends) == flags


def test_only_the_named_operations_that_are_gone_become_generic(bench):
    result = rewritten(bench, rewrites.generalize_removed_operations, "3.11.0", NAMED)
    assert re.findall(r"= (linalg\.\w+)", text_of(result)) == ["linalg.matmul", "linalg.generic"]
    assert str(result.how[0]) == "turned linalg.mul into linalg.generic"
    assert compiles_today(bench, result)


@pytest.mark.slow
def test_a_release_without_iree_opt_can_still_rewrite(bench):
    result = rewritten(bench, rewrites.generalize_all, "20231113.707", NAMED)
    assert re.findall(r"= (linalg\.\w+)", text_of(result)) == ["linalg.generic", "linalg.generic"]
    assert compiles_today(bench, result)


@pytest.mark.slow
def test_a_front_end_that_has_changed_is_left_to_the_old_release(bench):
    old = tosa("mul", "shift = 0 : i8", "tensor<4xf32>", "tensor<4xf32>", operands=2)
    result = rewritten(bench, rewrites.lower_past_the_front_end, "3.1.0", old, (*CPU, "--iree-input-type=tosa"))
    assert "tosa." not in text_of(result)
    assert result.reproducer.flags == CPU
    assert compiles_today(bench, result)


@pytest.mark.parametrize(
    "rewrite",
    [rewrites.lift, rewrites.lower_past_the_front_end, rewrites.generalize_removed_operations, rewrites.generalize_all],
)
def test_a_rewrite_that_does_not_apply_gives_nothing(bench, rewrite):
    assert rewritten(bench, rewrite, "3.11.0", GOOD_IR) is None


_IMAGE, _SORTED = "tensor<1x2x2x1xf32>", "tensor<8xf32>"
_RESIZING = 'border = array<i64: 1, 1>, mode = "BILINEAR", offset = array<i64: 0, 0>, scale = array<i64: 2, 1, 2, 1>'
_SORT = f"""iree_linalg_ext.sort dimension(0) outs(%x : {_SORTED}) {{
  ^bb0(%a: f32, %b: f32):
    %less = arith.cmpf olt, %a, %b : f32
    iree_linalg_ext.yield %less : i1
  }} -> {_SORTED}"""
_EXPAND = "tensor.expand_shape %x [[0, 1], [2]] : tensor<?x3xf32> into tensor<?x4x3xf32>"
OLD_FORMS = {
    "iree_linalg_ext.sort": ("3.11.0", function_of(_SORT, _SORTED, _SORTED)),
    "tensor.expand_shape": ("20240410.859", function_of(_EXPAND, "tensor<?x3xf32>", "tensor<?x4x3xf32>")),
    "tosa.mul": ("3.1.0", tosa("mul", "shift = 0 : i8", _IMAGE, _IMAGE, operands=2)),
    "tosa.reshape": ("3.1.0", tosa("reshape", "new_shape = array<i64: 4>", _IMAGE, "tensor<4xf32>")),
    "tosa.resize": ("3.1.0", tosa("resize", _RESIZING, _IMAGE, "tensor<1x4x4x1xf32>")),
    "tosa.slice": ("3.1.0", tosa("slice", "size = array<i64: 2>, start = array<i64: 1>", _SORTED, "tensor<2xf32>")),
    "tosa.tile": ("3.1.0", tosa("tile", "multiples = array<i64: 2>", _SORTED, "tensor<16xf32>")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OPERAND_CHANGES)
def test_an_operation_is_given_its_new_operands_once(bench, name):
    version, ir = OLD_FORMS[name]
    generic = rewritten(bench, rewrites.print_in_generic_form, version, ir)
    assert compiled(bench, text_of(generic)).failure.operation == name

    changed = with_new_operands(generic.input, name)
    assert compiled(bench, changed.content.decode()).is_ok
    assert with_new_operands(File("again.mlir", changed.content), name) is None
