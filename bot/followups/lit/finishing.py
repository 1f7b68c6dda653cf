"""Makes a draft read as a person's test would. Each change is kept only if the builds do with it as they did before."""

from collections.abc import Iterator
from dataclasses import replace

from bot.compiler.files import File
from bot.compiler.flags import split_flag, value_of
from bot.compiler.run import Invocation
from bot.errors import TriageError
from bot.followups.findings import Result
from bot.followups.lit import names
from bot.followups.lit.boundary import Boundary
from bot.followups.lit.ir_text import without_comments, without_directives, without_locations
from bot.reduction import editing

_SPLIT = "--split-input-file"
_AS_IR = "--compile-to=vm"
_AS_TEXT = "--iree-vm-bytecode-module-output-format=flatbuffer-text"


def finished(draft: Invocation, name: str, boundary: Boundary) -> tuple[Invocation, str]:
    """The test's command with its input, and what FileCheck is to look for."""
    if draft.input.is_bytecode:
        raise TriageError("No test can be written: the input is bytecode, and fails in another way as text.")
    original, agreeing = boundary.original, boundary.agreeing(draft)

    def first_that_holds(*choices: Invocation) -> Invocation | None:
        failing = (choice for choice in choices if boundary.result(original.release, choice) is Result.FAILS)
        return next((choice for choice in failing if boundary.agreeing(choice) >= agreeing), None)

    def with_text(invocation: Invocation, text: str) -> Invocation:
        return replace(invocation, input=File(name, without_directives(text).encode()))

    text = without_comments(draft.input.content.decode(errors="replace"))
    plain = first_that_holds(with_text(draft, without_locations(text)), with_text(draft, text))
    if plain is None:
        raise TriageError("No test can be written: the failure is too unsteady, or needs the input's comments.")
    plain = first_that_holds(*(replace(plain, flags=flags) for flags in _commands(plain))) or plain
    run = boundary.run(original.release, plain)
    assert run and run.failure
    text, line = plain.input.content.decode(), run.failure.line if run.failure.file == name else 0
    readable = _with_named_values(text, boundary)
    renamed = names.with_symbol_renamed(readable, names.main_function(text, line), names.case_name(run.failure))
    test = first_that_holds(with_text(plain, renamed), with_text(plain, readable)) or plain
    return test, _label(test, line, boundary)


def _commands(invocation: Invocation) -> Iterator[tuple[str, ...]]:
    """FileCheck needs text, and cases can be appended only to input that is split."""
    flags = tuple(flag for flag in invocation.flags if split_flag(flag)[0] != split_flag(_SPLIT)[0])
    is_text = invocation.tool == "iree-opt" or value_of(flags, "compile-to") not in (None, "end")
    if not is_text:
        flags = tuple(flag for flag in flags if flag != "--compile-to=end")
    # The last phase that gives IR comes before the bytecode is written, which may be what fails.
    for output in [()] if is_text else [(_AS_IR,), (_AS_TEXT,), ()]:
        yield (_SPLIT, *flags, *output)
        yield (*flags, *output)


def _with_named_values(text: str, boundary: Boundary) -> str:
    """Names are changed in the text, so the IR is printed before and after to see that it is the same."""
    bindings, named = boundary.bench.compilers.with_bindings(boundary.original.release), names.with_named_values(text)
    both = File(editing.NAME, f"{text}// -----\n{named}".encode())
    printed = [chunk.input for chunk in editing.reprint(bindings, both, editing.CUSTOM, is_split=True).candidates]
    return named if len(printed) == 2 and printed[0] == printed[1] else text


def _label(test: Invocation, line: int, boundary: Boundary) -> str:
    """Passes turn a function into another kind of function, so only its name is looked for."""
    text = test.input.content.decode()
    function, outer = names.main_function(text, line), names.outer_symbol(text)
    is_ir = test.tool == "iree-opt" or value_of(test.flags, "compile-to") is not None
    is_serialized = test.tool == "iree-compile" and (value_of(test.flags, "compile-mode") or "").endswith("executable")
    if is_ir:
        labels = [f"@{function}("] * bool(function and not is_serialized) + [f"@{outer}"] * bool(outer) + ["module"]
    else:
        labels = [function or outer or "module"]
    if boundary.good not in boundary.agreeing(test) or boundary.good is None:
        return labels[0]
    with boundary.bench.compilers.get(boundary.good).execute(
        test.tool, test.argv[1:], [*test.extras, test.input]
    ) as done:
        output = b"".join(file.content for file in done.written(test.argv[-1]))
    return next((label for label in labels if label.encode() in output), labels[0])
