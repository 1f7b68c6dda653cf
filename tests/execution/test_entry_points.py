import pytest

from bot.execution.entry_points import checking_functions, functions_in, with_checks_returned
from bot.model.files import File


def test_only_exported_functions_are_entry_points():
    text = """// func.func @replaced(%a: f32)
    func.func private @helper(%a: tensor<2xf32>)
    util.func public @main(%a: tensor<4x?xf32> {name = "a, (b"}, %n: index) -> (!torch.vtensor<[2,?],si64>) {
    }"""
    [main] = functions_in(text)

    assert main.name == "main"
    assert list(map(str, main.arguments)) == ["4x?xf32", "None"]
    assert list(map(str, main.results)) == ["2x?xsi64"]


def checking(body):
    return File("a.mlir", f"func.func @test() {{\n  {body}\n  return\n}}\n".encode())


def test_a_check_becomes_a_pair_of_results():
    input = checking("check.expect_almost_eq_const(%x, dense<[1.0, 2.0]> : tensor<2xf32>, atol 0.5) : tensor<2xf32>")
    returning = with_checks_returned(input, "test")

    assert checking_functions(input) == ["test"]
    assert returning.slack.absolute == 0.5
    assert returning.input.content.decode().splitlines() == [
        "func.func @test() -> (tensor<2xf32>, tensor<2xf32>) {",
        "  %expected_0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>",
        "  return %x, %expected_0 : tensor<2xf32>, tensor<2xf32>",
        "}",
    ]


@pytest.mark.parametrize(
    "body",
    ["scf.if %c { check.expect_true(%c) : i1 }", "check.expect_novelty(%c) : i1", "check.expect_true(%c"],
    ids=["in a region", "of an unknown kind", "cut short"],
)
def test_a_check_that_cannot_be_returned_gives_no_input(body):
    assert with_checks_returned(checking(body), "test") is None
