"""Runs what was compiled, and judges what it gives."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.builds.compiler import Compiler
from bot.builds.compiling import Outcome
from bot.diagnosis.comparison import Judgement, fitted, judge, wrong_result
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import Tensor, blames_the_call, read_mismatch
from bot.execution.entry_points import called, functions_in, text_of, with_checks_returned
from bot.execution.references import tensors_in
from bot.execution.run_module import ModuleInvocation, ModuleRun, NoRuntime
from bot.model.build import Build
from bot.model.files import File
from bot.model.reproducer import Call, GoodCommand, Reference
from bot.note import Note, note
from bot.triage.attempt import Attempt

if TYPE_CHECKING:
    from bot.triage.trial import Trial


_NARROWED = ("f64", "i64")  # by default, the compiler makes arguments of these types 32 bits wide


def miscall(call: Call, input: File, failure: Failure, log: str) -> Note | None:
    """The runtime's word is checked against the function's signature: it has refused sound arguments too."""
    if call.mistake or not blames_the_call(log):
        return call.mistake
    files = {file.safe_name: file for file in call.files}
    given = [(value, tensor) for value in call.values("input") for tensor in tensors_in(value, files)]
    if malformed := next((value for value, tensor in given if tensor is None and _is_numeric(value)), None):
        return note("The input {} is not well formed, or has the wrong number of elements.", malformed[:80])
    if (function := called(input, call.function)) is None:
        is_about_parsing = "parsing input" in log and not functions_in(text_of(input))
        return None if is_about_parsing else note("The runtime refuses the call: {}.", failure.summary[:200])
    if len(given) != len(function.arguments):
        return note(f"{{}} takes {len(function.arguments)} inputs, and the command gives {len(given)}.", function.name)
    for number, ((_, tensor), declared) in enumerate(zip(given, function.arguments, strict=True)):
        if tensor and declared and not declared.takes(tensor):
            return note(
                f"Input {number} is {{}}, where {{}} takes {{}}.", tensor.kind or "a scalar", function.name, declared
            )
        if declared and declared.type in _NARROWED and "element type mismatch" in log:
            flag = f"--iree-input-demote-{declared.type}-to-{declared.type[0]}32=false"
            return note(f"The compiler makes input {number} 32 bits wide, unless it is given {{}}.", flag)
    return None


def misstated_shape(
    call: Call, input: File, expected: Sequence[Tensor | None], results: Sequence[Tensor | None]
) -> Note | None:
    """An expected value that the function, by its own signature, cannot return."""
    function = called(input, call.function)
    for declared, want, got in zip(function.results if function else (), expected, results, strict=False):
        if declared and want and got and want.shape is not None and want.size != got.size == declared.size:
            return note("The expected value is {}, but the function returns {}.", want.kind, declared)
    return None


def _is_numeric(value: str) -> bool:
    """Complex and packed types are written in hexadecimal, which the bot does not read."""
    return "cf" not in value.partition("=")[0] and "@" not in value and "0x" not in value.partition("=")[2]


def with_module_run(trial: "Trial", call: Call, compiled: Attempt, compiler: Compiler, repeat: int) -> Attempt:
    """`compiled` has passed."""
    compiled = replace(compiled, must_run=_is_about_the_run(trial.reported))
    if why := _not_allowed(compiler):
        return _only_compiled(compiled, why)
    if call.obstacle:
        return _only_compiled(compiled, call.obstacle, is_owed=call.is_refused)
    if call.reference and call.reference.is_checks:
        returning = with_checks_returned(compiled.invocation.input, call.function)
        invocation = returning and replace(compiled.invocation, input=returning.input)
        if (
            not returning
            or not invocation
            or trial.bench.run(compiler, invocation, keep=True).outcome is not Outcome.OK
        ):
            why = note("The bot could not make {} return what it checks.", call.function)
            return _only_compiled(compiled, why, is_owed=True)
        change = note("Made {} return each value that it checks, and then the expected one.", call.function)
        compiled = replace(
            compiled, invocation=invocation, as_given=compiled.input, changes=(*compiled.changes, change)
        )
        call = replace(call, reference=replace(call.reference, allowed=returning.allowed))
    module = ModuleInvocation(compiled.invocation, call.flags, call.files, call.outputs)
    for_hang = any(failure.kind is Kind.HANG and failure.step.may_be(Step.RUN) for failure in trial.reported)
    try:
        run = trial.bench.modules.run(compiler, module, for_hang=for_hang, repeat=repeat)
    except NoRuntime as error:
        return _only_compiled(compiled, note("{}.", error), is_owed=True)
    if run.our_limit:
        return _only_compiled(compiled, note(f"On {run.release}, {run.our_limit}."), is_owed=True)
    if run.rejected_command and not trial.likeness(run):
        why = note(f"The runtime of {run.release} refuses the command: {{}}", _said(run))
        return _only_compiled(compiled, why, is_owed=True)
    attempt = replace(compiled, run=run, compile=compiled.run, module=module, for_hang=for_hang)
    if run.outcome is Outcome.OK:
        attempt = _judged(trial, call, attempt, run)
    if call.reference and call.reference.flags and attempt.is_judged and not attempt.run.failure:
        attempt = _with_its_own_check(trial, call.reference, attempt, compiler, repeat)
    failure = attempt.run.failure
    if failure and not run.limit and (mistake := miscall(call, compiled.invocation.input, failure, run.log)):
        is_reported = trial.likeness(attempt.run) or not trial.reported
        return replace(attempt, mistake=mistake) if is_reported else _only_compiled(compiled, mistake)
    return attempt


def _is_about_the_run(reported: Sequence[Failure]) -> bool:
    """Beside a failure of the compiler's, one of the module's counts only if its output is shown."""
    of_runs = [failure for failure in reported if failure.step is not Step.COMPILE]
    return any(len(of_runs) == len(reported) or not failure.is_told for failure in of_runs)


def _with_its_own_check(
    trial: "Trial", reference: Reference, attempt: Attempt, compiler: Compiler, repeat: int
) -> Attempt:
    """The bot finds the results right. Where the reporter's command does not, only rounding can explain that away."""
    assert attempt.module and isinstance(attempt.run, ModuleRun)
    results, plain = attempt.run.results, attempt.module
    if len(results) != len(reference.values):
        return attempt
    module = replace(plain, flags=(*plain.flags, *reference.flags), files=(*plain.files, *reference.files), outputs=())
    run = trial.bench.modules.run(compiler, module, repeat=repeat)
    if not (mismatch := read_mismatch(run.log)):
        is_a_fault = run.failure and not run.is_our_fault and (run.exit_code < 0 or trial.likeness(run))
        return replace(attempt, run=run, module=module, rounding=None) if is_a_fault else attempt
    rounding = judge(results, reference.values, reference.allowed).rounding
    if rounding and "metadata" not in mismatch:
        wording = f"{_within_rounding(f'On {run.release} the results', rounding)} The command's own {{}} still fails."
        return replace(attempt, rounding=note(wording, "--expected_output"), fails_its_own_check=True)
    run = replace(run, wrong=wrong_result(mismatch, results))
    return replace(attempt, run=run, module=module, rounding=None, changes=(*attempt.changes, *reference.changes))


def _within_rounding(whose: str, difference: float) -> str:
    return f"{whose} differ from the expected ones by at most {difference:.2g}, which the bot counts as rounding."


def _rounding(ours: Judgement, theirs: Judgement, release: Build) -> Note | None:
    """How small the difference is that the bot's run shows, or else the reporter's. None if it is more, or nothing."""
    if ours.wrong or theirs.wrong or not ours.is_whole:
        return None
    if ours.rounding:
        return note(_within_rounding(f"On {release} the results", ours.rounding))
    return note(_within_rounding("The results in the issue", theirs.rounding)) if theirs.rounding else None


def _not_allowed(compiler: Compiler) -> Note | None:
    if not compiler.sandbox.settings.triage_run_modules:
        return note("The operator has switched {} off.", "TRIAGE_RUN_MODULES")
    return note("Modules are run only in a sandbox, and there is none.") if compiler.sandbox.kind == "off" else None


def _only_compiled(compiled: Attempt, why: Note, is_owed: bool = False) -> Attempt:
    unchecked = Note(f"The module was compiled, but not run. {why.wording}", why.quoted)
    return replace(compiled, unchecked=unchecked, owes_a_run=is_owed)


def _said(run: ModuleRun) -> str:
    return run.failure.summary[:200] if run.failure else ""


def _judged(trial: "Trial", call: Call, attempt: Attempt, run: ModuleRun) -> Attempt:
    reference, results, judgement = call.reference, run.results, Judgement(is_whole=False)
    expected = _expected(trial, call, reference, run) if reference else ()
    if reference and (mistake := misstated_shape(call, attempt.invocation.input, expected, results)):
        return replace(attempt, unchecked=mistake)
    if reference and any(expected):
        results = results[::2] if reference.is_checks else results
        judgement = judge(results, expected, reference.allowed, is_rounded=bool(reference.stated))
    is_judged = bool(judgement.wrong or judgement.is_whole)
    attempt = replace(attempt, run=replace(run, wrong=judgement.wrong), is_judged=is_judged)
    if is_judged or call.is_said_right or not any(failure.kind is Kind.WRONG for failure in trial.reported):
        theirs = judge(call.shown, expected) if any(call.shown) else judgement
        return replace(attempt, rounding=_rounding(judgement, theirs, run.release))
    lack = "only part of its results could be compared" if any(expected) else "the issue gives no right answer for it"
    then = judge(run.results, call.shown)
    if then.wrong:
        wording = f"The module runs, but {lack}. It no longer gives the values that the issue shows, but {{}}."
        return replace(attempt, unchecked=note(wording, "; ".join(then.wrong.got)[:200]), has_changed=True)
    still = " It still gives the values that the issue shows." * then.is_whole
    return replace(attempt, unchecked=note(f"The module runs, but {lack}.{still}"))


def _expected(trial: "Trial", call: Call, reference: Reference, run: ModuleRun) -> Sequence[Tensor | None]:
    if reference.is_checks:
        return run.results[1::2]
    if reference.good:
        return _given_by(reference.good, trial, call)
    return fitted(reference.stated, run.results, call.shown) if reference.stated else reference.values


def _given_by(good: GoodCommand, trial: "Trial", call: Call) -> Sequence[Tensor | None]:
    """One build answers for all, since the good command may itself go wrong on a later one."""
    other = trial.aside(flags=good.flags, input=good.input, call=Call(good.run_flags, call.files, is_said_right=True))
    for build in good.builds:
        attempt = other.on(build)
        if attempt and attempt.compiled and isinstance(attempt.run, ModuleRun):
            return attempt.run.results
    return ()
