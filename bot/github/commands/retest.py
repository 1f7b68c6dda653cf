"""`/retest`: run an issue again, for a new verdict or as an experiment."""

from dataclasses import replace

from bot.builds.build_names import BuildKind, parse_build
from bot.builds.compilers import Compilers
from bot.comment import wording
from bot.comment.experiment_wording import experiment_summary
from bot.comment.markdown import render, sentence
from bot.comment.replies import changed_verdict
from bot.followups.experiments import as_experiment
from bot.github.commands import (
    Command,
    Reply,
    UsageError,
    parse_builds_and_flags,
    record_experiments,
    require_permission,
    spec_of,
)
from bot.github.fix_checks import check_as_asked
from bot.github.publish import publish, report_link
from bot.github.visit import Visit
from bot.model.triage import Request, Triage
from bot.triage.pipeline import triage_issue


def parse_request(arguments: str) -> Request:
    asked = parse_builds_and_flags(arguments, most_builds=1)
    if any(name.kind is BuildKind.FOLDER for name in asked.builds):
        raise UsageError("A folder can be tested only from the command line")
    return Request(spec_of(asked.builds[0]) if asked.builds else "nightly", asked.flags)


def retest(visit: Visit, arguments: str) -> Reply:
    request = parse_request(arguments)
    is_of_a_pull_request = parse_build(request.compiler).kind is BuildKind.PULL_REQUEST and not request.flags
    if is_of_a_pull_request and (answer := check_as_asked(visit, request.compiler)):
        return Reply(answer)
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        if in_force := _as_the_one_in_force(request, triage, visit.state.request_in_force, bench.compilers):
            if in_force != request:
                triage = triage_issue(visit.thread.issue, bench, in_force)
            visit.live.stage(replace(visit.state, large_links=tuple(sorted(bench.large_files.granted))))
            return _publish_verdict(visit, triage, in_force)
        found = as_experiment(triage, bench, request, visit.task.sender)
    summary = sentence(experiment_summary(replace(found, left_out=())))  # the reply names those at length
    return Reply(
        render("replies/experiment.md", summary=summary, found=found, status=record_experiments(visit, [found]))
    )


def _publish_verdict(visit: Visit, triage: Triage, request: Request) -> Reply:
    """Make the triage the issue's verdict, and say how that differs from the one before."""
    before, had_a_comment = visit.state, bool(visit.thread.reports)
    if not had_a_comment and not visit.thread.stopped_by:  # only a reply can end a stop
        visit.live.stage(replace(before, answered_by_comment=visit.task.reply_key))
    visit.live.index(triage)
    publish(visit, triage, request, asked=True)

    findings, link = visit.state.findings_for(triage), report_link(visit)
    if before.record.status and before.status_changes_with(triage):
        return Reply(changed_verdict(triage, findings, before.record.status, link))
    summary = wording.summary(triage, findings)
    if had_a_comment and before.has_the_result_of(triage):
        summary = f"Nothing has changed. {summary}"
    return Reply(render("replies/done.md", summary=summary, link=link))


def _as_the_one_in_force(request: Request, triage: Triage, in_force: Request, compilers: Compilers) -> Request | None:
    """The issue's own build and flags, if that is what was asked for, by whatever name. All else is an experiment."""
    if request in (Request(), in_force):
        return request
    is_the_same = triage.build and triage.build == compilers.target(in_force.compiler).release
    return in_force if is_the_same and not request.flags else None


COMMAND = Command(
    {"/retest [BUILD] [-- FLAGS]": "run the issue again; with another build or a flag, the verdict stays"},
    retest,
    for_author=True,
    check=lambda visit, arguments: require_permission(visit, parse_builds_and_flags(arguments, most_builds=1).builds),
)
