"""Plants private names, paths and constants in a failing input, to see whether any reaches a report."""

import re

from bot.mlir.lexer import function_headers

FOLDER = "home/jdoe/zebrafish"
FILE = "quokka_model.mlir"
PLANTED = ("jdoe", "zebrafish", "quokka", "narwhal", "okapi", "pangolin", "7.31415", "731415", "8675309", "DEADBEEF")

_WEIGHTS = ", ".join(f"7.31415{digit % 10}" for digit in range(20))
_LAYER = f"""\
func.func @narwhal_layer(%narwhal_input: tensor<20xf32> {{okapi.role = "pangolin"}}) -> (tensor<20xf32>, i32) {{
  %narwhal_weights = arith.constant dense<[{_WEIGHTS}]> : tensor<20xf32> loc("/{FOLDER}/narwhal.py":7:1)
  %sum = arith.addf %narwhal_input, %narwhal_weights : tensor<20xf32>
  %seed = arith.constant 8675309 : i32
  return %sum, %seed : tensor<20xf32>, i32
}}
"""


def with_secrets(ir):
    """The IR with private names for its functions and values, comments, locations, and a layer with weights."""
    for name in {header.name for header in function_headers(ir)}:
        ir = re.sub(rf"@{re.escape(name)}(?![\w$.])", f"@narwhal_{name}", ir)
    ir = re.sub(r"%(?=[A-Za-z])", "%okapi_", ir)
    ir = re.sub(r"(?m)^(\s*(?:func\.|util\.)?return\b.*[\w>]) *$", rf'\1 loc("/{FOLDER}/pangolin.py":3:5)', ir)
    header = f"// Exported by jdoe from /{FOLDER}/narwhal.ckpt\n"
    # Only the input of a whole compile can take another function.
    is_a_plain_list = re.match(r"\s*(?:(?://|#).*\n|\n)*func\.func", ir) and "// -----" not in ir and "{-#" not in ir
    return header + ir + (f"\n{_LAYER}" if is_a_plain_list else "")


def leaked_in(text):
    return [secret for secret in PLANTED if secret.lower() in text.lower()]
