from dataclasses import replace

from bot.builds.build_names import BuildKind, parse_build
from bot.builds.compilers import Compilers
from bot.comment import wording
from bot.comment.markdown import render
from bot.followups.experiments import as_experiment
from bot.github.commands import Command, Reply, UsageError
from bot.github.experimenting import as_asked, keep, parse_wish, require_the_right
from bot.github.fix_checks import check_as_asked
from bot.github.publish import publish, report_link
from bot.github.visit import Visit
from bot.model.triage import Request, Triage
from bot.triage.pipeline import triage_issue


def parse_request(arguments: str) -> Request:
    wish = parse_wish(arguments, most_builds=1)
    if any(name.kind is BuildKind.FOLDER for name in wish.builds):
        raise UsageError
    return Request(as_asked(wish.builds[0]) if wish.builds else "nightly", wish.flags)


def retest(visit: Visit, arguments: str) -> Reply:
    request = parse_request(arguments)
    is_of_a_pull_request = parse_build(request.compiler).kind is BuildKind.PULL_REQUEST and not request.flags
    if is_of_a_pull_request and (answer := check_as_asked(visit, request.compiler)):
        return Reply(answer)
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        if standing := _as_standing(request, triage, visit.state.standing_request, bench.compilers):
            triage = triage if standing == request else triage_issue(visit.thread.issue, bench, standing)
            visit.live.index(triage)
            publish(visit, triage, standing, asked=True)
            summary = wording.summary(triage, visit.state.findings_for(triage))
            return Reply(render("replies/done.md", summary=summary, link=report_link(visit)))
        found = as_experiment(triage, bench, request, visit.task.sender)
    summary = wording.experiment_summary(replace(found, left_out=()))  # the reply names those at length
    return Reply(render("replies/experiment.md", summary=summary, found=found, status=keep(visit, [found])))


def _as_standing(request: Request, triage: Triage, standing: Request, compilers: Compilers) -> Request | None:
    """The standing target, if that is what was asked for, by whatever name. Anything else is an experiment."""
    if request in (Request(), standing):
        return request
    is_the_same = triage.build and triage.build == compilers.target(standing.compiler).release
    return standing if is_the_same and not request.flags else None


COMMAND = Command(
    {"/retest [BUILD] [-- FLAGS]": "run it again; any other build or flag is an experiment"},
    retest,
    for_author=True,
    check=lambda visit, arguments: require_the_right(visit, parse_wish(arguments, most_builds=1).builds),
)
