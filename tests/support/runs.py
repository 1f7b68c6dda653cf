"""Reports about what a module does when it is run."""

import shlex

from bot.report.issue import Issue
from tests.support.compiling import CPU

# From 3.3.0 on, llvm-cpu gives NaN for a negative base. The products around it are dispatches of their own.
POWER_IR = """\
func.func @main(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot %x, %w : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = util.optimization_barrier %0 : tensor<2x2xf32>
  %five = arith.constant dense<5.0> : tensor<2x2xf32>
  %2 = math.powf %1, %five : tensor<2x2xf32>
  %3 = stablehlo.dot %2, %w : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}
"""
POWER_CALL = ("--input=2x2xf32=-2 1 1 2", "--input=2x2xf32=1 0 0 1", "--expected_output=2x2xf32=-32 1 1 32")


def run_report(ir, call, title="Wrong results", more="", version="3.14.0", flags=CPU):
    commands = (
        f"iree-compile input.mlir {' '.join(flags)} -o out.vmfb\niree-run-module --module=out.vmfb {shlex.join(call)}"
    )
    body = f"```mlir\n{ir}```\n\n```\n{commands}\n```\n\n{more}\n\niree-base-compiler=={version}\n"
    return Issue(title, body, "reporter")
