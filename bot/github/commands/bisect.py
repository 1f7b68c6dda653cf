"""`/bisect`: find the build, and then the commit, that fixed or broke an issue."""

import re
from dataclasses import replace

from bot.builds.build_names import BuildKind, parse_build
from bot.comment.bisection_wording import bisection_summary
from bot.comment.markdown import render
from bot.errors import TriageError
from bot.followups import bisection
from bot.followups.findings import Findings
from bot.github.commands import Command, Reply, UsageError, require_permission
from bot.github.publish import report_link
from bot.github.searches import search_as_asked
from bot.github.visit import Visit
from bot.model.triage import Triage
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

_BETWEEN_BUILDS = re.compile(r"(?:[\s,`\u2026]|\.{2,})+")  # Git writes a range as A..B, and GitHub as A...B


def ends_in(visit: Visit, arguments: str) -> list[str]:
    """The two builds that the arguments name, or none. Raises UsageError or Refused."""
    words = [word for word in _BETWEEN_BUILDS.split(arguments) if word and word.lower() not in ("from", "to", "and")]
    if len(words) not in (0, 2):
        raise UsageError("It takes two builds, as in 3.0.0..3.9.0, or none")
    try:
        names = list(map(parse_build, words))
    except TriageError as error:
        raise UsageError(f"One end is not a build: {error}") from None
    require_permission(visit, names)
    return words


def bisect(visit: Visit, arguments: str) -> Reply:
    def search(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
        ends = bisection.ends_named(names[0], names[1], triage.issue, bench) if names else None
        return replace(findings, bisection=bisection.bisect(triage, bench, ends))

    names = ends_in(visit, arguments)
    if any(parse_build(name).kind is BuildKind.PULL_REQUEST for name in names):
        # What a stranger's build says is answered, and never stored as a finding, which could move a label.
        with visit.workbench(prefer_stored=True) as bench:
            triage = triage_issue(visit.thread.issue, bench, visit.state.request_in_force)
            found, link = search(triage, bench, Findings()).bisection, None
    else:
        found, link = search_as_asked(visit, search).bisection, report_link(visit)
    assert found
    step = visit.state.record.next_step if link and found.first_good else None  # a fix calls for someone to close it
    return Reply(render("replies/done.md", summary=bisection_summary(found), link=link, step=step and step.text))


COMMAND = Command(
    {"/bisect [FROM TO]": "find the build, and then the commit, that fixed it or broke it"},
    bisect,
    slow=True,
    check=ends_in,
)
