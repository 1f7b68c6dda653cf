"""Finds the right answer for a run: in its flags, an attached file, pasted output or a sentence."""

import io
import math
import re
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from bot.diagnosis.runtime_log import MAX_RESULTS, TYPE, Slack, Stated, Tensor, read_tensor, read_type
from bot.execution.run_flags import file_in, screen_expected, supplied_as
from bot.model.files import File
from bot.model.reproducer import Reference
from bot.note import note
from bot.report.compile_commands import RUNNER
from bot.report.prose import MAX_PROSE, Claim, words
from bot.report.run_commands import RunCommand
from bot.report.run_report import PastedOutput, Running, printed_by

MAGIC = b"\x93NUMPY"

_KINDS = {"f": "f", "i": "i", "u": "ui", "c": "cf"}

_THRESHOLD = re.compile(r"--expected_\w{1,4}_threshold=((?:\d{1,9}\.?|\.\d)\d{0,20}(?:[eE][-+]?\d{1,3})?)f?")
_CHECKED = re.compile(rf"(?m)^ {{0,20}}// {{0,20}}CHECK(?:-NEXT|-SAME)?(?:\{{LITERAL\}})?: {{1,20}}({TYPE}=.*)")


def read_npy(content: bytes) -> list[Tensor] | None:
    """Its arrays, of which IREE's tools put several in one file. None if it is damaged or holds other than numbers."""
    import numpy as np  # slow to import, and most issues need none

    stream, tensors = io.BytesIO(content), list[Tensor]()
    try:
        while stream.tell() < len(content) and len(tensors) < MAX_RESULTS:
            is_first = np.lib.format.read_magic(stream) == (1, 0)
            read = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
            shape, is_fortran, dtype = read(stream)
            # A type that NumPy lacks, such as bf16, is saved as plain bytes.
            if dtype.kind not in "fiucbV" or dtype.names or dtype.subdtype or min(shape, default=0) < 0:
                return None
            array = np.frombuffer(stream.read(math.prod(shape) * dtype.itemsize), dtype)
            array = array.reshape(shape, order="F" if is_fortran else "C").astype(dtype.newbyteorder("<"))
            tensors.append(Tensor(tuple(shape), _element_type(dtype.kind, dtype.itemsize), data=array.tobytes()))
    except (ValueError, TypeError, OverflowError, SyntaxError, MemoryError, RecursionError, tokenize.TokenError):
        return None
    return tensors or None


def _element_type(numpy_kind: str, size: int) -> str:
    """MLIR's name for one of NumPy's types. Empty for plain bytes."""
    if numpy_kind in _KINDS:
        return f"{_KINDS[numpy_kind]}{8 * size}"
    return "i1" if numpy_kind == "b" else ""


def given_by_flags(run: RunCommand, files: Mapping[str, File]) -> Reference | None:
    """The right answer in a run's own --expected_output, if the issue supplies all of it."""
    values = [tensor for value in run.values("expected_output") for tensor in tensors_in(value, files)]
    is_whole = any(values) and not unsupplied_references(run, files)
    reference = Reference("the expected output of the command", tuple(values), slack=_slack_of(run))
    return _checked_with(reference, run.flags, files) if is_whole else None


def _slack_of(run: RunCommand) -> Slack:
    threshold = max((float(found[1]) for flag in run.flags if (found := _THRESHOLD.fullmatch(flag))), default=0)
    return Slack(relative=threshold) if "--equality_mode=relative" in run.flags else Slack(absolute=threshold)


def _checked_with(reference: Reference, flags: Sequence[str], files: Mapping[str, File]) -> Reference:
    """The reference with the flags that have the runtime compare with it, if all of them can be passed."""
    screened = screen_expected(flags, files)
    if screened.refused or screened.missing:
        return reference
    return replace(reference, flags=tuple(screened.flags), files=tuple(screened.files.values()))


def _given_by_the_log(output: PastedOutput, run: RunCommand) -> Reference:
    """The log of a failed --expected_output has its values, even where the file that held them is not attached."""
    reference = Reference("the expected values in the log", by_result(output.expected), slack=_slack_of(run))
    if not (output.is_a_mismatch and all(reference.values)):
        return reference
    reference = replace(reference, changes=(note("Gave {} the values that the log shows.", "--expected_output"),))
    others = (flag for flag in run.flags if not flag.startswith("--expected_output"))
    return _checked_with(reference, [*others, *(f"--expected_output={value}" for value in reference.values)], {})


def unsupplied_references(run: RunCommand, files: Mapping[str, File]) -> list[str]:
    """The files that --expected_output names and the issue does not supply."""
    named = filter(None, map(file_in, run.values("expected_output")))
    return [path[-200:] for _, path in named if not supplied_as(path, files)]


def tensors_in(value: str, files: Mapping[str, File]) -> Sequence[Tensor | None]:
    """What one --input or --expected_output stands for."""
    if not (named := file_in(value)):
        return [read_tensor(value)]
    file, typed = supplied_as(named[1], files), read_type(named[0].partition("=")[0])
    if file and file.content.startswith(MAGIC):
        arrays = read_npy(file.content)
        if not arrays:
            return [None]
        return arrays if named[0] == "*" else arrays[:1]
    return [Tensor(typed.shape, typed.type, data=file.content) if file and typed else None]


def given_elsewhere(
    run: RunCommand, alike: Sequence[RunCommand], running: Running, files: Mapping[str, File]
) -> Iterator[Reference]:
    """The right answers that the issue gives outside the run's own flags, the strongest first.

    `alike` holds the runs that should give the same results, and this one.
    """
    yield from filter(None, (given_by_flags(other, files) for other in alike))
    if checked := _checked_by_filecheck(run):
        yield Reference("the test's CHECK lines", checked)
    outputs = [(output, other) for other in alike for output in outputs_of(other, running)]
    for output, _ in outputs:
        if output.expected and not any(tensor.is_cut for tensor in output.expected.values()):
            yield _given_by_the_log(output, run)
    is_blamed = any(Claim.FAILS in (output.claim, other.claim) for output, other in outputs if other is run)
    for output, other in outputs:
        claim = other.claim if output.claim is Claim.NOTHING else output.claim
        # Of two commands that differ in their results, one is called wrong.
        is_the_other = (
            claim is Claim.NOTHING and is_blamed and other is not run and output.got != shown_by(run, running)
        )
        if output.got and (claim is Claim.WORKS or is_the_other):
            yield Reference("the output that the issue shows as right", by_result(output.got), is_inferred=True)
    if attached := _attached(running, files):
        yield attached
    if stated := tuple(value for value in running.stated if value.is_right and _is_about(value, run, running)):
        yield Reference("the issue's text", stated=stated, is_inferred=True, slack=Slack(is_rounded=True))


def outputs_of(run: RunCommand, running: Running) -> list[PastedOutput]:
    """What the issue pastes as printed by this run."""
    commands = running.commands or [run]
    return [output for output in running.outputs if run in printed_by(output.position, commands, output.function)]


def shown_by(run: RunCommand, running: Running) -> dict[int, Tensor]:
    """What the reporter got, and does not call right."""
    for output in outputs_of(run, running):
        if output.got and output.passage.by_reporter and output.claim is not Claim.WORKS:
            return output.got
    return {}


def by_result(tensors: Mapping[int, Tensor]) -> tuple[Tensor | None, ...]:
    """The tensors in the order of the results, with None for any that is not shown."""
    return tuple(tensors.get(index) for index in range(max(tensors, default=-1) + 1))


def _checked_by_filecheck(run: RunCommand) -> tuple[Tensor | None, ...]:
    """What a lit test with just this one run expects it to print."""
    text = run.passage.text[:MAX_PROSE]
    if "FileCheck" not in text or len(RUNNER.findall(text)) != 1 or text.count("EXEC @") > 1:
        return ()
    checked = tuple(map(read_tensor, (found[1] for found in islice(_CHECKED.finditer(text), MAX_RESULTS))))
    return checked if all(checked) else ()


def _attached(running: Running, files: Mapping[str, File]) -> Reference | None:
    """The one array that no command reads, if its name or its sentence calls it the expected one."""
    flags = " ".join(flag for run in running.commands for flag in run.flags)
    unused = [file for name, file in files.items() if name.removesuffix(".txt") not in flags]
    right = [file for file in unused if file.content.startswith(MAGIC) and _is_called_right(file, running)]
    arrays = read_npy(right[0].content) if len(right) == 1 else None
    return Reference("an attached file", tuple(arrays)) if arrays else None


def _is_called_right(file: File, running: Running) -> bool:
    name = file.name.partition(".")[0]
    texts = [clause.text.partition(file.name)[0][-60:] for clause in running.clauses if file.name in clause.text]
    leads = [re.sub(r"[\W_]|\d", " ", name), *(re.split(r"[,;)]| and ", text)[-1] for text in texts)]
    return any(words("a_reference").search(lead) or lead.strip() == "ref" for lead in leads)


def _is_about(stated: Stated, run: RunCommand, running: Running) -> bool:
    """Where the issue makes several calls, a sentence is about the one above it."""
    owners = printed_by((stated.position[0], 0), running.commands)
    return all(other.calls_as(run) for other in running.commands) or (len(owners) == 1 and owners[0].calls_as(run))
