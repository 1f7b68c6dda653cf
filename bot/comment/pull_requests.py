"""What the comment and a reply say of a pull request that was checked."""

from bot.comment.markdown import code
from bot.compiler.build_names import in_words
from bot.followups.pull_request_finding import Finding, PullRequestCheck


def pull_request_line(check: PullRequestCheck) -> str:
    """The link goes by way of redirect.github.com, which leaves no trace on the pull request."""
    link = f"[{check.number}](https://redirect.github.com/{check.repository}/pull/{check.number})"
    return f"**Pull request** {link} {pull_request_finding(check)}"


def pull_request_finding(check: PullRequestCheck) -> str:
    base, detail = in_words(check.base) if check.base else "", code(check.detail, 200) if check.detail else ""
    ask = f"a maintainer's `/retest #{check.number}`"
    said = {
        Finding.FIXES: f"passes there and fails on its base, {base}",
        Finding.BASE_PASSES: f"passes there, but so does its base, {base}",
        Finding.BASE_UNCLEAR: f"passes there, but its base did not show the failure: {detail}",
        Finding.STILL_FAILS: "still fails",
        Finding.FAILS_DIFFERENTLY: f"fails differently: {detail}",
        Finding.NO_ANSWER: f"gives no answer: {detail}",
        Finding.NOT_RUN: f"is a fork's build, and waits for {ask}",
    }[check.finding]
    finding = f"at {code(check.head[:7])} {said}"
    if not check.is_overtaken:
        return finding
    if check.needs_maintainer:
        return f"{finding}; a later push waits for {ask}"
    return f"{finding}; a later push has not been run"
