"""Finds the command and the input of a test: the failing pass alone if that will do, or else the whole compile."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.builds.flags import screen
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Kind
from bot.diagnosis.sameness import has_the_same_fingerprint
from bot.errors import TriageError
from bot.flag import Flag, Flags
from bot.followups.deadline import Deadline
from bot.followups.findings import Bisection
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.reducer import shrink
from bot.followups.release_search import ends_of
from bot.mlir.lexer import REPRODUCER, REPRODUCER_PIPELINE, without_locations
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build
from bot.model.case import Case
from bot.model.files import File
from bot.model.run import Invocation, Run
from bot.settings import MB
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

_PIPELINE_FLAG = "pass-pipeline"
_REPRODUCING = "--run-reproducer"
_ONE_THREAD = "--mlir-disable-threading"
_BEFORE_THE_PASS = "before.mlir"
_WRITE_A_REPRODUCER = (
    "--mlir-pass-pipeline-local-reproducer",
    f"--mlir-pass-pipeline-crash-reproducer=r.{_BEFORE_THE_PASS}",
)
_NOT_FOR_ONE_PASS = ("pass-pipeline", "run-reproducer", "split-input-file", "verify-diagnostics", "o")
# Such a pass is right to refuse the IR that it gets, and still will after the fix.
_ONLY_CHECKS = re.compile(r"\b(?:verify|check|validate|serialize)\b")
_FAILING = (Outcome.FAILS, Outcome.FAILS_DIFFERENTLY)

_RESOURCE = re.compile(REPRODUCER)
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


# To write a reproducer, MLIR copies the whole module before every pass on every function.
MAX_LINES_TO_ISOLATE = 200
MAX_PRINTED = 64 * MB  # of IR dumps


@dataclass(frozen=True)
class Boundary:
    """The failing compile, with the builds between which its failure comes or goes, where those are known."""

    original: Attempt
    bench: Workbench
    good: Build | None = None
    bad: Build | None = None

    @property
    def builds(self) -> frozenset[Build]:
        return frozenset(filter(None, (self.good, self.bad)))

    def run(self, build: Build, invocation: Invocation) -> Run | None:
        """Run a command on a build. None if the build cannot be had, or lacks the tool."""
        with suppress(TriageError):
            compiler = self.bench.compilers.get(build)
            if compiler.has_tool(invocation.tool):
                return self.bench.run(compiler, invocation, for_hang=self.original.for_hang)
        return None

    def result(self, build: Build, invocation: Invocation) -> Outcome:
        """How a command ends on a build, compared with the original failure."""
        run = self.run(build, invocation)
        if run and run.is_ok:
            return Outcome.PASSES
        if run and is_same(self.original.run, run):
            return Outcome.FAILS
        fails = run and self.original.with_compile(invocation, run).failure
        return Outcome.FAILS_DIFFERENTLY if fails else Outcome.NO_ANSWER

    def agreeing(self, invocation: Invocation) -> frozenset[Build]:
        """Those of the good and the bad build that do with this command what they do with the issue's input."""
        if not self.good or self.result(self.good, invocation) is not Outcome.PASSES:
            return frozenset()
        return self.builds if self.bad and self.result(self.bad, invocation) in _FAILING else frozenset([self.good])


def boundary_of(original: Attempt, case: Case, bisection: Bisection | None, bench: Workbench) -> Boundary:
    """The builds that a test has to tell apart.

    The test of a fix has to pass on the newest build, where it would be added.
    """
    if case.current and case.current.passed_in_full:
        return Boundary(original, bench, case.current.build)
    if bisection and bisection.first_bad and (ends := ends_of(bisection, bench.compilers)):
        return Boundary(original, bench, *ends)
    good = max((control.build for control in case.controls if control.passed_in_full), default=None)
    return Boundary(original, bench, good)


@dataclass
class Agreement:
    """Holds a reduction to the boundary. Once a build agrees with an input, it has to agree with each smaller one."""

    boundary: Boundary
    agreeing: frozenset[Build]

    def holds_for(self, failing: Attempt) -> bool:
        agreeing = self.boundary.agreeing(failing.invocation)
        if not agreeing >= self.agreeing:
            return False
        self.agreeing = agreeing
        return True


@dataclass(frozen=True)
class Draft:
    """A command and an input for a test, before they are tidied."""

    invocation: Invocation
    is_complete: bool = True  # its reduction ended in time
    why_whole: str = ""  # why it runs the whole compiler and not one pass


@dataclass(frozen=True)
class Drafting:
    """The search for the best draft of one case's test."""

    case: Case
    boundary: Boundary
    deadline: Deadline

    def best(self) -> Draft:
        """A draft of one pass if it tells the builds apart as well as the whole compile does, else the whole."""
        boundary = self.boundary
        alone, why = self._one_pass()
        if alone and boundary.agreeing(alone.invocation) == boundary.builds:
            return alone
        whole = max(self._wholes(), key=lambda attempt: len(boundary.agreeing(attempt.invocation)))
        if alone and boundary.agreeing(alone.invocation) >= boundary.agreeing(whole.invocation):
            return alone
        why = why or f"the pass alone does not tell {boundary.good} from {boundary.bad or whole.build}"
        return replace(self._reduced(whole, self.deadline), why_whole=why)

    def _one_pass(self) -> tuple[Draft | None, str]:
        """A draft, or why there is none."""
        boundary, original = self.boundary, self.boundary.original
        failure, may_be_whole = original.run.failure, original.invocation.tool == "iree-compile"
        if original.run.rejected_input:
            return None, "it fails before any pass"
        if may_be_whole and failure and failure.passes and _ONLY_CHECKS.search(argument_of(failure.passes[0])):
            return None, "the failing pass only exposes an earlier fault"
        content = original.invocation.input.content
        if original.invocation.input.is_bytecode or content.count(b"\n") > MAX_LINES_TO_ISOLATE:
            original = self._attempt(self._reduced(original, self.deadline.halfway()).invocation) or original
        alone = Isolator(original, boundary.bench, self.deadline).one_pass()
        if alone is None:
            is_late = self.deadline.has_passed
            return None, "the time ran out before a pass was found" if is_late else "no single pass fails in this way"
        if boundary.good and boundary.result(boundary.good, alone.invocation) is Outcome.FAILS:
            return None, f"the failing pass only exposes an earlier fault, as it refuses that IR on {boundary.good} too"
        return self._reduced(alone, self.deadline.halfway() if boundary.good else self.deadline, is_one_pass=True), ""

    def _wholes(self) -> Iterator[Attempt]:
        """The whole compile, in each build's spelling.

        One RUN line has to serve every build, and an older spelling may.
        """
        original = self.boundary.original
        yield original
        if self.boundary.agreeing(original.invocation) != self.boundary.builds:
            runner = Runner(self.boundary.bench)
            for build in sorted(self.boundary.builds):
                there = runner.attempt(self.case.reproducer, build, [original, *self.case.controls])
                if there.was_made and (here := self._attempt(there.invocation)):
                    yield here

    def _attempt(self, invocation: Invocation) -> Attempt | None:
        original = self.boundary.original
        run = self.boundary.run(original.build, invocation)
        return original.with_compile(invocation, run) if run and is_same(original.run, run) else None

    def _reduced(self, attempt: Attempt, deadline: Deadline, is_one_pass: bool = False) -> Draft:
        """The attempt as a draft, reduced if possible.

        What cannot be, such as input that does not parse, is a test all the same.
        """
        invocation, boundary = attempt.invocation, self.boundary
        start = _carrying_its_pipeline(invocation) if is_one_pass else invocation
        agreement = Agreement(boundary, boundary.agreeing(invocation))
        oracle = Oracle(replace(attempt, invocation=start), boundary.bench, agreement.holds_for)
        with suppress(TriageError):
            found = shrink(oracle, deadline, is_wary=invocation.tool == "iree-opt")
            smaller = replace(start, flags=found.argv[2:-2], input=File(found.name, found.text.encode()))
            return Draft(_with_pipeline_as_flag(smaller), found.is_complete)
        return Draft(_with_pipeline_as_flag(invocation), not deadline.has_passed)


@dataclass(frozen=True)
class Isolator:
    """Finds the one pass that fails in a compile, and the IR that it fails on."""

    original: Attempt
    bench: Workbench
    deadline: Deadline

    @property
    def compiler(self) -> Compiler:
        return self.bench.compilers.get(self.original.build)

    def one_pass(self) -> Attempt | None:
        """An iree-opt run of one pass that was seen to give the original's fingerprint, if one is found."""
        if not self.compiler.has_tool("iree-opt"):
            return None
        for text, pipeline in self._inputs_of_passes():
            flags = (pipeline_flag(self._without_defaults(pipeline)),)
            # The pipeline may be the reporter's, from a crash reproducer, and so has not been screened.
            if pipeline and screen(flags).flags == flags:
                for form in dict.fromkeys((without_locations(text), text)):
                    alone = Invocation(
                        "iree-opt", flags, File(_BEFORE_THE_PASS, form.encode()), self.original.invocation.extras
                    )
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
                written = done.written(f"r.{_BEFORE_THE_PASS}")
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
        return max(1.0, min(limit, self.deadline.seconds_left))

    def _without_defaults(self, pipeline: str) -> str:
        """The pipeline without the options that are at their defaults, which other builds may not know."""
        bare = without_options(pipeline)
        if bare == pipeline:
            return pipeline
        empty = File(_BEFORE_THE_PASS, b"")
        with self.compiler.execute(
            "iree-opt", [_BEFORE_THE_PASS, pipeline_flag(bare), "--dump-pass-pipeline"], [empty]
        ) as done:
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
        if self.deadline.has_passed:
            return None
        run = self.bench.run(self.compiler, invocation, for_hang=self.original.for_hang)
        return self.original.with_compile(invocation, run) if is_same(self.original.run, run) else None


def _carrying_its_pipeline(invocation: Invocation) -> Invocation:
    """The command with its pipeline moved into the input, where the reducer can unnest the pass and its dispatch."""
    pipeline = pipeline_in(invocation.flags)
    text = as_reproducer(invocation.input.content.decode(), pipeline)
    flags = tuple(_REPRODUCING if flag == pipeline_flag(pipeline) else flag for flag in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))


def _with_pipeline_as_flag(invocation: Invocation) -> Invocation:
    if _REPRODUCING not in invocation.flags or invocation.input.is_bytecode:
        return invocation
    text, pipeline = split_reproducer(invocation.input.content.decode(errors="replace"))
    if not pipeline or screen([flag := pipeline_flag(pipeline)]).refused:
        return invocation
    flags = tuple(flag if given == _REPRODUCING else given for given in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))


def is_same(original: Run, run: Run) -> bool:
    """Whether a test's run fails as the original compile does. It may run other passes, so those are not compared."""
    if not (original.failure and run.failure) or run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    return has_the_same_fingerprint(original.failure, run.failure)


# Pipelines, and the IR that a pass ran on, as text.


def split_reproducer(text: str) -> tuple[str, str]:
    """A crash reproducer's IR, with any resources of its own, and its pipeline. That is empty if there is none."""
    start = text.rfind("{-#")
    found = _RESOURCE.search(text, start) if start >= 0 else None
    if not (found and (pipeline := REPRODUCER_PIPELINE.search(found[0]))):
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
    """The pass pipeline that the flags give. Empty for none."""
    return Flags(flags).value(_PIPELINE_FLAG) or ""


def pipeline_flag(pipeline: str) -> str:
    return Flag.of(_PIPELINE_FLAG, pipeline)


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
