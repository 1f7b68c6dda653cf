import tomllib

import pytest

from bot.diagnosis.component import component_labels
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.signatures import built_in_signatures, find_signature
from tests.support.compiling import CPU, ROOT, compiled

SOLVE = """func.func @{name}(%{name}: tensor<{n}x{n}xf32>, %b: tensor<{n}x2xf32>) -> tensor<{n}x2xf32> {{
  %0 = "stablehlo.triangular_solve"(%{name}, %b) {{left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose NO_TRANSPOSE>}} : (tensor<{n}x{n}xf32>, tensor<{n}x2xf32>) -> tensor<{n}x2xf32>
  return %0 : tensor<{n}x2xf32>
}}"""
ONNX = """func.func @f(%x: !torch.vtensor<[2,2],f32>) -> !torch.vtensor<[2,2],f32>
    attributes {{torch.onnx_meta.opset_version = 20 : si64}} {{
  %0 = torch.operator "onnx.{}"(%x) : (!torch.vtensor<[2,2],f32>) -> !torch.vtensor<[2,2],f32>
  return %0 : !torch.vtensor<[2,2],f32>
}}"""
MATH = (
    "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {{ %0 = math.{} %x : tensor<4xf32> return %0 : tensor<4xf32> }}"
)
EMPTY_MATMUL = """func.func @{name}(%a: tensor<{n}x0xf32>, %b: tensor<0x8xf32>, %c: tensor<{n}x8xf32>) -> tensor<{n}x8xf32> {{
  %0 = linalg.matmul ins(%a, %b : tensor<{n}x0xf32>, tensor<0x8xf32>) outs(%c : tensor<{n}x8xf32>) -> tensor<{n}x8xf32>
  return %0 : tensor<{n}x8xf32>
}}"""


@pytest.mark.slow_for("bit-width", "dense-resource", "stream-cmd-dispatch", "unresolved-materialization")
@pytest.mark.parametrize("signature", built_in_signatures(), ids=lambda signature: signature.id)
def test_a_signature_matches_its_sample_and_its_hint_holds(signature, bench):
    folder = ROOT / "tests" / "signatures" / signature.id
    sample = tomllib.loads((folder / "sample.toml").read_text())

    def run(name, *more):
        return compiled(bench, (folder / name).read_text(), [*sample["flags"], *more], sample["compiler"])

    assert find_signature(run("input.mlir").failure, built_in_signatures()) == signature
    assert signature.fits((folder / "input.mlir").read_bytes(), sample["flags"]) == bool(signature.signs)
    assert signature.component in (None, *component_labels())
    cures = [run("avoided.mlir")] if (folder / "avoided.mlir").exists() else []
    cures += [run("input.mlir", *sample["avoided_with"])] if "avoided_with" in sample else []
    assert {cure.ending for cure in cures} == {"ok"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ir", "versions", "expected"),
    [
        (SOLVE, ("20240410.859", "3.1.0", "3.14.0"), "v2 error: failed to legalize 'stablehlo.triangular_solve'"),
        (
            EMPTY_MATMUL,
            ("3.8.0", "3.11.0", "3.14.0"),
            "v2 crash: in Flow::summarizeDispatchRegion < AnnotateDispatchesPass::runOnOperation",
        ),
    ],
    ids=["error", "crash"],
)
def test_one_bug_keeps_its_fingerprint_across_releases_names_and_shapes(ir, versions, expected, bench):
    runs = [
        compiled(bench, ir.format(name=name, n=size), CPU, version, f"{name}.mlir")
        for version, name, size in zip(versions, ("first", "second", "third"), (3, 16, 40), strict=True)
    ]
    assert {fingerprint(run.failure) for run in runs} == {expected}


def test_different_operations_do_not_share_a_fingerprint(bench):
    inputs = [ONNX.format("NoSuchOperator"), ONNX.format("NorThisOne"), MATH.format("erfc"), MATH.format("log10")]
    assert len({fingerprint(compiled(bench, ir).failure) for ir in inputs}) == len(inputs)
