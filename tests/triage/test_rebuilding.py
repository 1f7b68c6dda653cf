import pytest

from bot.triage.planning.rebuilding import wrap
from tests.support.compiling import CPU, compiled


@pytest.mark.parametrize(
    "operation",
    [
        '%7 = "arith.addf"(%3, %3) <{fastmath = #arith.fastmath<none>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("a(":1:2)',
        '%4:2 = "arith.mului_extended"(%1#0, %1#1) : (tensor<2xi8>, tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>)',
        '%0 = torch.operator "onnx.Clip"(%x, %none, %none) : (!torch.vtensor<[2],f32>, !torch.none, !torch.none) -> !torch.vtensor<[2],f32>',
        '%0 = "stablehlo.reduce"(%arg0, %1) <{dimensions = array<i64: 0>}> ({\n^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):\n'
        '  %2 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32>\n'
        '  "stablehlo.return"(%2) : (tensor<f32>) -> ()\n}) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>',
    ],
)  # fmt: skip
def test_an_operation_that_is_fine_compiles_in_its_wrapper(operation, bench):
    run = compiled(bench, wrap(operation), CPU)
    assert run.ending == "ok", run.log


@pytest.mark.parametrize(
    "operation",
    [
        '%0 = "a.b"(%1) ({...}) : (f32) -> f32',
        '%0 = "a.b"(%1, <<UNKNOWN SSA VALUE>>) : (f32, f32) -> f32',
        '%0 = "a.b"(%1, %2)',
        '"builtin.module"() ({\n}) : () -> ()',
        "%8 = torch.aten.triu %7, %int1 : !torch.vtensor<[8,9],f32>, !torch.int -> !torch.vtensor<[8,9],f32>",
    ],
)
def test_an_operation_that_the_error_does_not_give_whole_is_not_rebuilt(operation):
    assert wrap(operation) is None
