"""Lifts a dispatch to a plain function, which holds none of the types and attributes that releases keep changing.

A binding becomes an argument if it is read, and a result if it is written. A push constant becomes the size of an
argument where it is one, and otherwise an argument itself. The configuration is dropped.
"""

import re
from dataclasses import dataclass, field
from itertools import chain

from bot.mlir.generic import DYNAMIC, VALUE, Operation, first_item, operations, shape_of

_LARGEST_SIZE = 2**53 - 1  # the compiler assumes this of every size

_CONFIGURATION = re.compile(r"(?<=[{ ])(?:lowering_config|compilation_info|decomposition_config) = ")
# These put a push constant together from its 32-bit pieces.
_UNPACKING = {f"arith.{name}" for name in ("extui", "shli", "ori", "trunci", "bitcast", "index_cast", "index_castui")}
_BUFFER_RESHAPES = {"memref.expand_shape", "memref.collapse_shape"}
_BUFFER_CASTS = {"amdgpu.fat_raw_buffer_cast", "memref.assume_alignment"}


class CannotLift(Exception):
    """The dispatch has been lowered past the point at which it works on whole tensors."""


def lifted(variant: Operation, as_one_dispatch: bool = False) -> str:
    """The functions of an executable's variant as plain ones. Raises CannotLift.

    A plain function is cut into dispatches anew, unless `as_one_dispatch` holds its operations together.
    """
    functions = [function for function in operations(variant.body, "func.func") if "hal.interface." in function.body]
    if not functions:
        raise CannotLift
    return "".join(_Lifting(function).as_text(as_one_dispatch) for function in functions)


@dataclass(frozen=True)
class _Slice:
    """A part of a binding. Each entry is a number or a value."""

    offsets: list[str]
    sizes: list[str]
    strides: list[str]

    def __str__(self) -> str:
        return " ".join(f"[{', '.join(entries)}]" for entries in (self.offsets, self.sizes, self.strides))


@dataclass
class _Binding:
    """A buffer of the dispatch, seen as a tensor."""

    argument: str
    number: int
    type: str
    sizes: list[str]  # numbers and values
    contents: str  # the value that holds them: at first the argument, and then what was last stored
    tied: str = ""  # the argument, with its sizes tied to what is assumed of them
    is_read: bool = False
    is_written: bool = False

    @property
    def dynamic_sizes(self) -> list[str]:
        return [size for size in self.sizes if size.startswith("%")]

    def is_all_of(self, part: _Slice | None, tensor_type: str) -> bool:
        """Whether a tensor of that type, loaded from that part or stored to it, is the whole binding."""
        rank = len(self.sizes)
        return part is None or (tensor_type == self.type and part == _Slice(["0"] * rank, self.sizes, ["1"] * rank))


@dataclass(frozen=True)
class _Statement:
    """An operation of the new function."""

    results: tuple[str, ...]
    text: str


@dataclass
class _Lifting:
    """Goes through the operations of a dispatch's function, and collects those of the plain one."""

    function: Operation
    statements: list[_Statement] = field(default_factory=list)
    bindings: list[_Binding] = field(default_factory=list)
    views: dict[str, tuple[_Binding, _Slice | None]] = field(default_factory=dict)  # by the value that names each
    replaced: dict[str, str] = field(default_factory=dict)  # values of the dispatch, and what stands for them
    assumed_of: dict[str, str] = field(default_factory=dict)  # each assumption that is kept, and its operand
    constants: set[str] = field(default_factory=set)
    push_constants: dict[str, str] = field(default_factory=dict)  # whole or in pieces, with their types

    def as_text(self, as_one_dispatch: bool) -> str:
        for operation in operations(self.function.body):
            self._take(operation)
        self.bindings.sort(key=lambda binding: binding.number)
        self._take_sizes_from_the_arguments()
        written = [binding for binding in self.bindings if binding.is_written]
        body = "\n".join(self._body_in_one_region(written) if as_one_dispatch else self._plain_body(written))

        used = set(VALUE.findall(body))
        if not written or '"hal.' in body or not used.isdisjoint(self.views):
            raise CannotLift
        arguments = {binding.argument: binding.type for binding in self.bindings} | self.push_constants
        signature = ", ".join(f"{name}: {type}" for name, type in arguments.items() if name in used)
        return f"func.func @{self._name}({signature}) -> ({_types_of(written)}) {{\n{body}\n}}\n"

    @property
    def _name(self) -> str:
        """The function's name, without the description of its operations that the compiler would add once more."""
        name = self.function.attribute("sym_name") or '"main"'
        return re.sub(r"(_dispatch_\d+)_.*", r'\1"', name)

    def _take(self, operation: Operation) -> None:
        name, operands = operation.name, [self._resolved(operand) for operand in operation.operands]
        if name == "hal.interface.binding.subspan":
            self._bind(operation, operands, operation.integers("binding")[0])
        elif name in _BUFFER_RESHAPES:
            self._reshape(operation, operands)
        elif name in _BUFFER_CASTS:
            self.views.update(dict.fromkeys(operation.results, self._view(operands[0])))
        elif name == "memref.subview":
            self.views[operation.results[0]] = self._part(operation, operands[0], operands)
        elif name.endswith((".dispatch.tensor.load", ".load_from_buffer")):
            loaded = self._load(operation.result_types[0], *self._part(operation, operands[0], operands))
            self.replaced[operation.results[0]] = loaded
        elif name.endswith((".dispatch.tensor.store", ".store_to_buffer")):
            self._store(operands[0], operation.operand_types[0], *self._part(operation, operands[1], operands))
        elif _copies_a_buffer(operation):
            tensor_type = _tensor_type(operation.operand_types[0])
            self._store(self._load(tensor_type, *self._view(operands[0])), tensor_type, *self._view(operands[1]))
        elif name.endswith(".workload.ordinal"):
            self.replaced[operation.results[0]] = operands[0]
        elif name == "util.assume.int":
            self._assume(operation, operands)
        elif self._unpacks_a_push_constant(name, operands):
            self.push_constants[operation.results[0]] = operation.result_types[0]
        elif name != "func.return":
            self._keep(operation)

    def _bind(self, buffer: Operation, operands: list[str], number: int) -> None:
        """Take an operation's result as a binding. Its dynamic sizes are the last of these operands."""
        tensor_type = _tensor_type(buffer.result_types[0])
        shape = shape_of(tensor_type)
        if shape.count("?") > len(operands):
            raise CannotLift
        dynamic = iter(operands[len(operands) - shape.count("?") :])
        sizes = [next(dynamic) if size == "?" else size for size in shape]
        argument = f"%binding{len(self.bindings)}"
        binding = _Binding(argument, number, tensor_type, sizes, argument)
        self.bindings.append(binding)
        self.views[buffer.results[0]] = binding, None
        if any(size in self.assumed_of for size in sizes):
            # Without this, the argument's sizes would have no tie to what is assumed of them.
            tied = f"{argument} : {tensor_type}{{{', '.join(binding.dynamic_sizes)}}}"
            binding.contents = self._add(f"flow.tensor.tie_shape {tied}")
            binding.tied = binding.contents

    def _reshape(self, reshape: Operation, operands: list[str]) -> None:
        """A binding that is used in another shape may as well have had that shape."""
        binding, part = self._view(operands[0])
        if part or binding.is_written:
            raise CannotLift
        self._bind(reshape, operands[1:], binding.number)

    def _view(self, value: str) -> tuple[_Binding, _Slice | None]:
        if value not in self.views:
            raise CannotLift
        return self.views[value]

    def _part(self, operation: Operation, source: str, operands: list[str]) -> tuple[_Binding, _Slice | None]:
        """The binding that an operation reads or writes, and the slice of it."""
        binding, earlier_slice = self._view(source)
        if operation.attribute("static_offsets") is None:
            return binding, earlier_slice
        if earlier_slice:
            raise CannotLift
        lists = [operation.integers(f"static_{name}") for name in ("offsets", "sizes", "strides")]
        dynamic = iter(operands[len(operands) - sum(entries.count(DYNAMIC) for entries in lists) :])
        filled = ([next(dynamic) if entry == DYNAMIC else str(entry) for entry in entries] for entries in lists)
        return binding, _Slice(*filled)

    def _load(self, tensor_type: str, binding: _Binding, part: _Slice | None) -> str:
        """The value that holds a part of a binding."""
        binding.is_read = True
        if binding.is_all_of(part, tensor_type):
            return binding.contents
        return self._add(f"tensor.extract_slice {binding.contents}{part} : {binding.type} to {tensor_type}")

    def _store(self, value: str, tensor_type: str, binding: _Binding, part: _Slice | None) -> None:
        if not binding.is_all_of(part, tensor_type):
            binding.is_read = True  # the rest of it stays as it was
            types = f"{tensor_type} into {binding.type}"
            value = self._add(f"tensor.insert_slice {value} into {binding.contents}{part} : {types}")
        binding.contents, binding.is_written = value, True

    def _assume(self, assume: Operation, operands: list[str]) -> None:
        """Keep what is assumed of a value only where that could steer code generation, as a divisor does."""
        rows = assume.items("assumptions")
        for result, value, type, row in zip(assume.results, operands, assume.result_types, rows, strict=True):
            if set(re.findall(r"= (\d+)", row)) <= {"0", "1", str(_LARGEST_SIZE)}:
                self.replaced[result] = value
                continue
            text = f'"util.assume.int"({value}) {{assumptions = [{row}]}} : ({type}) -> {type}'
            self.replaced[result] = self._add(text)
            self.assumed_of[self.replaced[result]] = value

    def _unpacks_a_push_constant(self, name: str, operands: list[str]) -> bool:
        if name == "hal.interface.constant.load":
            return True
        variables = set(operands) - self.constants
        return name in _UNPACKING and bool(variables) and variables <= self.push_constants.keys()

    def _keep(self, operation: Operation) -> None:
        if not operation.results:  # it writes to memory
            raise CannotLift
        if operation.name == "arith.constant":
            self.constants.update(operation.results)
        self.statements.append(_Statement(operation.results, _without_configuration(operation.text)))

    def _add(self, text: str) -> str:
        """Add an operation with one result, and give the name of that."""
        result = f"%lifted{len(self.statements)}"
        self.statements.append(_Statement((result,), f"{result} = {text}"))
        return result

    def _resolved(self, value: str) -> str:
        while value in self.replaced:
            value = self.replaced[value]
        return value

    def _take_sizes_from_the_arguments(self) -> None:
        """Have each dynamic size come from the first argument that has it, and no longer from push constants."""
        sizes: list[_Statement] = []
        for binding in self.bindings:
            for axis, size in enumerate(binding.sizes):
                size = self.assumed_of.get(size, size)
                is_open = size.startswith("%") and size not in self.replaced and size not in self.constants
                if binding.is_read and is_open:
                    name = self.replaced[size] = f"%size{len(sizes)}"
                    dim = f"{name} = tensor.dim {binding.argument}, {name}_axis : {binding.type}"
                    sizes.append(_Statement((name,), f"{name}_axis = arith.constant {axis} : index\n{dim}"))
        self.statements[:0] = sizes

    def _plain_body(self, written: list[_Binding]) -> list[str]:
        results = [self._resolved(binding.contents) for binding in written]
        return [*self._needed_for(results), f"func.return {', '.join(results)} : {_types_of(written)}"]

    def _body_in_one_region(self, written: list[_Binding]) -> list[str]:
        """The same operations inside a `flow.dispatch.region`. The sizes of its results must be known before it."""
        results = [self._resolved(binding.contents) for binding in written]
        sizes = [[self._resolved(size) for size in binding.dynamic_sizes] for binding in written]
        tied = [binding.tied for binding in self.bindings if binding.is_read]
        before = self._needed_for([*tied, *chain.from_iterable(sizes)])
        hoisted = set(before)
        sized_types = ", ".join(
            f"{binding.type}{{{', '.join(dynamic)}}}" if dynamic else binding.type
            for binding, dynamic in zip(written, sizes, strict=True)
        )
        names = ", ".join(f"%result{number}" for number in range(len(written)))
        return [
            *before,
            f"{names} = flow.dispatch.region -> ({sized_types}) {{",
            *(text for text in self._needed_for(results) if text not in hoisted),
            f"flow.return {', '.join(results)} : {_types_of(written)}",
            "}",
            f"func.return {names} : {_types_of(written)}",
        ]

    def _needed_for(self, values: list[str]) -> list[str]:
        """The statements on which these values depend, in their order and with their operands replaced."""
        used, needed = set(values), []
        for statement in reversed(self.statements):
            if not used.isdisjoint(statement.results):
                results, equals, rest = statement.text.partition(" = ")
                rest = VALUE.sub(lambda value: self._resolved(value[0]), rest)
                used.update(VALUE.findall(rest))
                needed.append(results + equals + rest)
        return needed[::-1]


def _copies_a_buffer(operation: Operation) -> bool:
    """Whether it only copies one memref to another. A dispatch that does no more is put on buffers at once."""
    if operation.results or len(operation.operands) != 2 or operation.name not in ("linalg.copy", "linalg.generic"):
        return False
    has_one_map = len(set(operation.items("indexing_maps"))) <= 1
    return has_one_map and [inner.name for inner in operations(operation.body)] == ["linalg.yield"]


def _types_of(bindings: list[_Binding]) -> str:
    return ", ".join(binding.type for binding in bindings)


def _tensor_type(binding_type: str) -> str:
    """The tensor in a type such as `!flow.dispatch.tensor<readonly:tensor<4xf32>>`, or a memref's like."""
    if binding_type.startswith("memref<"):
        return f"tensor<{first_item(binding_type, len('memref<'))}>"
    bound = binding_type.partition(":")[2].removesuffix(">")
    if not bound.startswith("tensor<"):
        raise CannotLift
    return bound


def _without_configuration(text: str) -> str:
    """An operation without the attributes that say how code is to be generated for it."""
    kept, position = [], 0
    while found := _CONFIGURATION.search(text, position):
        before, end = text[position : found.start()], found.end() + len(first_item(text, found.end()))
        if text.startswith(", ", end):
            end += len(", ")
        else:
            before = before.removesuffix(", ")
        kept.append(before)
        position = end
    return "".join(kept) + text[position:]
