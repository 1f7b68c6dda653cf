"""What happens in the demo's repository. Every run is real; the commits and the pull request are made up."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from bot.github.sweep import sweep, sweep_target
from bot.github.tasks import Task, TaskKind
from bot.report.issue_files import read_issues
from bot.store.verdicts import Verdicts
from tests.support.direct import Direct
from tests.support.fake_github import fake_github
from tests.support.reports import FAILING, FIXED, NO_INPUT, RIGHT_COMMAND, WRONG_COMMAND

ROOT = Path(__file__).resolve().parents[1]
REPOSITORY = "demo/examples"
# With examples/, these fill every queue.
CASES = (
    "version-arrow",
    "scatter-heredoc-error-changed",
    "fixed-compile-plus-runtime-fault",
    "cpu-sort-stack-limit-op-changed",
    "irfft-bare-command-no-version",
    "na-feature-request",
    "assertion-source-build",
    "hip-only-wrong-row-max",
    "powf-negative-base-nan",
)


def tell(engine, bisecting, **settings):
    with fake_github() as github:
        repository = github.repository(REPOSITORY)
        own = {"triage_upstream": REPOSITORY, "triage_repositories": (), "triage_dry_run": False}
        bot = Direct(github, engine, **settings, **own)
        files = {path.stem: path for path in sorted(ROOT.glob("examples/*.md"))}
        files |= {name: ROOT / "tests/cases" / name / "issue.md" for name in CASES}
        texts = {name: (issue.title, issue.body) for name, path in files.items() for issue in read_issues(path)}
        texts |= {"solve": FAILING, "no input": ("Cholesky's solver fails too", NO_INPUT[1]), "wrong": WRONG_COMMAND}
        texts["to confirm"] = FIXED
        issues = {name: repository.open(*text, announce=False) for name, text in texts.items()}

        for name, issue in issues.items():
            # One was last seen when 3.0.0 was the newest build, so that the sweep has something to find.
            compiler = "3.0.0" if name == "sitofp" else "nightly"
            bot.run([Task(TaskKind.ADOPT, REPOSITORY, issue.number, "demo", compiler=compiler)])
            click.echo(f"#{issue.number} {bot.verdict(issue).status}: {issue.title}")

        say(bot, issues["wrong"], f"/triage command `{RIGHT_COMMAND}`")
        say(bot, issues["to confirm"], "/triage confirm")
        say(bot, issues["solve"], "/try 3.0.0 3.1.0")
        say(bot, issues["version-arrow"], "/test")
        click.echo("Sweeping")
        sweep(bot.bot, sweep_target(bot.bot), bot.run)
        if bisecting:
            make_up_commits(repository.history)
            for name in ("sitofp", "version-arrow", "powf-negative-base-nan"):
                say(bot, issues[name], "/bisect")
        check_a_pull_request(bot, repository, issues["solve"])

        long_ago = datetime.now(UTC) - timedelta(days=20)
        Verdicts(engine).update(REPOSITORY, issues["no input"].number, triaged_at=long_ago, status_since=long_ago)


def say(bot, issue, command):
    click.echo(f"#{issue.number}: {command}")
    issue.comment(command)
    bot.settle()


def make_up_commits(history):
    """Their CI artifacts hold the real 3.0.0 and 3.1.0."""
    history.released("3.0.0")
    history.commit("A made-up commit that holds 3.0.0", holds="3.0.0")
    history.commit("A made-up commit that holds 3.1.0", holds="3.1.0")
    history.released("3.1.0")


def check_a_pull_request(bot, repository, issue):
    click.echo(f"#{issue.number}: a pull request")
    repository.history.commit("A made-up base", holds="3.1.0")
    bot.restart(triage_follow_ups=True)
    repository.history.open_pull(f"Fixes #{issue.number}").build("3.1.0")
    bot.settle()
