"""The sentences on runs that leave the verdict as it is: experiments, and pull requests."""

from bot.builds.build_names import in_words
from bot.comment.markdown import one_line, sentence
from bot.followups.findings import Experiment, Finding, PullRequestCheck
from bot.note import Note, literally, note


def experiment_summary(experiment: Experiment) -> Note:
    """What an experiment ran, and what came of it."""
    summary = note(f"On {literally(experiment.build)}")
    if experiment.flags:
        summary += note(" with {}", one_line(" ".join(experiment.flags), 120))
    summary += note(f" it {literally(experiment.outcome).replace('stopped', 'is stopped')}")
    summary += note(": {}.", one_line(experiment.error, 160)) if experiment.error else note(".")
    if experiment.left_out:
        left_out = one_line(" ".join(experiment.left_out), 80)
        summary += note(" It ran without {}, which that build lacks or the bot refuses.", left_out)
    return summary


def pull_request_line(check: PullRequestCheck) -> str:
    """The comment's line on a pull request. Its link, by way of redirect.github.com, leaves no trace there."""
    link = f"[{check.number}](https://redirect.github.com/{check.repository}/pull/{check.number})"
    return f"**Pull request** {link} {sentence(pull_request_finding(check))}"


def pull_request_finding(check: PullRequestCheck) -> Note:
    """What a pull request's build does, to follow its name."""
    base = literally(in_words(check.base)) if check.base else ""
    detail = note("{}", one_line(check.detail, 200)) if check.detail else note("")
    retest = note("a maintainer's {}", f"/retest #{check.number}")
    result = {
        Finding.FIXES: note(f"passes there and fails on its base, {base}"),
        Finding.BASE_PASSES: note(f"passes there, but so does its base, {base}"),
        Finding.BASE_UNCLEAR: detail.within("passes there, but its base did not show the failure: {}"),
        Finding.STILL_FAILS: note("still fails"),
        Finding.FAILS_DIFFERENTLY: detail.within("fails differently: {}"),
        Finding.NO_ANSWER: detail.within("gives no answer: {}"),
        Finding.NOT_RUN: retest.within("is a fork's build, and waits for {}"),
    }[check.finding]
    subject = "at {}" if check.finding is Finding.NOT_RUN else "at {}: the issue's reproducer"
    finding = note(subject, check.head[:7]).then(result)
    if not check.is_overtaken:
        return finding
    if check.needs_maintainer:
        return finding + retest.within("; a later push waits for {}")
    return finding + note("; a later push has not been run")
