"""Large inputs with a small cause of failure, for the reducer's tests and its benchmark."""

import random
from itertools import count

from bot.report.issue import Issue

CPU = "--iree-hal-target-backends=llvm-cpu"
MATRIX = "tensor<4x4xf32>"
IMAGE = "!torch.vtensor<[1,1,8,8],f32>"
ONNX = "attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 19 : si64}"


def issue_with(ir, *flags, tool="iree-compile", title="The compiler fails on this input"):
    command = " ".join((tool, "model.mlir", *(flags or [CPU])))
    return Issue(title=title, body=f"{title}.\n\n```mlir\n{ir}```\n\n```\n{command}\n```\n")


def solve(result, a, b):
    return (
        f'{result} = "stablehlo.triangular_solve"({a}, {b}) {{left_side = true, lower = true, unit_diagonal = false,'
        f" transpose_a = #stablehlo<transpose NO_TRANSPOSE>}} : ({MATRIX}, {MATRIX}) -> {MATRIX}"
    )


class Body:
    """Operations that each take the last value and an earlier one, so that none is dead."""

    def __init__(self, form, names):
        self.form, self.names = form, names
        self.lines, self.values, self.numbers, self.random = [], ["%x"], count(), random.Random(0)

    @property
    def last(self):
        return self.values[-1]

    def fill(self, operations):
        for _ in range(operations):
            name, other = self.random.choice(self.names), self.random.choice(self.values[-8:])
            self.add(self.form.format(name=name, operands=f"{self.last}, {other}"))
        return self

    def add(self, operation):
        self.values.append(f"%v{next(self.numbers)}")
        self.lines.append(f"{self.last} = {operation}")

    def function(self, name, type, arguments="", attributes=""):
        lines = "".join(f"  {line}\n" for line in self.lines)
        head = f"func.func @{name}(%x: {type}{arguments}) -> {type} {attributes}".rstrip()
        return f"{head} {{\n{lines}  return {self.last} : {type}\n}}\n"


def stablehlo():
    return Body(f"stablehlo.{{name}} {{operands}} : {MATRIX}", ("add", "multiply"))


def arith(type):
    return Body(f"arith.{{name}} {{operands}} : {type}", ("addf", "mulf"))


def illegal_operation(operations=800, name="main"):
    body = stablehlo().fill(operations * 5 // 8)
    body.add(solve("", body.last, body.values[-2]).removeprefix(" = "))
    return body.fill(operations - len(body.lines)).function(name, MATRIX)


def many_functions(functions=40, operations=20):
    return "".join(
        illegal_operation(operations, f"f{number}")
        if number == functions * 5 // 8
        else stablehlo().fill(operations).function(f"f{number}", MATRIX)
        for number in range(functions)
    )


def several_together(operations=200):
    """A slice whose size is computed on the device, combined with a tensor of another size. The parts lie far apart."""
    type, lengths, identity = "tensor<?xf32>", "tensor<2xi64>", "affine_map<(d0) -> (d0)>"
    parts = [
        f"%squares = arith.muli %lengths, %lengths : {lengths}",
        "%c0 = arith.constant 0 : index",
        f"%first = tensor.extract %squares[%c0] : {lengths}",
        "%length = arith.index_cast %first : i64 to index",
        f"%prefix = tensor.extract_slice %y[0] [%length] [2] : {type} to {type}",
    ]
    body = arith(type)
    for part in parts:
        body.fill(operations // 8).lines.append(part)
    body.add(
        f'linalg.generic {{indexing_maps = [{identity}, {identity}, {identity}], iterator_types = ["parallel"]}}'
        f" ins(%prefix, {body.last} : {type}, {type}) outs(%out : {type}) {{\n"
        "  ^bb0(%a: f32, %b: f32, %c: f32):\n"
        "    %r = arith.subf %a, %b : f32\n"
        "    linalg.yield %r : f32\n"
        f"  }} -> {type}"
    )
    arguments = f", %y: {type}, %out: {type}, %lengths: {lengths}"
    return body.fill(operations - len(body.lines) - 1).function("main", type, arguments)


def crash(operations=200):
    """A product over an empty dimension, which makes the compiler divide by zero."""
    left, right = "tensor<4x0xf32>", "tensor<0x4xf32>"
    body = arith(MATRIX).fill(operations * 5 // 8)
    body.add(f"linalg.matmul ins(%a, %b : {left}, {right}) outs({body.last} : {MATRIX}) -> {MATRIX}")
    return body.fill(operations - len(body.lines)).function("main", MATRIX, f", %a: {left}, %b: {right}")


def onnx(operations=200):
    """Antialiasing is not supported."""
    body = Body(f'torch.operator "onnx.{{name}}"({{operands}}) : ({IMAGE}, {IMAGE}) -> {IMAGE}', ("Add", "Mul"))
    sizes = "!torch.vtensor<[4],si64>"
    body.lines += [
        "%none = torch.constant.none",
        '%sizes = torch.operator "onnx.Constant"() {torch.onnx.value = dense<[1, 1, 8, 8]> : tensor<4xsi64>}'
        f" : () -> {sizes}",
    ]
    body.fill(operations * 5 // 8).add(
        f'torch.operator "onnx.Resize"({body.last}, %none, %none, %sizes)'
        ' {torch.onnx.antialias = 1 : si64, torch.onnx.mode = "linear"}'
        f" : ({IMAGE}, !torch.none, !torch.none, {sizes}) -> {IMAGE}"
    )
    return body.fill(operations - len(body.lines)).function("main", IMAGE, attributes=ONNX)
