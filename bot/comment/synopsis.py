"""What the comment says, as values. They are stored with the verdict, and every page is a view of them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from bot.comment import runs, wording
from bot.diagnosis.failure import Failure
from bot.diagnosis.sameness import likeness
from bot.followups.findings import Bisection, Findings, Measurement
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Release, parse_release
from bot.model.case import Case
from bot.model.run import Run
from bot.model.status import PROVEN, Status
from bot.model.triage import Triage
from bot.note import Note

MAX_BUILDS = 80

_AFTER_ALL = Release("99.999.999")

_CODE = re.compile(r"(?<!`)(`+)(?!`) ?(.{1,2100}?) ?(?<!`)\1(?!`)")


@dataclass(frozen=True)
class BuildOutcome:
    version: str
    result: Outcome  # FAILS is the issue's own failure
    says: str  # in the comment's words

    @property
    def passes(self) -> bool:
        return self.result is Outcome.PASSES


def outcomes_of(triage: Triage, findings: Findings, known: Sequence[BuildOutcome]) -> tuple[BuildOutcome, ...]:
    """Oldest first."""
    if not (case := triage.case):
        return ()
    attempts = sorted(filter(None, (*case.controls, case.current)), key=lambda attempt: attempt.build)
    run = [BuildOutcome(one.build.version, _result(one, case), case.describe(one.run)) for one in attempts]
    bisected = (
        [_of_step(step, bisection, case) for step in bisection.steps] if (bisection := findings.bisection) else []
    )
    latest = {one.version: one for one in (*known, *bisected, *run)}
    places = dict(place for some in (run, known, bisected) for place in _places(some))
    ordered = [latest[version] for version in sorted(latest, key=places.__getitem__)]
    # Each sweep adds a nightly. Of a row that did the same, the ends say it all.
    needless = {
        one.version
        for before, one, after in zip(ordered, ordered[1:], ordered[2:], strict=False)
        if before.result == one.result == after.result and "rc" in one.version and one not in (*run, *bisected)
    }
    return tuple(one for one in ordered if one.version not in needless)[-MAX_BUILDS:]


def _result(attempt: Attempt, case: Case) -> Outcome:
    if attempt.passed_in_full:
        return Outcome.PASSES
    now = case.current.failure if case.current else None
    if attempt is case.current and case.status in (Status.REPRODUCED, Status.DIFFERENT_FAILURE):
        return Outcome.FAILS if case.status is Status.REPRODUCED else Outcome.FAILS_DIFFERENTLY
    if case.is_as_reported(attempt.run):
        return Outcome.FAILS
    if attempt.failure is None:
        return Outcome.NO_ANSWER
    is_like_now = now is not None and bool(likeness(now, attempt.failure))
    if case.status is Status.REPRODUCED:
        return Outcome.FAILS if is_like_now else Outcome.FAILS_DIFFERENTLY
    return Outcome.FAILS_DIFFERENTLY if case.reported or is_like_now else Outcome.FAILS


def _of_step(step: Measurement, bisection: Bisection, case: Case) -> BuildOutcome:
    """A bisection follows today's failure, which for a different failure is not the reported one."""
    then = case.failing_control.run.failure if case.failing_control else None
    if case.status is Status.DIFFERENT_FAILURE and step.result is Outcome.FAILS:
        return BuildOutcome(step.version, Outcome.FAILS_DIFFERENTLY, "fails as it does now")
    if case.status is Status.DIFFERENT_FAILURE and then and step.detail and then.summary.startswith(step.detail):
        return BuildOutcome(step.version, Outcome.FAILS, "fails as reported")
    return BuildOutcome(step.version, step.result, bisection.says(step.result))


def _places(builds: Sequence[BuildOutcome]) -> Iterator[tuple[str, tuple[Release, int]]]:
    """A commit's name does not say when it was built. It stands just before the release that follows it here."""
    following, distance = _AFTER_ALL, 0
    for build in reversed(builds):
        release = parse_release(build.version)
        following, distance = (release, 0) if release else (following, distance - 1)
        yield build.version, (following, distance)


@dataclass(frozen=True)
class ShownError:
    text: str
    source: Literal["target", "control", "report", "limit"]
    build: str = ""  # none for what the reporter pasted


@dataclass(frozen=True)
class RunSummary:
    says: str
    input: Note  # tells the inputs and commands apart
    is_set_aside: bool = False  # the verdict does not rest on it
    limit: str = ""


@dataclass(frozen=True)
class Synopsis:
    """It outlives a deploy: give a new field a default, and never rename one."""

    heading: str
    errors: tuple[ShownError, ...] = ()  # first the one that the heading speaks of
    builds: tuple[BuildOutcome, ...] = ()  # with the case that decides, oldest first
    runs: tuple[RunSummary, ...] = ()  # one for each of the triage's
    leading_run: int | None = None  # the place among them of the one that the bundle repeats
    cases: tuple[Note, ...] = ()  # where there are several
    loose_ends: tuple[Note, ...] = ()
    untested: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    asks: tuple[Note, ...] = ()
    hint: str = ""
    component_reason: Note | None = None
    component_is_guess: bool = False
    source_url: str = ""
    related_titles: tuple[str, ...] = ()
    subject: str = ""  # digests of the input, command and failure, and of the first two alone
    reproducer: str = ""
    measurement: Note | None = None  # of a proof: the input and both builds
    tested: Note | None = None

    def to_json(self) -> dict[str, Any]:
        return dict(_ADAPTER.dump_python(self, mode="json"))

    @staticmethod
    def from_json(record: dict[str, Any]) -> "Synopsis":
        return _ADAPTER.validate_python(record)


_ADAPTER = TypeAdapter(Synopsis)


def synopsis_of(triage: Triage, findings: Findings, earlier: Synopsis | None = None) -> Synopsis:
    """What `earlier` knew of other builds is kept, as far as it still applies."""
    heading, case, leading = wording.headline(triage, findings), triage.case, leading_attempt(triage)
    summaries = tuple(_summary(run, one, triage) for one in triage.all_cases for run in one.runs)
    if triage.status is Status.NOT_APPLICABLE:
        return Synopsis(heading, runs=summaries)
    reproducer, measured = _digest(case), wording.measurement(triage)
    is_same_failure = earlier is not None and earlier.subject == triage.subject
    known = earlier.builds if earlier and (is_same_failure or earlier.reproducer == reproducer) else ()
    own_notes = (case.reason, *case.reproducer.source * case.reproducer.is_rebuilt) if case else ()
    has_hint = wording.signature_says_more(triage) and triage.status not in (*PROVEN, Status.DIFFERENT_FAILURE)
    return Synopsis(
        heading,
        errors=_errors(triage),
        builds=outcomes_of(triage, findings, [one for one in known if is_same_failure or one.passes]),
        runs=summaries,
        leading_run=next((n for n, run in enumerate(triage.runs) if leading and run is leading.run), None),
        cases=tuple(_case_line(one, triage) for one in triage.cases if len(triage.cases) > 1),
        loose_ends=triage.loose_ends,
        untested=tuple(map(as_note, runs.untested(triage))),
        notes=tuple(filter(None, (*own_notes, *triage.notes, *(leading.changes if leading else ())))),
        asks=triage.asks,
        hint=triage.signature.hint if triage.signature and has_hint else "",
        component_reason=triage.component.reason if triage.component else None,
        component_is_guess=bool(triage.component and triage.component.is_guess),
        source_url=triage.source.url if triage.source else "",
        related_titles=tuple(one.title for one in triage.related),
        subject=triage.subject,
        reproducer=reproducer,
        measurement=as_note(measured) if measured else None,
        tested=as_note(wording.tested(triage)) if measured else None,
    )


def leading_attempt(triage: Triage) -> Attempt | None:
    """The one that shows the failure: the target's, or where that is gone, the control's."""
    if not (case := triage.case):
        return None
    return (
        case.failing_control if case.failing_control and case.current and not case.current.run.failure else case.current
    )


def as_note(markdown: str) -> Note:
    """A line of the comment, whose code spans are all that is not ours."""
    parts = _CODE.split(markdown)
    return Note("{}".join(ours.replace("{}", "{ }") for ours in parts[::3]), tuple(parts[2::3]))


def json_value(value: object) -> object:
    """For `json.dumps`: a sentence, a time, or a dataclass."""
    return value.isoformat() if isinstance(value, datetime) else str(value) if isinstance(value, Note) else vars(value)


def _errors(triage: Triage) -> tuple[ShownError, ...]:
    case, shown, earlier = triage.case, wording.failure_shown(triage), _earlier_failure(triage)
    target, witness = (case.current, case.failing_control) if case else (None, None)
    found = []
    if target and target.run.limit and not shown:
        found.append(ShownError(f"stopped at {target.run.limit}", "limit", str(target.build)))
    for failure in filter(None, (shown, earlier)):
        text = wording.error_line(failure)[: wording.MAX_ERROR + 200]
        if target and failure is target.run.failure:
            found.append(ShownError(text, "target", str(target.build)))
        else:
            found.append(ShownError(text, "control", str(witness.build)) if witness else ShownError(text, "report"))
    return tuple(found)


def _earlier_failure(triage: Triage) -> Failure | None:
    case, shown = triage.case, wording.failure_shown(triage)
    then = case.failing_control.run.failure if case and case.failing_control else next(iter(triage.reported), None)
    is_news = then and then is not shown and triage.status is not Status.REPRODUCED and (shown or not then.is_vague)
    return then if is_news else None


def _digest(case: Case | None) -> str:
    own = case.reproducer if case else None
    return hashlib.sha256(repr(own and (own.tool, own.flags, own.input.digest, own.prelude)).encode()).hexdigest()[:16]


def _summary(run: Run, case: Case, triage: Triage) -> RunSummary:
    is_set_aside = not any(case is one for one in triage.cases)
    return RunSummary(case.describe(run), as_note(runs.name_of(case, triage)), is_set_aside, run.limit)


def _case_line(case: Case, triage: Triage) -> Note:
    outcome = case.describe(case.current.run) if case.current else "was not run"
    return as_note(f"{runs.name_of(case, triage)} {outcome}")
