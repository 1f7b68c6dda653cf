"""A dispatch's function takes and returns nothing: its values come from bindings, and go to them."""

import re
from collections.abc import Sequence
from typing import Any

from .bindings import ir
from .structure import (
    Operation,
    Value,
    ancestors,
    blocks_of,
    body_of,
    inputs_of,
    operations_in,
    replace_uses,
    symbol_of,
)

SOME_SIZE = 4

_DIALECTS = ("iree_tensor_ext", "flow")  # the second had these operations until 3.3
_SHAPE = re.compile(r"(?:tensor|memref)<((?:[\d?]+x)*)")


def is_dispatch(function: Operation) -> bool:
    if function.name != "func.func" or not blocks_of(function):
        return False
    return str(function.attributes["function_type"]) == "() -> ()" and export_of(function) is not None


def export_of(function: Operation) -> Operation | None:
    outer = ancestors(function)[2:3]
    beside = operations_in(blocks_of(outer[0])[0]) if outer else []
    exports = (op for op in beside if op.name == "hal.executable.export")
    return next((export for export in exports if symbol_of(export) == symbol_of(function)), None)


def bind(function: Operation, arguments: Sequence[Value], results: Sequence[Value]) -> None:
    """Make the values that the function's body takes from elsewhere, and store those that it would return."""
    export, (block,) = export_of(function), blocks_of(function)
    assert export is not None
    layout, end = str(export.attributes["layout"]), operations_in(block)[-1]
    for value in arguments:
        user = next((operation for operation in body_of(block) if value in inputs_of(operation)), end)
        replace_uses(value, _insert(_reading(str(value.type), layout), user).results[0])
    for value in results:
        if str(value.type).startswith("tensor<"):
            _insert(_writing(str(value.type), layout), end, value)


def constant_for(value: Value, before: Operation) -> Value:
    return _insert(_constant(str(value.type)), before).results[0]


def _constant(type: str) -> str:
    """Neither zero nor one, since arithmetic with those is folded away."""
    element = type.removesuffix(">").rpartition("x")[2] if type.startswith("vector<") and "index" not in type else type
    number = "1" if element == "i1" else "2.0" if re.search(r"f\d", element) else str(SOME_SIZE)
    return f"%0 = arith.constant {f'dense<{number}>' if type.startswith('vector<') else number} : {type}"


def _reading(type: str, layout: str) -> str:
    if type.startswith("tensor<"):
        binding = f"!DIALECT.dispatch.tensor<readonly:{type}>{_dynamic_sizes(type)}"
        load = f"%1 = DIALECT.dispatch.tensor.load %0, {_whole(type)} : {binding} -> {type}"
        return f"{_subspan(binding, layout, 0)}\n{load}"
    if type.startswith("memref<") or ".dispatch.tensor<" in type:
        return _subspan(type + _dynamic_sizes(type), layout, 0 if "<readonly:" in type else _last_binding(layout))
    return _constant(type)


def _writing(type: str, layout: str) -> str:
    binding = f"!DIALECT.dispatch.tensor<writeonly:{type}>{_dynamic_sizes(type)}"
    store = f"DIALECT.dispatch.tensor.store %value, %0, {_whole(type)} : {type} -> {binding}"
    return f"{_subspan(binding, layout, _last_binding(layout))}\n{store}"


def _subspan(type: str, layout: str, binding: int) -> str:
    return f"%0 = hal.interface.binding.subspan layout({layout}) binding({binding}) : {type}"


def _last_binding(layout: str) -> int:
    return layout.count("#hal.pipeline.binding") - 1


def _sizes(type: str) -> list[str]:
    shape = _SHAPE.search(type)
    return shape[1].replace("?", "%size").split("x")[:-1] if shape else []


def _dynamic_sizes(type: str) -> str:
    dynamic = [size for size in _sizes(type) if size == "%size"]
    return "{" + ", ".join(dynamic) + "}" if dynamic else ""


def _whole(type: str) -> str:
    sizes = _sizes(type)
    return f"offsets = {[0] * len(sizes)}, sizes = [{', '.join(sizes)}], strides = {[1] * len(sizes)}"


def _insert(text: str, before: Operation, value: Value | None = None) -> Operation:
    """Put the operations of the text, which may use %size and %value, before another. Returns the last."""
    module = _parsed(
        f"func.func @f(%size: index, %value: {'i1' if value is None else value.type}) {{\n{text}\nreturn\n}}"
    )
    (block,) = blocks_of(operations_in(module.body)[0])
    size, placeholder = block.arguments
    if list(size.uses):
        replace_uses(size, _some_size(before))
    if value is not None:
        replace_uses(placeholder, value)
    made = body_of(block)
    for operation in made:
        operation.move_before(before)
    return made[-1]


def _parsed(text: str) -> Any:
    try:
        return ir.Module.parse(text.replace("DIALECT", _DIALECTS[0]))
    except Exception:
        return ir.Module.parse(text.replace("DIALECT", _DIALECTS[1]))


def _some_size(before: Operation) -> Value:
    """One that is dynamic, if the function has any by then."""
    earlier = operations_in(blocks_of(before.parent)[0])
    sizes = (op.results[0] for op in earlier[: earlier.index(before)] if op.name.endswith(".workload.ordinal"))
    size = next(sizes, None)
    return _insert(_constant("index"), before).results[0] if size is None else size
