"""`/try`: run an issue on other builds or with other flags, and leave its verdict as it is."""

from bot.comment.markdown import render
from bot.errors import TriageError
from bot.followups.experiments import run_experiment
from bot.followups.findings import Experiment
from bot.github.commands import Command, Reply, parse_builds_and_flags, record_experiments, require_permission, spec_of
from bot.github.visit import Visit
from bot.github_api.client import Unavailable
from bot.model.triage import Request

MAX_BUILDS = 4


def try_out(visit: Visit, arguments: str) -> Reply:
    asked = parse_builds_and_flags(arguments, MAX_BUILDS)
    specs = [spec_of(name) for name in asked.builds] or [visit.state.request_in_force.compiler]
    rows: list[tuple[str, Experiment | str]] = []  # a build, and what it did or why it could not be run
    with visit.workbench() as bench:
        for spec in specs:
            try:
                found = run_experiment(visit.thread.issue, bench, Request(spec, asked.flags), visit.task.sender)
                rows.append((found.build, found))
            except Unavailable:
                raise
            except TriageError as error:
                rows.append((spec, str(error)))
    rows = list(dict.fromkeys(rows))  # two names may be of one build
    experiments = [found for _, found in rows if isinstance(found, Experiment)]
    status = record_experiments(visit, experiments)
    return Reply(render("replies/tried.md", rows=rows, experiments=experiments, flags=asked.flags, status=status))


COMMAND = Command(
    {"/try [BUILD...] [-- FLAGS]": f"run it on up to {MAX_BUILDS} builds, or with flags added; the verdict stays"},
    try_out,
    for_author=True,
    check=lambda visit, arguments: require_permission(visit, parse_builds_and_flags(arguments, MAX_BUILDS).builds),
)
