"""Runs the module that an attempt compiled, and judges what it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.diagnosis.comparison import Judgement, fitted, judge, prints_as, wrong_result
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import Tensor, blames_the_call, read_mismatch
from bot.execution.entry_points import called, functions_in, text_of, with_checks_returned
from bot.execution.gpus import NoGpu
from bot.execution.references import tensors_in
from bot.execution.run_module import Modules, NoRuntime, Repeat
from bot.model.attempt import Attempt
from bot.model.build import Build
from bot.model.files import Export, File
from bot.model.gpu import Device, Gpu
from bot.model.reproducer import Call, GoodCommand, Reference, Reproducer
from bot.model.run import Invocation, ModuleInvocation, Run
from bot.note import Note, note

GPU_RUNS = 3  # that must all pass, since races are common there

_NARROWED = ("f64", "i64")  # by default, the compiler makes arguments of these types 32 bits wide


@dataclass(frozen=True)
class ModuleCheck:
    """The second step of an attempt on one build: the run of its module, and the comparison of the results."""

    compiler: Compiler
    modules: Modules
    reported: Sequence[Failure]
    repeat: int
    compile: Callable[[Invocation], Run]  # on this build, for an input that has to be changed before it can be run
    attempt: Callable[[Reproducer, Build], Attempt]  # for a command that the issue calls right

    def after(self, compiled: Attempt, call: Call) -> Attempt:
        """An attempt whose compile has passed, with the module's run added, or with the reason why there is none."""
        compiled = replace(compiled, must_run=self._is_about_the_run)
        if why := self._why_nothing_may_run:
            return _only_compiled(compiled, why)
        if call.gpu and self.reported and all(failure.step is Step.COMPILE for failure in self.reported):
            return _only_compiled(compiled, call.gpu.in_words.within("It needs {}, and the report is of the compile."))
        if call.obstacle:
            return _only_compiled(compiled, call.obstacle, is_owed=call.is_refused)
        if call.reference and call.reference.is_checks:
            return self._with_checks_returned(compiled, call, call.reference)
        return self._run(compiled, call)

    @property
    def _is_about_the_run(self) -> bool:
        """Beside a failure of the compiler's, one of the module's counts only if its output is shown."""
        of_runs = [failure for failure in self.reported if failure.step is not Step.COMPILE]
        if len(of_runs) == len(self.reported):
            return bool(of_runs)
        return any(not failure.is_described for failure in of_runs)

    @property
    def _why_nothing_may_run(self) -> Note | None:
        sandbox = self.compiler.sandbox
        if not sandbox.settings.triage_run_modules:
            return note("The operator has switched {} off.", "TRIAGE_RUN_MODULES")
        if sandbox.kind == "off":
            return note("Modules are run only in a sandbox, and there is none.")
        return None

    def _with_checks_returned(self, compiled: Attempt, call: Call, reference: Reference) -> Attempt:
        """Run a function that has `check` operations, after making it return what they compare."""
        returning = with_checks_returned(compiled.invocation.input, call.function)
        invocation = replace(compiled.invocation, input=returning.input) if returning else None
        if returning is None or invocation is None or not self.compile(invocation).is_ok:
            why = note("The bot could not make {} return what it checks.", call.function)
            return _only_compiled(compiled, why, is_owed=True)
        change = note("Made {} return each value that it checks, and then the expected one.", call.function)
        changed = replace(compiled, invocation=invocation, as_given=compiled.input, changes=(*compiled.changes, change))
        return self._run(changed, replace(call, reference=replace(reference, slack=returning.slack)))

    def _run(self, compiled: Attempt, call: Call) -> Attempt:
        if call.gpu is None:
            return self._run_once(compiled, call, None, self.repeat)
        try:
            return self._run_on_a_gpu(compiled, call, call.gpu)
        except NoGpu as no_gpu:
            need = call.gpu.in_words.within("It needs {}.")
            why = need.then(no_gpu.why) if no_gpu.why else need
            return replace(_only_compiled(compiled, why), gpu_lack=no_gpu.lack)

    def _run_on_a_gpu(self, compiled: Attempt, call: Call, gpu: Gpu) -> Attempt:
        """The first of several runs that does not pass, or else the last. Raises NoGpu."""
        device = self.modules.gpus.choose(gpu, compiled.build)
        for number in range(GPU_RUNS):
            attempt = self._run_once(compiled, call, device, (self.repeat, number))
            if attempt.step is not Step.RUN or not attempt.is_ok:
                return replace(attempt, passes_before=number)
        return attempt

    def _run_once(self, compiled: Attempt, call: Call, device: Device | None, repeat: Repeat) -> Attempt:
        module = ModuleInvocation(compiled.invocation, call.flags, call.files, call.outputs, device)
        for_hang = any(failure.kind is Kind.HANG and failure.step.may_be(Step.RUN) for failure in self.reported)
        try:
            run = self.modules.run(self.compiler, module, for_hang=for_hang, repeat=repeat)
        except NoRuntime as error:
            return _only_compiled(compiled, note("{}.", error), is_owed=True)
        attempt = replace(_with_run(compiled, run), module=module, for_hang=for_hang)

        if why := run.why_it_cannot_run_here:
            return _only_compiled(compiled, note(f"On {run.build}, {why}."), is_owed=True)
        if run.rejected_command and not attempt.resembles(self.reported):
            refusal = note(f"The runtime of {run.build} refuses the command: {{}}", attempt.detail[:200])
            return _only_compiled(compiled, refusal, is_owed=True)

        if run.is_ok:
            attempt = self._judged(attempt, call)
        if call.reference and call.reference.flags and attempt.is_judged and not attempt.run.failure:
            attempt = self._with_the_reporters_check(attempt, module, call.reference)

        failure = attempt.run.failure
        if failure is None or run.limit:
            return attempt
        mistake = _mistake_in_the_call(call, module.compile.input, failure, run.log)
        if mistake and self.reported and not attempt.resembles(self.reported):
            return _only_compiled(compiled, mistake)
        return replace(attempt, mistake=mistake)

    def _judged(self, attempt: Attempt, call: Call) -> Attempt:
        """An attempt whose module ran to its end, with the results compared with the right answer."""
        if why := _data_that_is_not_theirs(attempt, call):
            return replace(attempt, unchecked=why)
        run, reference = attempt.run, call.reference
        expected = self._expected_results(attempt, call)
        if mistake := _mistake_in_the_expected_shape(call, attempt.invocation.input, expected, run.results):
            return replace(attempt, unchecked=mistake)

        judgement = Judgement(is_whole=False)
        if reference and any(expected):
            results = run.results[::2] if reference.is_checks else run.results
            judgement = judge(results, expected, reference.slack)
            if _has_values_left_over(reference, expected):
                judgement = replace(judgement, is_whole=False)
            attempt = replace(attempt, answer=_as_values(reference, expected))
        attempt = _with_run(attempt, replace(run, wrong=judgement.wrong))
        attempt = replace(attempt, is_judged=bool(judgement.wrong or judgement.is_whole))

        results_are_reported_wrong = any(failure.kind is Kind.WRONG for failure in self.reported)
        if results_are_reported_wrong and not attempt.is_judged and not call.is_said_right:
            return _left_unjudged(attempt, call, has_part_of_an_answer=any(expected))
        of_the_reporters = judge(call.shown, expected) if any(call.shown) else judgement
        return replace(attempt, rounding=_rounding(judgement, of_the_reporters, run.build))

    def _expected_results(self, attempt: Attempt, call: Call) -> Sequence[Tensor | None]:
        reference, results = call.reference, attempt.run.results
        if reference is None:
            return ()
        if reference.is_checks:
            return results[1::2]
        if reference.good:
            return self._results_of(reference.good, attempt.reproducer, call)
        if reference.stated:
            return fitted(reference.stated, results, call.shown)
        return reference.values

    def _results_of(self, good: GoodCommand, reproducer: Reproducer, call: Call) -> Sequence[Tensor | None]:
        """What a good command gives. One build answers for all, since it may itself go wrong on a later one."""
        good_call = Call(good.run_flags, call.files, is_said_right=True)
        if good_call.flags != good_call.flags_for_the_cpu:  # it is the failing command, on an older release
            good_call = replace(good_call, gpu=call.gpu)
        working = replace(reproducer, flags=good.flags, input=good.input, call=good_call)
        for build in good.builds:
            attempt = self.attempt(working, build)
            if attempt.passed_in_full and attempt.step is Step.RUN:
                # If it gives the very values that are reported as wrong, it was not meant or is misremembered.
                return () if prints_as(attempt.run.results, call.shown) else attempt.run.results
        return ()

    def _with_the_reporters_check(self, attempt: Attempt, plain: ModuleInvocation, reference: Reference) -> Attempt:
        """Run it again with --expected_output. The bot finds the results right, so only rounding excuses a failure."""
        results = attempt.run.results
        if len(results) != len(reference.values):
            return attempt
        flags, files = (*plain.flags, *reference.flags), (*plain.files, *reference.files)
        module = replace(plain, flags=flags, files=files, outputs=())
        run = self.modules.run(self.compiler, module, repeat=self.repeat)
        checked = replace(_with_run(attempt, run), module=module, rounding=None)

        mismatch = read_mismatch(run.log)
        if not mismatch:
            crashed = run.exit_code < 0 and run.failure and not run.is_our_fault
            return checked if crashed or checked.resembles(self.reported) else attempt
        difference = judge(results, reference.values, reference.slack).rounding
        if difference and "metadata" not in mismatch:
            rounding = _within_rounding(f"On {run.build} the results", difference)
            still_fails = note("The command's own {} still fails.", "--expected_output")
            return replace(attempt, rounding=rounding.then(still_fails), fails_its_own_check=True)
        wrong = _with_run(checked, replace(run, wrong=wrong_result(mismatch, results)))
        return replace(wrong, changes=(*attempt.changes, *reference.changes))


def _as_values(reference: Reference, expected: Sequence[Tensor | None]) -> Reference:
    """The reference as one value for each result, however it was given."""
    if reference.is_checks:  # the function now returns each value that it checks, and then the expected one
        expected = [value for value in expected for _ in range(2)]
    return Reference(reference.source, tuple(expected), slack=reference.slack)


def _has_values_left_over(reference: Reference, expected: Sequence[Tensor | None]) -> bool:
    """Whether a result has no expected value, while a sentence gives right numbers that fit none."""
    stated = (tensor for sentence in reference.stated for tensor in sentence.values)
    return not all(expected) and any(tensor not in expected for tensor in stated)


def _data_that_is_not_theirs(attempt: Attempt, call: Call) -> Note | None:
    """Says so if the reporter's expected values were worked out from data that this run did not have."""
    reference = call.reference
    if reference is None or reference.good:  # a good command is given the same data
        return None
    if attempt.has_made_up_weights or attempt.reproducer.lacks_its_weights:
        return note("The module runs, but the input leaves out its weights, so the results cannot be compared.")
    is_written_out = bool(reference.stated) or any(value and value.data is None for value in reference.values)
    drawn = [file for file in call.files if isinstance(file.origin, Export) and file.origin.script.draws_at_random]
    if drawn and is_written_out:
        wording = "The module runs, but a script makes {} with no seed, so the results cannot be compared."
        return note(wording, drawn[0].name)
    return None


def _with_run(attempt: Attempt, run: Run) -> Attempt:
    """The attempt with this run of its module as the step after the compile."""
    return replace(attempt, steps=(attempt.steps[0], run))


def _only_compiled(compiled: Attempt, why: Note, is_owed: bool = False) -> Attempt:
    return replace(compiled, unchecked=note("The module was compiled, but not run.").then(why), owes_a_run=is_owed)


def _left_unjudged(attempt: Attempt, call: Call, has_part_of_an_answer: bool) -> Attempt:
    """Says why results that are reported as wrong could not be judged, and whether they are still the same."""
    if has_part_of_an_answer:
        unchecked = note("The module runs, but only part of its results could be compared.")
    else:
        unchecked = note("The module runs, but the issue gives no right answer for it.")
    beside_the_issue = judge(attempt.run.results, call.shown)
    if beside_the_issue.wrong:
        values = "; ".join(beside_the_issue.wrong.got)[:200]
        change = note("It no longer gives the values that the issue shows, but {}.", values)
        return replace(attempt, unchecked=unchecked.then(change), has_changed=True)
    if beside_the_issue.is_whole:
        unchecked = unchecked.then(note("It still gives the values that the issue shows."))
    return replace(attempt, unchecked=unchecked)


def _rounding(ours: Judgement, theirs: Judgement, build: Build) -> Note | None:
    """How small the difference is that the bot's run shows, or else the reporter's. None if it is more, or nothing."""
    if ours.wrong or theirs.wrong or not ours.is_whole:
        return None
    if ours.rounding:
        return _within_rounding(f"On {build} the results", ours.rounding)
    return _within_rounding("The results in the issue", theirs.rounding) if theirs.rounding else None


def _within_rounding(whose: str, difference: float) -> Note:
    return note(f"{whose} differ from the expected ones by at most {difference:.2g}, which the bot counts as rounding.")


def _mistake_in_the_call(call: Call, input: File, failure: Failure, log: str) -> Note | None:
    """How the reporter's arguments do not fit the function. The runtime has refused sound ones, so this checks."""
    if call.mistake or not blames_the_call(log):
        return call.mistake
    files = {file.safe_name: file for file in call.files}
    given = [(value, tensor) for value in call.values("input") for tensor in tensors_in(value, files)]
    for value, tensor in given:
        if tensor is None and _is_written_in_decimal(value):
            return note("The input {} is not well formed, or has the wrong number of elements.", value[:80])

    function = called(input, call.function)
    if function is None:
        if "parsing input" in log and not functions_in(text_of(input)):
            return None
        return note("The runtime refuses the call: {}.", failure.summary[:200])
    if len(given) != len(function.arguments):
        return note(f"{{}} takes {len(function.arguments)} inputs, and the command gives {len(given)}.", function.name)
    for number, ((_, tensor), declared) in enumerate(zip(given, function.arguments, strict=True)):
        if tensor and declared and not declared.takes(tensor):
            kind = tensor.kind or "a scalar"
            return note(f"Input {number} is {{}}, where {{}} takes {{}}.", kind, function.name, declared)
        if declared and declared.type in _NARROWED and "element type mismatch" in log:
            flag = f"--iree-input-demote-{declared.type}-to-{declared.type[0]}32=false"
            return note(f"The compiler makes input {number} 32 bits wide, unless it is given {{}}.", flag)
    return None


def _mistake_in_the_expected_shape(
    call: Call, input: File, expected: Sequence[Tensor | None], results: Sequence[Tensor | None]
) -> Note | None:
    """Says so if the function, by its own signature, cannot return an expected value."""
    function = called(input, call.function) if expected else None
    if function is None:
        return None
    for declared, wanted, got in zip(function.results, expected, results, strict=False):
        if declared and wanted and got and wanted.shape is not None and wanted.size != got.size == declared.size:
            return note("The expected value is {}, but the function returns {}.", wanted.kind, declared)
    return None


def _is_written_in_decimal(value: str) -> bool:
    """Whether the bot can read an --input. Complex and packed types are in hexadecimal, and `@` names a file."""
    kind, _, elements = value.partition("=")
    return "cf" not in kind and "@" not in value and "0x" not in elements
