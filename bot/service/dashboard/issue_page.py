"""An issue's record as the values of its page and its JSON, and as an archive that repeats its run."""

import base64
import io
import tarfile
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.comment.amending import with_related_line
from bot.comment.bisection_wording import bisection_summary
from bot.comment.experiment_wording import experiment_summary, pull_request_finding
from bot.comment.parts import parts_of
from bot.comment.reduction_wording import reduction_summary, what_changed
from bot.comment.script import Stage, definitions, installing, running
from bot.followups.findings import Bisection, Commit, Findings, Reduction, RegressionTest
from bot.github.current_step import current_step, with_current_step
from bot.github.state import IssueState
from bot.model.attempt import Outcome
from bot.model.build import known_releases, parse_release
from bot.model.files import safe_name
from bot.model.record import BuildOutcome, Bundle, IssueRecord, Writeup
from bot.model.status import FAILING
from bot.model.triage import Related
from bot.resources import TEMPLATES
from bot.service.dashboard.display import advice_for, lead_towards_a_fix
from bot.store.listings import Fields, Listings
from bot.store.verdicts import Verdicts

PREVIEW = 6000  # characters of a log or of IR
NOT_TRIED = "not tried"

# The page shows the comment's own facts and folds, but has a place of its own for those whose labels start so.
_FACTS_SHOWN_APART = ("On ", "Reported", "Related", "Like")
_FOLDS_SHOWN_APART = ("Runs", "Compiler output", "Runtime output", "Regression test", "Experiments", "Bisection")

_VENV = '"${PYTHON:-python3}" -m venv venv\n. venv/bin/activate'
_NOT_ON_PIP = "echo 'pip does not have this build. Put its programs on PATH, and pass --installed.' >&2\nexit 2"


def issue_page(listings: Listings, issue: Fields, writeup: Writeup | None) -> Fields:
    """The values of an issue's page. `writeup` is None once it has been pruned."""
    row = Verdicts(listings.engine).get(issue["repository"], issue["number"])
    record = replace(row.record if row else IssueRecord(), writeup=writeup)
    state = IssueState.from_json(row.memory if row else {})
    step = current_step(issue)
    advice = advice_for(issue, step)
    group_size = listings.group_size(issue["fingerprint"]) if issue["fingerprint"] else 0
    others_in_group = group_size - 1 if issue["state"] == "open" else group_size
    return {
        "issue": with_current_step(issue),
        "status": issue["status"],
        "queue": issue["queue"],
        "advice": {
            "means": advice.means,
            "who": advice.who,
            "how": advice.how,
            "lead": lead_towards_a_fix(issue, record, state.pull_requests),
        },
        "confirmed_by": record.confirmed_by,
        "next_step": vars(step),
        "hint": record.hint,
        "labels": record.labels,
        "group_size": group_size,
        "others_in_group": max(0, others_in_group),
        **_asked_for(state),
        "details": _details(listings, issue, record, writeup) if writeup else None,
    }


def _asked_for(state: IssueState) -> Fields:
    """The corrections, experiments and checked pull requests, which outlast the pruning of the writeup."""
    return {
        "corrections": [vars(correction) | {"value": correction.value[:PREVIEW]} for correction in state.corrections],
        "experiments": [vars(tried) | {"says": experiment_summary(tried)} for tried in state.experiments],
        "pull_requests": [vars(check) | {"says": pull_request_finding(check)} for check in state.pull_requests],
    }


def _details(listings: Listings, issue: Fields, record: IssueRecord, writeup: Writeup) -> Fields:
    bundle, said = writeup.bundle, parts_of(writeup.comment)
    related = [_related(listings, issue, other) for other in record.related]
    return {
        "heading": writeup.heading,
        "lead": said.lead,
        "facts": [fact for fact in said.facts if not fact.label.startswith(_FACTS_SHOWN_APART)],
        "folds": [fold for fold in said.folds if not fold.label.startswith(_FOLDS_SHOWN_APART)],
        "measurement": writeup.measurement,
        "tested": writeup.tested,
        "error": writeup.errors[0].text.removeprefix("error: ") if writeup.errors else "",
        "errors": writeup.errors,
        "loose_ends": writeup.loose_ends,
        "untested": writeup.untested,
        "cases": writeup.cases,
        "notes": writeup.notes,
        "asks": writeup.asks,
        "component_reason": writeup.component_reason,
        "component_is_guess": writeup.component_is_guess,
        "reported_version": writeup.reported_version,
        "related": related,
        "comment": _with_titles(writeup.comment, record, related, issue["repository"]) if record.has_comment else None,
        "releases": _release_strip(writeup.builds),
        **_findings(Findings.from_json(writeup.findings), issue["status"] in FAILING),
        "source": writeup.source,
        "source_url": writeup.source_url,
        "runs": [vars(run) | {"log": run.log[:PREVIEW], "log_is_cut": len(run.log) > PREVIEW} for run in writeup.runs],
        "bundle": {"compiler": bundle.compiler, "argv": bundle.command} if bundle else None,
    }


def _related(listings: Listings, issue: Fields, other: Related) -> Fields:
    repository = other.repository or issue["repository"]
    shown = vars(other) | {"repository": repository, "has_page": False}
    if current := listings.issue(repository, other.number):
        return shown | {"title": current["title"], "state": current["state"], "has_page": True}
    if repository != issue["repository"]:
        return shown | {"title": ""}  # the other repository may have turned private since
    return shown


def _with_titles(comment: str, record: IssueRecord, related: Sequence[Fields], repository: str) -> str:
    """The comment with the titles that the page shows. The job that takes an old one out may not have run yet."""
    current = tuple(replace(other, title=shown["title"]) for other, shown in zip(record.related, related, strict=True))
    if current == record.related:
        return comment
    return with_related_line(comment, replace(record, related=current), repository)


def _release_strip(builds: Sequence[BuildOutcome]) -> list[Fields]:
    """The builds, oldest first, with the releases that lie between them. Nothing is guessed about those."""
    tried = [(release, build) for build in builds if (release := parse_release(build.version))]
    gaps = {
        build.version: [release.version for release in known_releases() if low < release < high]
        for (low, build), (high, _) in pairwise(tried)
    }
    strip: list[Fields] = []
    for build in builds:
        strip.append(vars(build))
        for version in gaps.get(build.version, ()):
            strip.append({"version": version, "result": NOT_TRIED, "says": NOT_TRIED})
    return strip


def _findings(findings: Findings, is_failing: bool) -> Fields:
    bisection, reduction, test = findings.bisection, findings.reduction, findings.regression_test
    investigation = findings.investigation if is_failing else None  # a workaround is no use once the failure is gone
    return {
        "bisection": bisection_summary(_without_links(bisection)) if bisection else None,
        "compare_url": bisection.compare_url if bisection else None,
        "commit": _measured_commit(bisection, bisection.commit) if bisection and bisection.commit else None,
        "no_commit_because": bisection.blurred_by if bisection else "",
        "suspects": [_commit(bisection, suspect) for suspect in bisection.suspects] if bisection else [],
        "reduction": _reduction(reduction) if reduction else None,
        "workarounds": investigation.workarounds if investigation else (),
        "clues": investigation.clues if investigation else (),
        "test": _test(test) if test else None,
    }


def _without_links(bisection: Bisection) -> Bisection:
    """The bisection without the commit and the link, which would be Markdown and have keys of their own."""
    narrowed_to = None if bisection.commit else bisection.narrowed_to
    further = bisection.further_back
    if further:
        further = replace(further, bisection=_without_links(further.bisection))
    return replace(bisection, compare_url=None, commit=None, narrowed_to=narrowed_to, further_back=further)


def _measured_commit(bisection: Bisection, commit: Commit) -> Fields:
    effect = "fixed" if bisection.first_good else "broke"
    return _commit(bisection, commit) | {"effect": effect, "only_moves_llvm": commit.only_moves_llvm}


def _commit(bisection: Bisection, commit: Commit) -> Fields:
    home = bisection.home
    return {
        "sha": commit.sha,
        "title": commit.title,
        "url": f"{home}/commit/{commit.sha}" if home else None,
        "pull_request": commit.pull_request,
        "pull_request_url": f"{home}/pull/{commit.pull_request}" if home and commit.pull_request else None,
    }


def _reduction(reduction: Reduction) -> Fields:
    changes = what_changed(reduction, str)
    return {"summary": reduction_summary(reduction), "changes": changes, "text": reduction.text[:PREVIEW]}


def _test(test: RegressionTest) -> Fields:
    return {
        "name": test.name,
        "folder": test.folder,
        "text": test.text[:PREVIEW],
        "text_is_cut": len(test.text) > PREVIEW,
        "fails_on": test.seen(Outcome.FAILS),
        "passes_on": test.seen(Outcome.PASSES),
    }


def bundle_archive(writeup: Writeup, folder: str) -> bytes:
    """The .tar.gz of a writeup that has a bundle, and was loaded with its input."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for name, content in _files(writeup).items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size = len(content)
            member.mode = 0o755 if name == "reproduce.sh" else 0o644
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def _files(writeup: Writeup) -> dict[str, bytes]:
    bundle = writeup.bundle
    assert bundle
    run = None if bundle.run_index is None else writeup.runs[bundle.run_index]
    # The issue's own files have a folder to themselves, so that none can take the script's name.
    files = {f"input/{safe_name(name)}": base64.b64decode(content) for name, content in bundle.extras.items()}
    files[f"input/{safe_name(bundle.input_name)}"] = bundle.input
    files["expected.log"] = run.log.encode() if run else b""
    files["reproduce.sh"] = _script(bundle, hangs=run is not None and run.outcome == "timeout").encode()
    if test := Findings.from_json(writeup.findings).regression_test:
        for name in test.needs:
            if f"input/{name}" in files:
                files[f"test/{safe_name(name)}"] = files[f"input/{name}"]
        files[f"test/{safe_name(test.name)}"] = test.text.encode()
    return files


def _script(bundle: Bundle, hangs: bool) -> str:
    commands = tuple(filter(None, (bundle.command, bundle.run_command)))
    steps = [_NOT_ON_PIP]
    if release := parse_release(bundle.compiler):
        steps = [_VENV, *dict.fromkeys(installing(release, argv[0]) for argv in commands)]
    template = (TEMPLATES / "dashboard/reproduce.sh.txt").read_text(encoding="utf-8")
    stage = Stage(bundle.compiler, commands, hangs=hangs, hides_its_error=bundle.hides_its_error, check=bundle.check)
    command = f"{definitions(stage)}\n{running(stage)}".strip()
    return template.format(install=textwrap.indent("\n".join(steps), "    "), command=command)
