"""Small reports whose verdicts are known, as (title, body)."""

# Fails on every release from 3.0.0 to 3.14.0.
SOLVE_IR = """\
func.func @solve(%a: tensor<4x4xf32>, %b: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %twice = stablehlo.add %b, %b : tensor<4x2xf32>
  %0 = "stablehlo.triangular_solve"(%a, %twice) {left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  %1 = stablehlo.negate %0 : tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}
"""
SOLVE_ERROR = "failed to legalize operation 'stablehlo.triangular_solve' that was explicitly marked illegal"

# Fails on 3.0.0, and compiles from 3.1.0 on.
PADDING_IR = """\
func.func @padding(%tokens: tensor<?xf32>, %ratio: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %dim = tensor.dim %tokens, %c0 : tensor<?xf32>
  %count = arith.index_cast %dim : index to i64
  %real = arith.sitofp %count : i64 to f32
  %scaled = arith.mulf %real, %ratio : f32
  %rounded = arith.fptosi %scaled : f32 to i32
  %size = arith.index_cast %rounded : i32 to index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %0 = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
"""
PADDING_ERROR = "failed to legalize operation 'arith.sitofp' that was explicitly marked illegal"


def fenced(ir):
    return f"```mlir\n{ir}```"


def body(source, error, version):
    return (
        f"{source}\n\nWith IREE {version}:\n\n"
        "```console\n$ iree-compile model.mlir --iree-hal-target-backends=llvm-cpu -o model.vmfb\n"
        f"model.mlir:3:8: error: {error}\n```\n"
    )


def solve(version="3.14.0", name="solve"):
    """Another `name` makes another input, which no cached result answers."""
    return "A triangular solve does not compile", body(
        fenced(SOLVE_IR.replace("@solve", f"@{name}")), SOLVE_ERROR, version
    )


FAILING = solve()
FIXED = "A computed size does not compile", body(fenced(PADDING_IR), PADDING_ERROR, "3.0.0")
NO_INPUT = FAILING[0], body("My model fails to compile.", SOLVE_ERROR, "3.14.0")
FEATURE = "Feature request: a dark theme for the website", "It would be nice to have one."

# Fails in a dispatch.
_SORT_IR = """\
func.func @argsort(%keys: tensor<2x20000xf32>, %order: tensor<2x20000xi32>) -> tensor<2x20000xi32> {
  %0:2 = "stablehlo.sort"(%keys, %order) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %c = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }) {dimension = 1 : i64} : (tensor<2x20000xf32>, tensor<2x20000xi32>) -> (tensor<2x20000xf32>, tensor<2x20000xi32>)
  return %0#1 : tensor<2x20000xi32>
}
"""
_SORT_ERROR = "'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 80000 bytes"
CODEGEN = "A long sort does not compile", body(fenced(_SORT_IR), _SORT_ERROR, "3.14.0")

# Keeps the compiler busy for long, as each of its operations has a shape, and so a dispatch, of its own.
_MANY_IR = "".join(
    f"func.func @f{size}(%x: tensor<{size}xf32>) -> tensor<{size}xf32> {{\n"
    f"  %0 = math.tanh %x : tensor<{size}xf32>\n  return %0 : tensor<{size}xf32>\n}}\n"
    for size in range(1, 5000)
)
ENDLESS = "A large model does not compile", body(fenced(_MANY_IR), SOLVE_ERROR, "3.14.0")

# The error is that of VMVX, but the command picks a back end that compiles it.
_HALF_IR = """\
func.func @to_half(%x: tensor<8xi32>) -> tensor<8xf16> {
  %0 = arith.sitofp %x : tensor<8xi32> to tensor<8xf16>
  return %0 : tensor<8xf16>
}
"""
WRONG_COMMAND = "A conversion does not compile", body(fenced(_HALF_IR), PADDING_ERROR, "3.14.0")
RIGHT_COMMAND = "iree-compile model.mlir --iree-hal-target-backends=vmvx -o model.vmfb"
