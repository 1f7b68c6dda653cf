"""The comment's script: the runs that show a triage's failure, and what its reader must supply."""

from dataclasses import dataclass

from bot.comment.markdown import code
from bot.comment.script import Stage, script_for
from bot.compiler.build_names import in_words
from bot.compiler.run import Outcome
from bot.triage.attempt import Attempt
from bot.triage.result import Triage

_ARTIFACT = "install the wheels in its CI artifact `linux_x86_64_release_packages`"


@dataclass(frozen=True)
class Instructions:
    lead: str  # Markdown
    script: str


def run_it_yourself(triage: Triage, room: int) -> Instructions:
    """Where the target no longer shows the failure, the build that does goes first."""
    case = triage.case
    assert case and case.target
    attempts = [*([case.witness] if case.witness and not triage.is_failing else []), case.target]
    is_silent = any(attempt.run.outcome is not Outcome.ERROR for attempt in attempts)
    script = script_for([_stage(attempt) for attempt in attempts], room, triage.issue, says_status=is_silent)
    builds = ", then ".join(str(attempt.release) for attempt in attempts)
    lead = [f"Paste this into a shell in an empty folder. It runs {builds}, without a sandbox."]
    lead += map(_how_to_get, script.uninstalled)
    if script.missing:
        lead.append(f"First save {', '.join(map(code, script.missing))} there: it is too large to write out.")
    return Instructions(" ".join(lead), script.text)


def _stage(attempt: Attempt) -> Stage:
    files = (attempt.invocation.input, *attempt.other_files)
    return Stage(attempt.release.version, attempt.commands, files, hangs=attempt.run.timed_out)


def _how_to_get(build: str) -> str:
    if build.startswith("/"):
        return "First put the local build's programs on `PATH`."
    return f"First put the programs of {in_words(build)} on `PATH`: build it, or {_ARTIFACT}."
