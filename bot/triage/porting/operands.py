"""Operations whose operands have changed, and how to write each for today's compiler. They work on the generic form."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from bot.mlir.generic import DYNAMIC, Operation, integers_in, operations, shape_of
from bot.model.files import File


def with_new_operands(input: File, name: str) -> File | None:
    """The input with each operation of that name in its new form. None if that changes nothing."""
    text = input.content.decode(errors="replace")
    pieces: list[str] = []
    position = 0
    for operation in operations(text, name):
        if rewritten := OPERAND_CHANGES[name](operation):
            pieces += text[position : operation.start], rewritten
            position = operation.end
    return File(input.name, "".join((*pieces, text[position:])).encode()) if pieces else None


@dataclass
class _NewOperands:
    """Operands that are added to an operation, and the lines before it that make them."""

    operation: Operation
    lines: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)

    def add(self, definition: str, type: str) -> None:
        self.values.append(f"%operand{self.operation.start}_{len(self.values)}")
        self.types.append(type)
        self.lines.append(f"{self.values[-1]} = {definition}")

    def after_the_old_ones(self, attributes: str = "") -> str:
        old = self.operation
        operands, types = ", ".join((*old.operands, *self.values)), ", ".join((*old.operand_types, *self.types))
        new = f'{old.results[0]} = "{old.name}"({operands}) {{{attributes}}} : ({types}) -> {old.result_types[0]}'
        return "\n".join((*self.lines, new))


def _shapes_as_operands(names: Sequence[str], operation: Operation) -> str | None:
    """Since TOSA 1.0, shapes are operands. `names` are the attributes that held them."""
    if any(operation.attribute(name) is None for name in names):
        return None
    new = _NewOperands(operation)
    for name in names:
        numbers = operation.integers(name)
        type, values = f"!tosa.shape<{len(numbers)}>", f"dense<{numbers or ''}> : tensor<{len(numbers)}xindex>"
        new.add(f'"tosa.const_shape"() {{values = {values}}} : () -> {type}', type)
    mode = (operation.attribute("mode") or "").strip('"')
    return new.after_the_old_ones(f"mode = #tosa.resize_mode<{mode}>" if mode else "")


def _shift_as_an_operand(multiply: Operation) -> str | None:
    if len(multiply.operands) != 2:
        return None
    shift, *_ = multiply.integers("shift") or [0]
    new, type = _NewOperands(multiply), "tensor<1xi8>"
    new.add(f'"tosa.const"() {{values = dense<{shift}> : {type}}} : () -> {type}', type)
    return new.after_the_old_ones()


def _with_its_output_shape(expand: Operation) -> str | None:
    """Since May 2024, an expansion is told its shape. A dynamic size is what the static ones of its group leave."""
    groups = expand.attribute("reassociation")
    if groups is None or expand.attribute("static_output_shape") is not None:
        return None
    shape, source, new = shape_of(expand.result_types[0]), expand.operands[0], _NewOperands(expand)
    for axis, group in enumerate(expand.items("reassociation")):
        sizes = [shape[index] for index in integers_in(group) if index < len(shape)]
        if "?" in sizes:
            name, divisor = f"%size{expand.start}_{axis}", math.prod(int(size) for size in sizes if size != "?")
            new.lines.append(f"{name}_axis = arith.constant {axis} : index")
            new.lines.append(f"{name} = tensor.dim {source}, {name}_axis : {expand.operand_types[0]}")
            new.add(f"affine.apply affine_map<()[s0] -> (s0 floordiv {divisor})>()[{name}]", "index")
    static = ", ".join(str(DYNAMIC) if size == "?" else size for size in shape)
    static = f"array<i64: {static}>" if static else "array<i64>"
    return new.after_the_old_ones(f"reassociation = {groups}, static_output_shape = {static}")


def _with_inputs_apart(sort: Operation) -> str | None:
    """A sort used to sort its `outs` in place. It now reads `ins`, for which the same tensors serve."""
    count = len(sort.operands)
    old_sizes, new_sizes = f"array<i32: 0, {count}>", f"array<i32: {count}, {count}>"
    if old_sizes not in sort.attributes:
        return None
    operands, types = ", ".join(sort.operands), ", ".join(sort.operand_types)
    text = sort.text.replace(f"({operands})", f"({operands}, {operands})", 1).replace(old_sizes, new_sizes, 1)
    before, _, after = text.rpartition(f" : ({types})")
    return f"{before} : ({types}, {types}){after}"


# Each gives the operation's new text, or None if it is not in the old form.
OPERAND_CHANGES: dict[str, Callable[[Operation], str | None]] = {
    "iree_linalg_ext.sort": _with_inputs_apart,
    "tensor.expand_shape": _with_its_output_shape,
    "tosa.mul": _shift_as_an_operand,
    "tosa.reshape": partial(_shapes_as_operands, ["new_shape"]),
    "tosa.resize": partial(_shapes_as_operands, ["scale", "offset", "border"]),
    "tosa.slice": partial(_shapes_as_operands, ["start", "size"]),
    "tosa.tile": partial(_shapes_as_operands, ["multiples"]),
}
