"""How a script checks a module's results, so that it fails for as long as they are wrong.

The runtime's own --expected_output is not enough. Its tolerance is absolute, older releases let NaN pass, and it cannot
take an answer that is known only in part. So a few lines of Python read what the runtime prints.
"""

import textwrap
from dataclasses import dataclass, replace

from bot.comment.markdown import render
from bot.diagnosis.failure import Kind
from bot.diagnosis.runtime_log import Tensor, printed_results
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.record import MAX_EXTRA_BYTES, ResultCheck
from bot.model.reproducer import Reference
from bot.model.run import ModuleInvocation
from bot.model.triage import Triage

MAX_COMPARED = 64  # elements, of all results together
PRINTED_BY_DEFAULT = 1024  # elements of each result


@dataclass(frozen=True)
class _Row:
    """One thing that the script compares. It holds only numbers and the bot's own words, so it is safe as code."""

    result: int
    element: int | None  # None for the shape
    expected: str | None  # None for the same element of the next result
    within: float
    is_missed: bool


def result_check(attempt: Attempt, triage: Triage) -> tuple[ResultCheck | None, tuple[File, ...]]:
    """How to check the results of one of the deciding case's attempts, and the further files that this needs.

    There is no check without a right answer, or where the attempt's own commands end in a failure anyway.
    """
    module, call, failure = attempt.module, attempt.reproducer.call, attempt.run.failure
    if not (module and call and call.reference) or (
        failure and not (failure.kind is Kind.WRONG and attempt.run.results)
    ):
        return None, ()
    judged = [one for one in (triage.current, triage.failing_control) if one and one.answer and one.run.results]
    telling = max(judged, key=lambda one: one.failed, default=None)
    rows = _rows(telling, call.reference.is_checks) if telling else []
    if not (telling and rows) or (telling.failed and not any(row.is_missed for row in rows)):
        return None, ()

    plain = replace(module, flags=call.flags, outputs=())
    commands = [_printing_all(plain, rows).argv]
    files: tuple[File, ...] = ()
    if _keeps_the_reporters_check(call.reference, telling, triage):
        commands.insert(0, replace(plain, flags=(*plain.flags, *call.reference.flags)).argv)
        files = call.reference.files
    return ResultCheck(tuple(commands), _program(rows), is_partial=len(rows) == MAX_COMPARED), files


def _rows(attempt: Attempt, is_checks: bool) -> list[_Row]:
    """What to compare, with all that this attempt got wrong chosen first."""
    from bot.diagnosis.comparison import has_another_shape, right_values  # slow to import

    answer, rows = attempt.answer, []
    assert answer
    results = zip(attempt.run.results, printed_results(attempt.run.log), answer.values, strict=False)
    for number, (got, printed, expected) in enumerate(results):
        if not (got and expected) or (is_checks and number % 2):
            continue
        if has_another_shape(got, expected):
            rows.append(_Row(number, None, Tensor(expected.shape).kind, 0, is_missed=True))
        elif printed and printed.words and not got.type.startswith("c"):  # complex numbers are printed as bytes
            for right in right_values(got, expected, MAX_COMPARED, answer.slack):
                value = None if is_checks else right.value
                rows.append(_Row(number, right.position, value, right.within, right.is_missed))
    chosen = sorted(rows, key=lambda row: not row.is_missed)[:MAX_COMPARED]
    return [row for row in rows if row in chosen]


def _printing_all(module: ModuleInvocation, rows: list[_Row]) -> ModuleInvocation:
    count = max((row.element or 0) + 1 for row in rows)
    if count <= PRINTED_BY_DEFAULT:
        return module
    return replace(module, flags=(*module.flags, f"--output_max_element_count={count}"))


def _keeps_the_reporters_check(reference: Reference, telling: Attempt, triage: Triage) -> bool:
    """Whether to run with the reporter's --expected_output too. Not if that would fail on results that are right."""
    if not reference.flags or sum(len(file.content) for file in reference.files) > MAX_EXTRA_BYTES // 2:
        return False
    current = triage.current
    if current and current.module and current.is_ok:
        return set(reference.flags) <= set(current.module.flags)  # they were seen to pass
    kinds = [[tensor and tensor.kind for tensor in tensors] for tensors in (reference.values, telling.run.results)]
    return kinds[0] == kinds[1]


def _program(rows: list[_Row]) -> str:
    def written(row: _Row) -> str:
        element = '"shape"' if row.element is None else row.element
        expected = "None" if row.expected is None else f'"{row.expected}"'
        return f"({row.result},{element},{expected},{row.within:g}),"

    table = textwrap.wrap(" ".join(map(written, rows)), 100, break_on_hyphens=False, break_long_words=False)
    return render("comment/compare.py.j2", table=table, has_pairs=any(row.expected is None for row in rows)).strip()
