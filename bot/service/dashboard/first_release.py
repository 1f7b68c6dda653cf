"""The first release stored no synopsis. Until a sweep stores one, it is read from the comment that was stored."""

import re

from bot.comment.synopsis import BuildOutcome, RunSummary, ShownError, Synopsis, as_note
from bot.diagnosis.signatures import built_in_signatures
from bot.followups.findings import Findings
from bot.model.attempt import Outcome
from bot.model.build import Release, parse_release
from bot.note import note
from bot.store.verdicts import Details, VerdictRow

_ERROR = re.compile(r"^(?:On (.{1,60}) it was\n|(The report has)\n)?(`{3,})\n((?s:.){0,900}?)\n\3$", re.MULTILINE)
_BUILDS = re.compile(r"^<details><summary>Runs \((.*)\)</summary>$", re.MULTILINE)
_RUN = re.compile(r"^- \*\*(?:nightly )?([\w.]+)\*\* ([^:`]{1,200}): `", re.MULTILINE)
_ASKS = re.compile(r"^[^\n]{0,80}(?:please add|would help to have):\n((?:- .*\n)+)", re.MULTILINE)


def stored_synopsis(details: Details) -> Synopsis:
    if details.synopsis:
        return Synopsis.from_json(details.synopsis)
    result, comment = details.result, details.result["comment"]
    answer, listed, runs = comment.partition("\n<details")[0], _BUILDS.search(comment), result["runs"]
    builds = [_outcome(*one.removeprefix("nightly ").split(": ", 1)) for one in listed[1].split(", ")] if listed else []
    bisection, asks = Findings.from_json(details.findings).bisection, _ASKS.search(answer)
    # Its bisection of a different failure gives "fails" another meaning than the runs do.
    steps = bisection.steps if bisection and result["status"] != "different-failure" else ()
    known = {step.version: BuildOutcome(step.version, step.result, step.result.value) for step in steps}
    known |= {build.version: build for build in builds}
    said = [says for _, says in _RUN.findall(comment.rpartition("<summary>Runs")[2])]
    said = said if len(said) == len(runs) else [run["outcome"].replace("ok", "compiles") for run in runs]
    same = [n for n, run in enumerate(runs) if (run["compiler"], run["argv"]) == (details.compiler, details.command)]
    return Synopsis(
        heading=answer.partition("### ")[2].partition("\n")[0],
        errors=tuple(_error(found, result["compiler"]) for found in _ERROR.finditer(answer)),
        builds=tuple(known[version] for version in sorted(filter(parse_release, known), key=Release)),
        runs=tuple(RunSummary(says, note("{}", run["argv"][1])) for says, run in zip(said, runs, strict=True)),
        leading_run=next((n for n in same if "cannot read" not in said[n]), next(iter(same), None)),
        loose_ends=tuple(note("{}", text) for text in result.get("loose_ends", ())),
        asks=tuple(as_note(line.removeprefix("- ")) for line in asks[1].splitlines()) if asks else (),
    )


def stored_hint(verdict: VerdictRow | None, details: Details | None) -> str:
    """The first release stored no hint, and gave that of the verdict's signature, even once the details were pruned."""
    if details and details.synopsis:
        return Synopsis.from_json(details.synopsis).hint
    if not verdict or verdict.memory.get("rules"):  # only later releases note the version of their rules
        return ""
    return next((signature.hint for signature in built_in_signatures() if signature.id == verdict.signature), "")


def _error(found: re.Match[str], target: str) -> ShownError:
    control, is_pasted, _, text = found.groups()
    if is_pasted:
        return ShownError(text, "report")
    return ShownError(text, "control", control) if control else ShownError(text, "target", target)


def _outcome(version: str, says: str) -> BuildOutcome:
    if says == "compiles":
        return BuildOutcome(version, Outcome.PASSES, says)
    if says.startswith(("fails", "crashes", "hangs")):
        return BuildOutcome(version, Outcome.FAILS_DIFFERENTLY if "another way" in says else Outcome.FAILS, says)
    return BuildOutcome(version, Outcome.NO_ANSWER, says)
