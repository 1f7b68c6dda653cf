"""Issues whose input is a Python script."""

import textwrap

from bot.report.issue import Comment, Issue

TAN_ERROR = (
    "failed to legalize operation 'stablehlo.tan' that was explicitly marked illegal"  # on 3.9.0, and not on 3.14.0
)
OPERATOR_ERROR = "failed to legalize operation 'torch.operator' that was explicitly marked illegal"
COMPILE = "iree-compile model.mlir --iree-hal-target-backends=llvm-cpu -o model.vmfb"

# Sets `model` to one with an operator that no release lowers.
ONNX_MODEL = """\
import onnx
from onnx import TensorProto, helper

x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [3, 3]) for name in "xy")
graph = helper.make_graph([helper.make_node("Inverse", ["x"], ["y"], domain="com.microsoft")], "invert", [x], [y])
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)])
"""


def building(operation):
    """Python that sets `text` to IR which stands nowhere in it whole, and needs no framework."""
    return (
        'kind = "tensor<%dxf32>" % (2 * 4)\n'
        'lines = ["func.func " + f"@main(%x: {kind}) -> {kind} " + "{",\n'
        f'         f"  %0 = {operation} %x : {{kind}}", f"  return %0 : {{kind}}", "}}"]\n'
        'text = "\\n".join(lines)\n'
    )


def python(*parts):
    return "```python\n" + "\n".join(textwrap.dedent(part).strip("\n") for part in parts) + "\n```"


def shell(*lines):
    return "```sh\n" + "\n".join(lines) + "\n```"


def script_report(*blocks, error=TAN_ERROR, version="3.9.0", title="It does not compile", comments=()):
    log = f"```\nmodel.mlir:2:8: error: {error}\n```" if error else ""
    body = "\n\n".join((*blocks, log, f"iree-base-compiler {version}"))
    return Issue(title, body, "reporter", tuple(Comment(*comment) for comment in comments))
