"""Processor time to read an issue of 1 MB and one of 10 MB, for text of many shapes."""

import time

from benchmarks.speed.measuring import heading, row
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
    "loops": repeated("for a in b c; do iree-compile $a; done\n", "```\n"),
    "substitutions": repeated("iree-compile $(cat a) ${A:-b} {a,b}.mlir\n", "```\n"),
    "headings": repeated("# a\n"),
    "Python blocks": repeated("```python\nimport torch\nx = f(1)\n```\n"),
    "one Python script": repeated("x = f(a[1], b='c')\n", "```python\nimport iree.turbine.aot as aot\n", "```"),
    "GPUs and devices": repeated("on an A100 with --device=cuda gfx942\n"),
}


def seconds_to_read(text):
    start = time.process_time()
    report = read_report(Issue("A title", text))
    for part in ("snippets", "commands", "loose_flags", "links", "failures", "topic", "versions", "host", "scripts"):
        getattr(report, part)
    return time.process_time() - start


def measure(_folder, _options):
    seconds_to_read(SHAPES["prose"](1000))  # so that compiling the patterns is not counted
    heading("Text", "1 MB", "Beside IR", "Growth to 10 MB")
    seconds = {name: min(seconds_to_read(shape(MB)) for _ in range(2)) for name, shape in SHAPES.items()}
    for name, small in seconds.items():
        large = seconds_to_read(SHAPES[name](10 * MB))
        row(name, f"{small:.2f} s", f"{small / seconds['IR in a fence']:.1f}", f"{large / small:.1f}")
