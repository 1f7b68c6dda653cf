"""Random programs in linalg that every release since 2024 reads, each with values to call it with."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

SCALAR = 2  # the value of every argument that is a float and no tensor

_ALL, _ROW, _COLUMN = "(i, j)", "(i)", "(j)"
_TWO_LOOPS = '["parallel", "parallel"]'


@dataclass(frozen=True)
class Value:
    name: str
    shape: tuple[str, ...]  # numbers, or "?" for the program's one dynamic size
    element: str = "f32"

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.element}>"


@dataclass
class Program:
    """A function that is being written. Each step takes a matrix and gives the next."""

    random: random.Random
    rows: int
    is_dynamic: bool
    arguments: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # as iree-run-module takes them
    lines: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    text: str = ""

    def argument(self, *shape: str, element: str = "f32", below: int = 0) -> Value:
        """A new argument. With `below`, it holds indices."""
        value = Value(f"%a{len(self.arguments)}", shape, element)
        sizes = [self.rows if size == "?" else int(size) for size in shape]
        count = sizes[0] * sizes[1] if len(sizes) == 2 else sizes[0]
        numbers = [self.random.randrange(below) if below else self.random.randint(-8, 8) / 8 for _ in range(count)]
        self.arguments.append(f"{value.name}: {value.type}")
        self.inputs.append(f"{'x'.join(map(str, sizes))}x{element}={' '.join(map(str, numbers))}")
        return value

    def add(self, operation: str, *shape: str, element: str = "f32") -> Value:
        """Add an operation. `TYPE` in it stands for its result's type."""
        value = Value(f"%v{len(self.lines)}", shape, element)
        self.lines.append(f"{value.name} = {operation.replace('TYPE', value.type)}")
        return value

    def empty(self, *shape: str, element: str = "f32") -> Value:
        return self.add(f"tensor.empty({'%rows' if '?' in shape else ''}) : TYPE", *shape, element=element)

    def zeros(self, *shape: str) -> Value:
        return self.add(f"linalg.fill ins(%zero : f32) outs({self.empty(*shape).name} : TYPE) -> TYPE", *shape)

    def generic(self, inputs: list[tuple[Value, str]], output: tuple[Value, str], body: str) -> Value:
        """A linalg.generic over `i` and `j`. Its body computes `%r` from `%x`, `%y` and `%out`."""
        out, out_indices = output
        maps = ", ".join(f"affine_map<(i, j) -> {indices}>" for _, indices in (*inputs, output))
        loops = _TWO_LOOPS if out_indices.count(",") else '["parallel", "reduction"]'
        names, types = (", ".join(getattr(value, part) for value, _ in inputs) for part in ("name", "type"))
        block = ", ".join(f"%{name}: {value.element}" for name, (value, _) in zip("xy", inputs, strict=False))
        operation = (
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {loops}}} "
            f"ins({names} : {types}) outs({out.name} : TYPE) {{\n"
            f"^bb0({block}, %out: {out.element}):\n{body}\nlinalg.yield %r : {out.element}\n}} -> TYPE"
        )
        return self.add(operation, *out.shape, element=out.element)

    def mapped(self, matrix: Value, body: str, *others: tuple[Value, str]) -> Value:
        return self.generic([(matrix, _ALL), *others], (self.empty(*matrix.shape), _ALL), body)

    def size(self) -> str:
        return str(self.random.choice([5, 8, 12, 16, 24, 32]))


def unary(program: Program, matrix: Value) -> Value:
    return program.mapped(matrix, f"%r = {program.random.choice(['math.tanh', 'math.absf', 'arith.negf'])} %x : f32")


def binary(program: Program, matrix: Value) -> Value:
    name = program.random.choice(["subf", "mulf", "addf"])
    return program.mapped(matrix, f"%r = arith.{name} %x, %y : f32", (program.argument(*matrix.shape), _ALL))


def bias(program: Program, matrix: Value) -> Value:
    return program.mapped(matrix, "%r = arith.addf %x, %y : f32", (program.argument(matrix.shape[1]), _COLUMN))


def scale(program: Program, matrix: Value) -> Value:
    name = f"%a{len(program.arguments)}"
    program.arguments.append(f"{name}: f32")
    program.inputs.append(f"{SCALAR}.0")
    return program.mapped(matrix, f"%r = arith.mulf %x, {name} : f32")


def matmul(program: Program, matrix: Value) -> Value:
    weights = program.argument(matrix.shape[1], program.size())
    start = program.zeros(matrix.shape[0], weights.shape[1])
    inputs = f"{matrix.name}, {weights.name} : {matrix.type}, {weights.type}"
    return program.add(f"linalg.matmul ins({inputs}) outs({start.name} : TYPE) -> TYPE", *start.shape)


def row_sums(program: Program, matrix: Value) -> Value:
    return program.generic([(matrix, _ALL)], (program.zeros(matrix.shape[0]), _ROW), "%r = arith.addf %x, %out : f32")


def center(program: Program, matrix: Value) -> Value:
    return program.mapped(matrix, "%r = arith.subf %x, %y : f32", (row_sums(program, matrix), _ROW))


def softmax(program: Program, matrix: Value) -> Value:
    operands = f"ins({matrix.name} : TYPE) outs({program.empty(*matrix.shape).name} : TYPE)"
    return program.add(f"linalg.softmax dimension(1) {operands} -> TYPE", *matrix.shape)


def _part(matrix: Value, offset: int, columns: int) -> str:
    return f"[0, {offset}] [{matrix.shape[0].replace('?', '%rows')}, {columns}] [1, 1]"


def cut(program: Program, matrix: Value) -> Value:
    columns = max(2, int(matrix.shape[1]) // 2)
    sliced = f"tensor.extract_slice {matrix.name}{_part(matrix, int(matrix.shape[1]) - columns, columns)}"
    return unary(program, program.add(f"{sliced} : {matrix.type} to TYPE", matrix.shape[0], str(columns)))


def pad(program: Program, matrix: Value) -> Value:
    rows, columns = matrix.shape
    wider = program.zeros(rows, str(int(columns) + 3))
    inserted = f"tensor.insert_slice {matrix.name} into {wider.name}{_part(matrix, 1, int(columns))}"
    return program.add(f"{inserted} : {matrix.type} into TYPE", *wider.shape)


def gather(program: Program, matrix: Value) -> Value:
    table = program.argument("7", matrix.shape[1])
    indices = program.argument(matrix.shape[0], element="i32", below=7)
    body = (
        "%row = arith.index_cast %y : i32 to index\n%column = linalg.index 1 : index\n"
        f"%found = tensor.extract {table.name}[%row, %column] : {table.type}\n%r = arith.addf %x, %found : f32"
    )
    return program.mapped(matrix, body, (indices, _ROW))


def transposed(program: Program, matrix: Value) -> Value:
    flipped = program.empty(*reversed(matrix.shape))
    return program.generic([(matrix, "(j, i)")], (flipped, _ALL), "%r = arith.addf %x, %x : f32")


def is_positive(program: Program, matrix: Value) -> Value:
    body = "%above = arith.cmpf ogt, %x, %zero : f32\n%r = arith.extui %above : i1 to i32"
    return program.generic([(matrix, _ALL)], (program.empty(*matrix.shape, element="i32"), _ALL), body)


Step = Callable[[Program, Value], Value]
STEPS: list[Step] = [unary, binary, bias, scale, matmul, matmul, center, softmax, cut, pad, gather]
FURTHER_RESULTS: list[Step] = [row_sums, transposed, is_positive]


def random_program(seed: str) -> Program:
    """One to four steps on a matrix. Half of the programs have a dynamic size, and half a second result."""
    chance = random.Random(seed)
    program = Program(chance, rows=chance.choice([3, 6, 10, 20]), is_dynamic=chance.random() < 0.5)
    first = matrix = program.argument("?" if program.is_dynamic else str(program.rows), program.size())
    for step in chance.choices(STEPS, k=chance.randint(1, 4)):
        matrix = step(program, matrix)
        program.steps.append(step.__name__)
    results = [matrix]
    if chance.random() < 0.5:
        step = chance.choice(FURTHER_RESULTS)
        results.append(step(program, matrix))
        program.steps.append(step.__name__)

    names, types = ", ".join(value.name for value in results), ", ".join(value.type for value in results)
    program.text = "\n".join(
        [
            f"func.func @main({', '.join(program.arguments)}) -> ({types}) {{",
            "%zero = arith.constant 0.0 : f32\n%first = arith.constant 0 : index",
            f"%rows = tensor.dim {first.name}, %first : {first.type}",
            *program.lines,
            f"return {names} : {types}\n}}\n",
        ]
    )
    return program
