"""From a failing compile to the IR just before the failing pass, and the iree-opt command that runs it."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.builds.flags import screen
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Kind
from bot.diagnosis.sameness import has_the_same_fingerprint
from bot.flag import Flag, Flags
from bot.mlir.lexer import STRING, without_locations
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation, Run
from bot.settings import MB
from bot.triage.workbench import Workbench

FLAG = "pass-pipeline"

_RESOURCE = re.compile(rf'mlir_reproducer: *\{{(?:{STRING}|[^"{{}}\\])*+\}}')
_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')
# What is left of a file's trailer once the reproducer is taken out of it.
_EMPTIED = (re.compile(r"(?:,\s*+)?\bexternal_resources: *\{\s*+\}"), re.compile(r"\{-#\s*+#-\}\n?"))
_ONE_PASS = re.compile(
    r"""
    (?P<nest> (?:[\w.]++\()++ )  # builtin.module(func.func(
    (?P<name> [\w-]++ )
    (?: \{ (?P<options>.*) \} )?
    (?P<closing> \)++ )
    """,
    re.VERBOSE,
)
_OPTION = re.compile(
    r"""
    (?<![\w-]) [\w-]++ =
    (?: \{[^{}]*+\} | "[^"]*+" | [^ {}"]*+ )
    (?=[ ]|$)
    """,
    re.VERBOSE,
)

NAME = "before.mlir"
MAX_PRINTED = 64 * MB

_ONE_THREAD = "--mlir-disable-threading"
_WRITE_A_REPRODUCER = ("--mlir-pass-pipeline-local-reproducer", f"--mlir-pass-pipeline-crash-reproducer=r.{NAME}")
_DUMP = "// -----// IR Dump Before "
_DUMP_HEADING = re.compile(
    r"""
    (?> \S+:[ ][\w-]+ (?P<options>\{.*\})? [ ] )?  # newer releases give the pass as a pipeline has it
    .*? \( '(?P<operation>[\w.]++)' [ ]operation (?: :[ ] (?P<symbol>@[\w$.-]++) )? \)
    """,
    re.VERBOSE,
)
_PASS_IN_HEADING = re.compile(r"\S{1,200}(?:: | \()([\w-]+)")
_ERROR = re.compile(r"^(?:\S{1,300}: )?error: ", re.MULTILINE)
_NOT_FOR_ONE_PASS = ("pass-pipeline", "run-reproducer", "split-input-file", "verify-diagnostics", "o")


def split_reproducer(text: str) -> tuple[str, str]:
    """A crash reproducer's IR, with any resources of its own, and its pipeline. That is empty if there is none."""
    start = text.rfind("{-#")
    found = _RESOURCE.search(text, start) if start >= 0 else None
    if not (found and (pipeline := _PIPELINE.search(found[0]))):
        return text, ""
    trailer = text[start : found.start()] + text[found.end() :]
    for emptied in _EMPTIED:
        trailer = emptied.sub("", trailer)
    return (text[:start] + trailer).rstrip() + "\n", pipeline[1].replace("\\22", '"').replace('\\"', '"')


def as_reproducer(text: str, pipeline: str) -> str:
    """The IR as a crash reproducer, which carries its pipeline in a trailer."""
    resource = 'mlir_reproducer: {{ pipeline: "{}" }}'.format(pipeline.replace('"', "\\22"))
    return f"{text}\n{{-#\n  external_resources: {{\n    {resource}\n  }}\n#-}}\n"


def pipeline_in(flags: tuple[str, ...]) -> str:
    return Flags(flags).value(FLAG) or ""


def as_flag(pipeline: str) -> str:
    return Flag.of(FLAG, pipeline)


def only_pass(pipeline: str) -> str:
    """The name of the pipeline's pass, if it has just one."""
    found = _ONE_PASS.fullmatch(pipeline)
    if not found:
        return ""
    has_a_second_pass = "}," in (found["options"] or "").replace("} ,", "},")
    return "" if has_a_second_pass else found["name"]


def without_options(pipeline: str, printed: str | None = None) -> str:
    """A pipeline of one pass without the options that also stand in `printed`, or without any."""
    found = _ONE_PASS.fullmatch(pipeline)
    if not found:
        return pipeline
    written = found["options"] or ""
    options = _OPTION.findall(written)
    if " ".join(options) != written.strip():
        return pipeline  # some are not understood
    defaults = options if printed is None else _OPTION.findall(printed.partition("{")[2].rpartition("}")[0])
    kept = " ".join(option for option in options if option not in defaults)
    braced = f"{{{kept}}}" if kept else ""
    return found["nest"] + found["name"] + braced + found["closing"]


@dataclass(frozen=True)
class Isolator:
    """Finds the one pass that fails in a compile, and the IR that it fails on."""

    original: Attempt
    bench: Workbench
    deadline: float

    @property
    def compiler(self) -> Compiler:
        return self.bench.compilers.get(self.original.build)

    def one_pass(self) -> Attempt | None:
        """An iree-opt run of one pass that was seen to give the original's fingerprint, if one is found."""
        if not self.compiler.has_tool("iree-opt"):
            return None
        for text, pipeline in self._inputs_of_passes():
            flags = (as_flag(self._without_defaults(pipeline)),)
            # The pipeline may be the reporter's, from a crash reproducer, and so has not been screened.
            if pipeline and screen(flags).flags == flags:
                for form in dict.fromkeys((without_locations(text), text)):
                    alone = Invocation("iree-opt", flags, File(NAME, form.encode()), self.original.invocation.extras)
                    if found := self._if_alike(alone) or self._with_settings(alone):
                        return found
        return None

    def _inputs_of_passes(self) -> Iterator[tuple[str, str]]:
        """Guesses at the IR before the failing pass, each with that pass's pipeline.

        A hang writes no reproducer, and writing one can crash by itself. Then the IR is printed instead.
        """
        invocation, failure = self.original.invocation, self.original.run.failure
        arguments, files = [*invocation.argv[1:], _ONE_THREAD], [*invocation.extras, invocation.input]

        def dumps(flag: str) -> str:
            printing = [*arguments, flag, "--mlir-print-ir-module-scope"]
            with self.compiler.execute(invocation.tool, printing, files, self._seconds_left) as done:
                return done.printed(MAX_PRINTED).decode(errors="replace")

        if not self.original.run.timed_out:
            with self.compiler.execute(
                invocation.tool, [*arguments, *_WRITE_A_REPRODUCER], files, self._seconds_left
            ) as done:
                written = done.written(f"r.{NAME}")
            yield from (split_reproducer(file.content.decode(errors="replace")) for file in written)
        if failure and failure.passes and (name := argument_of(failure.passes[0])):
            yield last_dump(dumps(f"--mlir-print-ir-before={name}"), name)
        if failure and failure.kind is Kind.ERROR:
            # A pass may report the error and go on, so that the one which fails is a later one.
            yield dump_before_error(dumps("--mlir-print-ir-before-all"))

    @property
    def _seconds_left(self) -> float:
        settings = self.bench.settings
        limit = settings.triage_hang_seconds if self.original.run.timed_out else settings.triage_compile_seconds
        return max(1.0, min(limit, self.deadline - time.monotonic()))

    def _without_defaults(self, pipeline: str) -> str:
        """The pipeline without the options that are at their defaults, which other builds may not know."""
        bare = without_options(pipeline)
        if bare == pipeline:
            return pipeline
        empty = File(NAME, b"")
        with self.compiler.execute("iree-opt", [NAME, as_flag(bare), "--dump-pass-pipeline"], [empty]) as done:
            printed = done.printed(MB).decode(errors="replace")
        line = next((line for line in printed.splitlines() if f"{only_pass(bare)}{{" in line), "")
        return without_options(pipeline, line)

    def _with_settings(self, alone: Invocation) -> Attempt | None:
        """The pass with as few of the original's flags as make it fail.

        Some passes read flags besides their options.
        """
        offered, given = self.compiler.flags("iree-opt"), self.original.invocation.flags
        settings = [flag for flag in given if (name := Flag(flag).name) in offered and name not in _NOT_FOR_ONE_PASS]
        found = self._if_alike(replace(alone, flags=(*settings, *alone.flags))) if settings else None
        for setting in settings:
            if found:
                rest = tuple(flag for flag in found.invocation.flags if flag != setting)
                found = self._if_alike(replace(alone, flags=rest)) or found
        return found

    def _if_alike(self, invocation: Invocation) -> Attempt | None:
        if time.monotonic() > self.deadline:
            return None
        run = self.bench.run(self.compiler, invocation, for_hang=self.original.for_hang)
        return self.original.with_compile(invocation, run) if is_same(self.original.run, run) else None


def is_same(original: Run, run: Run) -> bool:
    """Whether a test's run fails as the original compile does. It may run other passes, so those are not compared."""
    if not (original.failure and run.failure) or run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    return has_the_same_fingerprint(original.failure, run.failure)


def last_dump(printed: str, name: str) -> tuple[str, str]:
    """The IR before the last run of a pass, and the pipeline that nests the pass as it was nested then."""
    heading, _, dump = printed.rpartition(_DUMP)[2].partition("\n")
    found, end = _DUMP_HEADING.match(heading[:4000]), re.search(r"^\}.*\n", dump, re.MULTILINE)
    if _DUMP not in printed or not (found and end):
        return "", ""
    text = dump[: end.end()]
    nest = _nest(text, found["operation"], found["symbol"] or "")
    opening = "".join(f"{operation}(" for operation in nest)
    return text, opening + name + (found["options"] or "") + ")" * len(nest)


def dump_before_error(printed: str) -> tuple[str, str]:
    """As `last_dump`, for the pass that was running when the first error was printed."""
    before = printed[: error.start()] if (error := _ERROR.search(printed)) else ""
    named = _PASS_IN_HEADING.match(before.rpartition(_DUMP)[2])
    return last_dump(before, named[1]) if named else ("", "")


def _nest(text: str, operation: str, symbol: str) -> list[str]:
    """The operations around the innermost one of this kind and name, by the indentation that MLIR prints."""
    enclosing: list[str] = []
    nests = [["builtin.module"]]
    for line in text.splitlines():
        words = re.split(r"[ (]", line.lstrip()[:1000])
        if not words[0].startswith(("}", "^", "#", "!")):
            name = "builtin.module" if words[0] == "module" else words[0]
            enclosing[(len(line) - len(line.lstrip())) // 2 :] = [name]
            if name == operation and (not symbol or symbol in words):
                nests.append(list(enclosing))
    return max(nests, key=len)
