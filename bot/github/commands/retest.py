import re
import shlex

from bot.comment.markdown import render
from bot.comment.render import headline
from bot.comment.wording import experiment_summary
from bot.compiler.build_names import BuildKind, BuildName
from bot.followups.experiment import as_experiment
from bot.github.build_rights import refusal
from bot.github.commands import Command, Refused, Reply, UsageError
from bot.github.publish import publish, publish_state, report_link
from bot.github.pull_requests import check_as_asked
from bot.github.state import IssueState
from bot.github.stored_verdict import index
from bot.github.visit import Visit
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request, Triage
from bot.triage.workbench import Workbench

_ARGUMENTS = re.compile(
    r"(?:(?P<name>nightly|stable|reported|(?:#|pr:)\d{1,9})|v?(?P<version>\d{1,8}\.[\da-z.]{1,30}))?(?:(?:^|\s+)--\s+(?P<flags>-.*))?",
    re.IGNORECASE | re.ASCII,
)


def parse_request(arguments: str) -> Request:
    found = _ARGUMENTS.fullmatch(arguments)
    if not found:
        raise UsageError
    try:
        flags = tuple(shlex.split(found["flags"] or ""))
    except ValueError:
        raise UsageError from None
    return Request(compiler=(found["name"] or found["version"] or "nightly").lower(), flags=flags)


def check(visit: Visit, arguments: str) -> None:
    spec = parse_request(arguments).compiler
    if spec.startswith(("#", "pr:")) and (why := refusal(visit, BuildName(BuildKind.PULL_REQUEST, spec))):
        raise Refused(why)


def retest(visit: Visit, arguments: str) -> Reply:
    request, state = parse_request(arguments), visit.memory
    is_of_a_pull_request = request.compiler.startswith(("#", "pr:")) and not request.flags
    if is_of_a_pull_request and (answer := check_as_asked(visit, request.compiler)):
        return Reply(answer)
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        if standing := _standing_request(request, triage, state, bench):
            triage = triage if standing == request else triage_issue(visit.thread.issue, bench, standing)
            index(visit, triage)
            publish(visit, triage, standing, asked=True)
            return Reply(render("replies/done.md", summary=headline(triage), link=report_link(visit)))
    experiment = as_experiment(triage, request.flags, visit.task.sender)
    if state:
        publish_state(visit, state.with_experiment(experiment))
    status = state.baseline if state and visit.thread.reports else None
    return Reply(render("replies/experiment.md", summary=experiment_summary(experiment), status=status))


def _standing_request(request: Request, triage: Triage, state: IssueState | None, bench: Workbench) -> Request | None:
    """The standing target, if that is what was asked for, by whatever name. Anything else is an experiment."""
    standing = state.standing_request if state else Request()
    if request in (Request(), standing):
        return request
    is_the_same = triage.target and triage.target.release == bench.compilers.target(standing.compiler).release
    return standing if is_the_same and not request.flags else None


COMMAND = Command(
    {"/retest [nightly|stable|reported|VERSION] [-- FLAGS]": "run it again; any other build or flag is an experiment"},
    retest,
    for_author=True,
    check=check,
)
