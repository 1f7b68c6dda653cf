"""A module's run and its right answer in a form that can be stored, and the call that repeats it."""

from collections.abc import Mapping
from dataclasses import replace

from bot.diagnosis.runtime_log import Slack, Tensor
from bot.execution.run_flags import screen_run
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.record import Rerun
from bot.model.reproducer import Call, Reference

MAX_CHARACTERS = 64_000  # of the expected values that are written out
MAX_ERROR = 1000


def rerun_of(last: Attempt | None, bundled: Attempt) -> tuple[Rerun | None, tuple[File, ...]]:
    """How to repeat the last attempt's run with the bundled input, and the files that this needs.

    There is no rerun of a run on a GPU, or of one that settled nothing.
    """
    call = last.reproducer.call if last else None
    if not (last and call and last.module) or last.module.device or last.mistake:
        return None, ()
    needs_another_input = last.as_given is not None and bundled.as_given is None
    if needs_another_input or last.unchecked or not (last.passed or last.failed):
        return None, ()
    if last.failed and last.module.flags != call.flags:
        return None, ()  # it fails only in the runtime's own comparison, which is not repeated

    rerun, files = Rerun((*call.flags, *call.outputs)), list(call.files)
    if failure := last.failure:
        rerun = replace(rerun, fault=failure.kind, error=failure.error[:MAX_ERROR])
    if last.answer is None:
        return rerun, tuple(files)
    expected = []
    for number, (value, result) in enumerate(zip(last.answer.values, last.run.results, strict=False)):
        if value and result and value.data is not None:
            files.append(File(f"expected_result_{number}.bin", value.data))
            expected.append(f"{_typed_as(result, value).kind}=@{files[-1].name}")
        else:
            expected.append(str(_typed_as(result, value)) if value and result else "")
    if sum(map(len, expected)) > MAX_CHARACTERS:
        return None, ()
    slack = last.answer.slack
    rerun = replace(rerun, allowed=slack.absolute, relative=slack.relative, is_rounded=slack.is_rounded)
    return replace(rerun, expected=tuple(expected)), tuple(files)


def _typed_as(result: Tensor, value: Tensor) -> Tensor:
    """The value with the result's shape and type where it has none, as when a sentence gives only the numbers."""
    return replace(value, shape=result.shape if value.shape is None else value.shape, type=value.type or result.type)


def call_of(rerun: Rerun, files: Mapping[str, File]) -> Call:
    """The call that repeats a run."""
    from bot.execution.references import tensors_in  # slow to import

    screened = screen_run(rerun.flags, files)
    values = tuple(tensors_in(value, files)[0] if value else None for value in rerun.expected)
    reference = Reference("the issue", values, slack=Slack(rerun.allowed, rerun.relative, rerun.is_rounded))
    return Call(
        tuple(screened.flags), tuple(screened.files.values()), tuple(screened.outputs), reference if values else None
    )


def unsafe_flags(rerun: Rerun, files: Mapping[str, File]) -> list[str]:
    """Those of its flags that would not be passed on as they stand, or that ask for a GPU."""
    screened = screen_run(rerun.flags, files)
    allowed = {*Call(tuple(screened.flags)).flags_for_the_cpu, *screened.outputs}
    return [flag for flag in rerun.flags if flag not in allowed]
