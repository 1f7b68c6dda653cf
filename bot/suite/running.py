"""Tries a suite's reproducer on a build, and compares that with its last result."""

from dataclasses import replace

from bot.diagnosis.failure import Failure, Step
from bot.execution.reruns import call_of
from bot.followups.experiments import Effect, Tried, compare_with
from bot.followups.search import Search
from bot.model.attempt import Attempt
from bot.model.build import Build, parse_release
from bot.model.reproducer import Input, Provenance, Reproducer
from bot.model.run import Invocation, Run
from bot.suite.archive import Entry
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

# Only the sign matters to how a log is read.
_EXIT_CODES = {"ok": 0, "error": 1, "crash": -1, "timeout": -1}


def try_entry(entry: Entry, build: Build, bench: Workbench) -> Tried:
    """What a build changes for one entry."""
    facts, release = entry.facts, parse_release(entry.facts.written_for)
    input = entry.files[facts.input]
    extras = tuple(file for file in entry.files.values() if file is not input)
    reproducer = Reproducer(facts.tool, facts.flags, input, Provenance(Input(input)), release, extras)
    if facts.rerun:
        reproducer = replace(reproducer, call=call_of(facts.rerun, entry.files))

    invocation = Invocation(facts.tool, facts.flags, input, extras)
    hangs = facts.last_result == "timeout"
    limit = "the time limit" if hangs else ""
    run = Run(release or build, invocation.argv, _EXIT_CODES[facts.last_result], 0, facts.log, limit, hangs)
    failure = None if facts.last_result == "ok" else run.failure
    if facts.rerun and facts.rerun.fault:
        failure = Failure(facts.rerun.fault, facts.rerun.error, step=Step.RUN)

    # The release that the input was written for is installed only if it has to port the input.
    readers = [Attempt(reproducer, release, invocation, steps=(run,))] if release else []
    needs_assertions = failure is not None and failure.assertion is not None
    search = Search(Runner(bench, [failure] if failure else []), reproducer, readers, needs_assertions)
    tried = compare_with(failure, build, search)
    if tried.effect is Effect.STILL_PASSES and (why := search.attempts[build].unchecked):
        return Tried(Effect.NO_ANSWER, str(why))
    return tried
