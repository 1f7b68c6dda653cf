"""Whether a pull request fixes an issue, with the commit of main that it was merged onto as the control."""

from dataclasses import replace

from bot.compiler.artifact import unpacked_in
from bot.compiler.ci_builds import PullRequestBuild
from bot.errors import TriageError
from bot.followups.effect import Effect, try_on
from bot.followups.pull_request_finding import Finding, PullRequestCheck
from bot.github_api.errors import Unavailable
from bot.triage.result import Triage
from bot.triage.workbench import Workbench

MAX_DETAIL = 200


def not_run(build: PullRequestBuild, repository: str, subject: str) -> PullRequestCheck:
    return PullRequestCheck(repository, build.pull.number, build.pull.head, build.artifact.id, subject, Finding.NOT_RUN)


def check_pull_request(build: PullRequestBuild, triage: Triage, bench: Workbench) -> PullRequestCheck:
    """Raises Unavailable where GitHub is, so that the job is tried again."""
    compilers, finding = bench.compilers, Finding.NO_ANSWER
    check = not_run(build, compilers.ci.upstream.name, triage.subject)
    try:
        compiler = compilers.get(build)
        with compiler.held():
            merge, tried = unpacked_in(compiler.site).commit, try_on(build, triage, bench)
        if tried.effect is not Effect.PASSES:
            findings = {Effect.STILL_FAILS: Finding.STILL_FAILS, Effect.FAILS_DIFFERENTLY: Finding.FAILS_DIFFERENTLY}
            finding = (
                Finding.FAILS_DIFFERENTLY if tried.effect is Effect.BREAKS else findings.get(tried.effect, finding)
            )
            return replace(check, finding=finding, detail=tried.detail[:MAX_DETAIL])
        finding, base = Finding.BASE_UNCLEAR, compilers.ci.base_of(build, merge)
        check = replace(check, base=base.version)
        compilers.get(base)
        control = try_on(base, triage, bench)
    except Unavailable:
        raise
    except TriageError as error:
        return replace(check, finding=finding, detail=str(error)[:MAX_DETAIL])
    finding = {Effect.STILL_FAILS: Finding.FIXES, Effect.PASSES: Finding.BASE_PASSES}.get(control.effect, finding)
    return replace(check, finding=finding, detail=control.detail[:MAX_DETAIL])
