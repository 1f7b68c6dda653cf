"""Chooses a test's FileCheck lines, so that it fails for the bug alone and passes once that is fixed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.diagnosis.failure import Failure
from bot.flag import Flags
from bot.followups.lit.boundary import Boundary
from bot.followups.lit.naming import main_function, outer_symbol
from bot.followups.reduction.variants import CUSTOM, START, Variant, propose
from bot.model.build import Build
from bot.model.files import File
from bot.model.run import Invocation

MAX_OPERATIONS = 3  # that are checked for
MAX_NEIGHBOURS = 6  # smaller inputs that are tried, to find one that passes

_OPERATION = re.compile(
    r"""
    ^[ ]*+ (?: %[\w$.:, %-]++ =[ ] )?  # its results
    "? (?P<name> [a-z_][a-z0-9_]*+ (?:\.\w++)++ )
    """,
    re.MULTILINE | re.VERBOSE,
)
# Nearly any output has these, so they say nothing of the fix.
_PLUMBING = re.compile(r"\.(?:const|(?:empty|func|module|return|yield|export|import|variant|executable|dim|cast)$)")


def checks_for(test: Invocation, line: int, failure: Failure, boundary: Boundary) -> list[str]:
    """The directives for a test, such as "CHECK-LABEL: @name". `line` is the one that its error points at."""
    labels = _possible_labels(test, line)
    passing = [build for build in boundary.good_builds if build in boundary.agreeing(test)]
    outputs = [output for build in passing if (output := _output(test, build, boundary)) is not None]
    if not outputs:
        return [_label_that_is_kept(labels, test, boundary)]

    label = next((label for label in labels if all(label in output for output in outputs)), None)
    if label is None:
        return [_least_check(test)]
    checks = [f"CHECK-LABEL: {label}"]
    if test.tool != "iree-opt":
        return checks
    text, after_label = test.input.content.decode(), [output.partition(label)[2] for output in outputs]
    # What an older build made of it is no guide to what the fix will make.
    if min(passing) > boundary.original.build and (added := _added_operations(text, after_label)):
        return [*checks, *(f"CHECK: {operation}" for operation in added)]
    refused = failure.operation
    if "legalize" in failure.error and refused in _operations_in(text) and not any(refused in rest for rest in outputs):
        return [*checks, f"CHECK-NOT: {refused}"]
    return checks


def _label_that_is_kept(labels: Sequence[str], test: Invocation, boundary: Boundary) -> str:
    """With no build that passes the test: the first label that the failing build keeps for a like input."""
    for neighbour in _neighbours(test, boundary):
        asked = [label for label in labels if label.lstrip("@").encode() in neighbour.content]
        output = _output(replace(test, input=neighbour), boundary.original.build, boundary) if asked else None
        if output is not None:
            kept = next((label for label in asked if label in output), None)
            return f"CHECK-LABEL: {kept}" if kept else _least_check(test)
    # Nothing could be measured. A pass keeps the names at the top of a module, which others call.
    outer = outer_symbol(test.input.content.decode())
    label = next((label for label in labels if label.lstrip("@") == outer), None)
    return f"CHECK-LABEL: {label}" if label and _is_public(outer, test) else _least_check(test)


def _neighbours(test: Invocation, boundary: Boundary) -> Iterator[File]:
    """The test's input, each time with one part taken out. It is as small as it can be, so most of these pass."""
    if boundary.original.run.timed_out:
        return
    bindings = boundary.bench.compilers.with_bindings(boundary.original.build)
    batch = propose(bindings, Variant(test.input, 0, CUSTOM), START, line=0, seen=(), seconds=60)
    yield from (variant.input for variant in batch.variants[:MAX_NEIGHBOURS])


def _output(test: Invocation, build: Build, boundary: Boundary) -> str | None:
    """What FileCheck would be given on this build. None if the command fails there."""
    run = boundary.run(build, test)
    if not (run and run.is_ok):
        return None
    compiler = boundary.bench.compilers.get(build)
    with compiler.execute(test.tool, test.argv[1:], [*test.extras, test.input]) as done:
        return b"".join(file.content for file in done.written(test.argv[-1])).decode(errors="replace")


def _possible_labels(test: Invocation, line: int) -> list[str]:
    """The likeliest first.

    Passes change a function's kind and add to the end of its name, so only the start of the name is looked for.
    """
    text = test.input.content.decode()
    names = [name for name in dict.fromkeys((main_function(text, line), outer_symbol(text))) if name]
    return [f"@{name}" for name in names] if _prints_ir(test) else names


def _least_check(test: Invocation) -> str:
    """A check that any output passes, for a test that can only ask that the command succeeds."""
    return "CHECK: {{.}}" if test.tool == "iree-compile" else "CHECK: module"


def _prints_ir(test: Invocation) -> bool:
    return test.tool == "iree-opt" or Flags(test.flags).value("compile-to") is not None


def _is_public(symbol: str, test: Invocation) -> bool:
    return f"private @{symbol}".encode() not in test.input.content


def _added_operations(text: str, outputs: Sequence[str]) -> list[str]:
    """The first few operations that the pass adds, of those that every output has in this order."""
    given, added, rests = set(_operations_in(text)), [], list(outputs)
    for name in dict.fromkeys(_operations_in(outputs[0])):
        if name not in given and not _PLUMBING.search(name) and all(name in rest for rest in rests):
            added.append(name)
            rests = [rest.partition(name)[2] for rest in rests]
    return added[:MAX_OPERATIONS]


def _operations_in(text: str) -> list[str]:
    return _OPERATION.findall(text)
