"""Runs an issue's scripts, and adds what they make to its inputs and commands."""

from collections.abc import Sequence
from dataclasses import replace

from bot.builds.frameworks import frameworks_for, is_available
from bot.errors import TriageError
from bot.execution.run_flags import supplied_as
from bot.model.build import Build
from bot.model.files import File, Script, safe_name
from bot.model.reproducer import reported_release
from bot.note import Note, note
from bot.report.compile_commands import PIPE
from bot.report.formats import INPUTS
from bot.report.prose import Claim
from bot.report.python_scripts import PythonScript
from bot.triage.materials.inputs import Materials, ScriptRun
from bot.triage.scripts.capture import PRINTS_ONLY_IR
from bot.triage.scripts.captures import with_captures
from bot.triage.scripts.outcome import Ending, Outcome, needs_a_package
from bot.triage.workbench import Workbench

MAX_SCRIPTS = 4  # of the reporter and the maintainers
MAX_OF_STRANGERS = 1


def with_scripts_run(materials: Materials, build: Build, bench: Workbench) -> Materials:
    """The materials with the IR, the commands and the files that the scripts give with this build's bindings."""
    found = materials.report.scripts
    trusted = [script for script in found if script.passage.is_trusted]
    others = [script for script in found if not script.passage.is_trusted][:MAX_OF_STRANGERS]
    gives_ir = materials.has_a_whole_input  # which is nearly always what a script beside it makes

    has_time = True
    for number, script in enumerate((*trusted, *others)):
        if not has_time:
            outcome = Outcome(Ending.LIMIT, note("{} was not run, as another script passed a limit", script.name))
        elif number >= MAX_SCRIPTS and script.passage.is_trusted:
            outcome = Outcome(Ending.LIMIT, note(f"{{}} was not run: the limit is {MAX_SCRIPTS} scripts", script.name))
        else:
            outcome = _outcome_of(script, materials, build, bench)
            has_time = outcome.ending is not Ending.LIMIT
        materials, inputs = with_captures(materials, script, outcome.captures)
        materials = replace(materials, scripts=(*materials.scripts, _summary(script, outcome, inputs, gives_ir)))
    return materials


def _summary(script: PythonScript, outcome: Outcome, inputs: frozenset[str], gives_ir: bool) -> ScriptRun:
    hit_a_limit = outcome.ending is Ending.LIMIT
    # After a compile it works with stand-ins, so an error from there on is not the reporter's.
    lacked_something = outcome.ending is Ending.LACK and not script.runs_the_module
    # Python with no framework mostly hands a file to the compiler, and has been read as that command.
    builds_a_model = script.uses_a_front_end
    is_worth_saying = script.passage.is_trusted and (builds_a_model or not gives_ir)
    has_a_problem = is_worth_saying and (hit_a_limit or lacked_something or not inputs)
    problem = outcome.how + note(".")
    if outcome.ending is Ending.ERROR and script.runs_the_module:
        problem = problem.then(note("It had only a stand-in for IREE's runtime."))
    return ScriptRun(
        script,
        inputs,
        problem=problem if has_a_problem else None,
        is_needed=not gives_ir and script.claim is not Claim.WORKS and (builds_a_model or hit_a_limit),
        hit_a_limit=hit_a_limit,
        stopped_early=problem if script.passage.is_trusted and inputs and outcome.ending is Ending.ERROR else None,
    )


def _outcome_of(found: PythonScript, materials: Materials, build: Build, bench: Workbench) -> Outcome:
    if refusal := _why_it_is_not_run(found, bench):
        return Outcome(Ending.LACK, refusal)
    script = _runnable(found, materials)
    try:
        outcome = bench.exporter.run(script, build)
    except TriageError as error:
        return Outcome(Ending.LIMIT, note("{} could not be run just now: {}", found.name, error))
    if outcome.captures or outcome.ending is not Ending.ERROR or not script.uses_the_bindings:
        return outcome

    # If it works with other bindings, then the reporter has given all that is needed.
    reported, catalog = reported_release(materials.report), bench.compilers.catalog
    other = reported if reported and reported != build and catalog.has(reported) else catalog.releases()[-1]
    try:
        second = bench.exporter.run(script, other)
    except TriageError:
        return outcome
    return second if second.captures else outcome


def _why_it_is_not_run(script: PythonScript, bench: Workbench) -> Note | None:
    """What is known to be in the way before anything is installed."""
    if not bench.settings.triage_run_scripts:
        return note("{} was not run, as this bot is set to run no scripts", script.name)
    if bench.compilers.sandbox.kind == "off":
        return note("{} was not run, as a script needs a sandbox and there is none here", script.name)
    own = {helper.name.removesuffix(".py") for helper in script.helpers}
    frameworks = frameworks_for(script.modules)
    for module in script.source.required:
        if module.partition(".")[0] not in own and not is_available(module, frameworks):
            return needs_a_package(script.name, module)
    return None


def _runnable(script: PythonScript, materials: Materials) -> Script:
    """A script with its command line, and with those of the issue's files that it names."""
    name = safe_name(script.name)
    helpers = [File(helper.name, helper.text.encode()) for helper in script.helpers]
    naming = " ".join((script.text, *script.command.arguments))
    is_compiled = script.command.stdout == PIPE or script.command.stdout.endswith(INPUTS)
    variables = (*script.command.variables, PRINTS_ONLY_IR) if is_compiled else script.command.variables
    return Script(
        File(name, script.source.text.encode()),
        words=(*variables, name, *script.command.arguments),
        other_files=(*helpers, *_files_named_in(naming, script, materials)),
        frameworks=tuple(framework.name for framework in frameworks_for(script.modules)),
        uses_the_bindings=script.uses_the_bindings,
    )


def _files_named_in(text: str, script: PythonScript, materials: Materials) -> Sequence[File]:
    """The attachments and the named IR that a script may read. Strangers supply none to the reporter's."""
    files = materials.trusted_files if script.passage.is_trusted else dict(materials.files)
    for input in materials.inputs:
        if input.passage.is_trusted or not script.passage.is_trusted:
            files |= dict.fromkeys(map(safe_name, input.names), input.file)
    names = {name.removesuffix(".txt") for name in files}
    named = (name for name in sorted(names) if "." in name and name in text and not name.endswith(".py"))
    return [file for name in named if (file := supplied_as(name, files))]
