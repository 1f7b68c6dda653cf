"""Reading takes time linear in the text: 1 MB against 10 MB, for text of many shapes.

python -m benchmarks.reading [SHAPE...]
"""

import sys
import time

from bot.report.issue import Issue
from bot.report.report import read_report

MB = 1_000_000
OPERATION = "  %0 = arith.addf %x, %x : tensor<4xf32>\n"


def repeated(piece, before="", after=""):
    return lambda size: before + piece * (size // len(piece)) + after


SHAPES = {
    "IR in a fence": repeated(OPERATION, "```\nfunc.func @f() {\n", "}\n```"),
    "a log of errors": repeated("m.mlir:1:2: error: 'a.b' op is wrong\n" + OPERATION + "  ^\n", "```\n"),
    "a stack of frames": repeated(" #1 0x00007f00 llvm::detail::call<a<b>>(int) X.cpp:0:0\n", "Stack dump:\n"),
    "prose": repeated("It fails with version 3.1.0, but `this` works and compiles fine. \n\n"),
    "one line of words": repeated("compile error iree 3.1 "),
    "one line of one word": repeated("a"),
    "one line of a constant": repeated("0A", 'func.func @f() {\n  %0 = arith.constant dense<"0x', '"> : i8\n}'),
    "one line of a command": repeated("--iree-a=b(c) ", "iree-compile m.mlir "),
    "one line of links": repeated("[a](https://example.org/a) "),
    "nested regions": lambda size: "module {\n" * (size // 11) + "}\n" * (size // 11),
    "nested brackets": lambda size: "m.mlir:1:1: error: " + "a<(" * (size // 5) + ")>" * (size // 5),
    "nested quotes": repeated("> " * 500 + "```\n"),
    "nested details": repeated("<details><summary><!--\n"),
    "backticks": repeated("` `` ``` "),
    "many fences": repeated("```\nx\n```\ntext\n"),
    "continued lines": repeated("iree-compile $A \\\n"),
    "assignments": repeated('A="$A $A"\n'),
}


def seconds_to_read(text):
    start = time.process_time()
    report = read_report(Issue("A title", text))
    for part in ("snippets", "commands", "loose_flags", "links", "failures", "topic", "versions", "host"):
        getattr(report, part)
    return time.process_time() - start


def main():
    seconds_to_read(SHAPES["prose"](1000))  # so that compiling the patterns is not counted
    print("| Text | 1 MB | 10 MB | Ratio |\n|---|---|---|---|")
    for name in sys.argv[1:] or SHAPES:
        small, large = (seconds_to_read(SHAPES[name](size)) for size in (MB, 10 * MB))
        print(f"| {name} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
