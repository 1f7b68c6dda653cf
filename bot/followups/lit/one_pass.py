"""From a failing compile to the IR just before the failing pass, and the iree-opt command that runs it."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.builds.flags import join_flag, screen, split_flag, value_of
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Kind
from bot.diagnosis.fingerprint import fingerprint
from bot.mlir.lexer import without_locations
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation, Run
from bot.settings import MB
from bot.triage.workbench import Workbench

FLAG = "pass-pipeline"

_RESOURCE = re.compile(r'mlir_reproducer: *\{(?:"(?:[^"\\]|\\.)*+"|[^"{}\\])*+\}')
_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')
_EMPTIED = (re.compile(r"(?:,\s*+)?\bexternal_resources: *\{\s*+\}"), re.compile(r"\{-#\s*+#-\}\n?"))
_ONE_PASS = re.compile(r"((?:[\w.]++\()++)([\w-]++)(?:\{(.*)\})?(\)++)")
_OPTION = re.compile(r'(?<![\w-])[\w-]++=(?:\{[^{}]*+\}|"[^"]*+"|[^ {}"]*+)(?= |$)')

NAME = "before.mlir"
MAX_PRINTED = 64 * MB

_ONE_THREAD = "--mlir-disable-threading"
_WRITE_A_REPRODUCER = ("--mlir-pass-pipeline-local-reproducer", f"--mlir-pass-pipeline-crash-reproducer=r.{NAME}")
_DUMP = "// -----// IR Dump Before "
_DUMP_HEADING = re.compile(r"(?>\S+: [\w-]+(\{.*\})? )?.*?\('([\w.]++)' operation(?:: (@[\w$.-]++))?\)")
_PASS_IN_HEADING = re.compile(r"\S{1,200}(?:: | \()([\w-]+)")
_ERROR = re.compile(r"^(?:\S{1,300}: )?error: ", re.MULTILINE)
_NOT_FOR_ONE_PASS = ("pass-pipeline", "run-reproducer", "split-input-file", "verify-diagnostics", "o")


def split_reproducer(text: str) -> tuple[str, str]:
    """The IR, with any resources of its own, and the pipeline; that is empty if there is none."""
    start = text.rfind("{-#")
    found = _RESOURCE.search(text, start) if start >= 0 else None
    if not (found and (pipeline := _PIPELINE.search(found[0]))):
        return text, ""
    trailer = text[start : found.start()] + text[found.end() :]
    for emptied in _EMPTIED:
        trailer = emptied.sub("", trailer)
    return (text[:start] + trailer).rstrip() + "\n", pipeline[1].replace("\\22", '"').replace('\\"', '"')


def as_reproducer(text: str, pipeline: str) -> str:
    resource = 'mlir_reproducer: {{ pipeline: "{}" }}'.format(pipeline.replace('"', "\\22"))
    return f"{text}\n{{-#\n  external_resources: {{\n    {resource}\n  }}\n#-}}\n"


def pipeline_in(flags: tuple[str, ...]) -> str:
    return value_of(flags, FLAG) or ""


def as_flag(pipeline: str) -> str:
    return join_flag(FLAG, pipeline)


def only_pass(pipeline: str) -> str:
    """Its name, if the pipeline has just one."""
    found = _ONE_PASS.fullmatch(pipeline)
    return found[2] if found and "}," not in (found[3] or "").replace("} ,", "},") else ""


def without_options(pipeline: str, printed: str | None = None) -> str:
    """Without those of its one pass's options that also stand in `printed`, or without any."""
    found = _ONE_PASS.fullmatch(pipeline)
    options = _OPTION.findall(found[3] or "") if found else []
    if not found or " ".join(options) != (found[3] or "").strip():
        return pipeline
    defaults = options if printed is None else _OPTION.findall(printed.partition("{")[2].rpartition("}")[0])
    kept = " ".join(option for option in options if option not in defaults)
    return f"{found[1]}{found[2]}{f'{{{kept}}}' * bool(kept)}{found[4]}"


@dataclass(frozen=True)
class Isolator:
    original: Attempt
    bench: Workbench
    deadline: float

    @property
    def compiler(self) -> Compiler:
        return self.bench.compilers.get(self.original.build)

    def one_pass(self) -> Attempt | None:
        """Seen to give the original's fingerprint. The runs that write the IR are never asked how they ended."""
        if not self.compiler.has_tool("iree-opt"):
            return None
        for text, pipeline in self._cuts():
            flags = (as_flag(self._without_defaults(pipeline)),)
            # The pipeline may be the reporter's, from a crash reproducer, and so has not been screened.
            if pipeline and screen(flags).flags == flags:
                for form in dict.fromkeys((without_locations(text), text)):
                    alone = Invocation("iree-opt", flags, File(NAME, form.encode()), self.original.invocation.extras)
                    if found := self._if_alike(alone) or self._with_settings(alone):
                        return found
        return None

    def _cuts(self) -> Iterator[tuple[str, str]]:
        """A hang writes no reproducer, and writing one can crash by itself. Then the IR is printed instead."""
        invocation, failure = self.original.invocation, self.original.run.failure
        arguments, files = [*invocation.argv[1:], _ONE_THREAD], [*invocation.extras, invocation.input]

        def dumps(flag: str) -> str:
            printing = [*arguments, flag, "--mlir-print-ir-module-scope"]
            with self.compiler.execute(invocation.tool, printing, files, self._left) as done:
                return done.printed(MAX_PRINTED).decode(errors="replace")

        if not self.original.run.timed_out:
            with self.compiler.execute(invocation.tool, [*arguments, *_WRITE_A_REPRODUCER], files, self._left) as done:
                written = done.written(f"r.{NAME}")
            yield from (split_reproducer(file.content.decode(errors="replace")) for file in written)
        if failure and failure.passes and (name := argument_of(failure.passes[0])):
            yield last_dump(dumps(f"--mlir-print-ir-before={name}"), name)
        if failure and failure.kind is Kind.ERROR:
            # A pass may report the error and go on, so that the one which fails is a later one.
            yield dump_before_error(dumps("--mlir-print-ir-before-all"))

    @property
    def _left(self) -> float:
        settings = self.bench.settings
        limit = settings.triage_hang_seconds if self.original.run.timed_out else settings.triage_compile_seconds
        return max(1.0, min(limit, self.deadline - time.monotonic()))

    def _without_defaults(self, pipeline: str) -> str:
        """Options at their defaults say nothing, and other builds may not know them. The rest may decide the result."""
        bare = without_options(pipeline)
        if bare == pipeline:
            return pipeline
        empty = File(NAME, b"")
        with self.compiler.execute("iree-opt", [NAME, as_flag(bare), "--dump-pass-pipeline"], [empty]) as done:
            printed = done.printed(MB).decode(errors="replace")
        line = next((line for line in printed.splitlines() if f"{only_pass(bare)}{{" in line), "")
        return without_options(pipeline, line)

    def _with_settings(self, alone: Invocation) -> Attempt | None:
        """Some passes read flags of the whole program's, and not only their own options."""
        offered, given = self.compiler.flags("iree-opt"), self.original.invocation.flags
        settings = [
            flag for flag in given if (name := split_flag(flag)[0]) in offered and name not in _NOT_FOR_ONE_PASS
        ]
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
    if not (original.failure and run.failure) or run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    return fingerprint(original.failure) == fingerprint(run.failure)


def last_dump(printed: str, name: str) -> tuple[str, str]:
    """The IR before the last run of a pass, and the pipeline that nests the pass as it was nested then."""
    heading, _, dump = printed.rpartition(_DUMP)[2].partition("\n")
    found, end = _DUMP_HEADING.match(heading[:4000]), re.search(r"^\}.*\n", dump, re.MULTILINE)
    if _DUMP not in printed or not (found and end):
        return "", ""
    text = dump[: end.end()]
    nest = _nest(text, found[2], found[3] or "")
    return text, "".join(f"{operation}(" for operation in nest) + name + (found[1] or "") + ")" * len(nest)


def dump_before_error(printed: str) -> tuple[str, str]:
    """As `last_dump`, for the pass that was running when the first error was printed."""
    before = printed[: error.start()] if (error := _ERROR.search(printed)) else ""
    named = _PASS_IN_HEADING.match(before.rpartition(_DUMP)[2])
    return last_dump(before, named[1]) if named else ("", "")


def _nest(text: str, operation: str, symbol: str) -> list[str]:
    """The operations around the innermost one of this kind and name, by the indentation that MLIR prints."""
    open_ones: list[str] = []
    nests = [["builtin.module"]]
    for line in text.splitlines():
        words = re.split(r"[ (]", line.lstrip()[:1000])
        if not words[0].startswith(("}", "^", "#", "!")):
            name = "builtin.module" if words[0] == "module" else words[0]
            open_ones[(len(line) - len(line.lstrip())) // 2 :] = [name]
            if name == operation and (not symbol or symbol in words):
                nests.append(list(open_ones))
    return max(nests, key=len)
