"""Each kind of reply, below what a person did to get it. `make snapshots` writes them anew."""

import re
from dataclasses import dataclass

import pytest

from tests.support.builds import PASSING, failing
from tests.support.reports import (
    CODEGEN,
    FAILING,
    FIXED,
    NO_INPUT,
    PADDING_ERROR,
    PADDING_IR,
    RIGHT_COMMAND,
    SOLVE_ERROR,
    SOLVE_IR,
    WRONG_COMMAND,
    body,
    fenced,
)
from tests.support.snapshots import SNAPSHOTS, assert_is_as_kept

NO_FIXED_INPUT = FIXED[0], body("It fails.", PADDING_ERROR, "3.0.0")
LINKS = b'[links]\nmanual = "https://example.org/manual"\nfeedback = "https://example.org/feedback"\n'

# Each conversation: the issue, and who says what.
CONVERSATIONS = {
    "changed-verdict": (NO_INPUT, [("reporter", f"Here is `model.mlir`:\n\n{fenced(SOLVE_IR)}")]),
    "changed-verdict.fixed": (NO_FIXED_INPUT, [("reporter", f"Sorry:\n\n{fenced(PADDING_IR)}")]),
    "retest": (FAILING, [("reporter", "/retest"), ("maintainer", "/retest 3.9.0"), ("maintainer", "/retest 2.1.7")]),
    "mistyped": (
        NO_INPUT,
        [("maintainer", line) for line in ("/bisct", "/bisect 3.9.0", "/triage confrim", "/triage xyzzy", "`/retest`")],
    ),
    "help": (NO_INPUT, [("reporter", "/triage help")]),
    "refused": (NO_INPUT, [("reporter", "/bisect"), ("maintainer", "/reduce"), ("reporter", "/triage confirm")]),
    "stop": (NO_INPUT, [("maintainer", "/triage stop"), ("reporter", "/retest")]),
    "try": (
        CODEGEN,
        [
            ("maintainer", "/try 3.9.0 3.14.0"),
            ("reporter", "/try -- --iree-llvmcpu-stack-allocation-limit=1048576 --iree-no-such-flag"),
        ],
    ),
    "corrections": (
        WRONG_COMMAND,
        [
            ("reporter", f"/triage command {RIGHT_COMMAND}"),
            ("maintainer", "/triage component vm"),
            ("maintainer", "/triage unrelated #7"),
            ("maintainer", "/triage reset"),
        ],
    ),
    "cc": (FAILING, [("maintainer", "/triage cc")] * 2),
    "confirm": (FIXED, [("reporter", "/triage confirm")]),
    "bisect": (FIXED, [("maintainer", "/bisect 3.0.0..3.9.0")]),
    "reduce-and-test": (FAILING, [("maintainer", "/reduce"), ("maintainer", "/test")]),
}
OTHERS = ("erased", "given-up", "over-quota", "pull-request")


@dataclass
class Transcript:
    """An issue as a reader meets it: the heading of the bot's comment, and then each step with its replies."""

    direct: object
    issue: object
    text: str = ""
    seen: int = 0

    def __post_init__(self):
        self.direct.settle()
        heading = self.issue.reports[0].splitlines()[1].removeprefix("### ")
        self.text = f'The bot\'s comment on "{self.issue.title}" is headed "{heading}".\n'

    def say(self, by, text):
        comment = self.issue.comment(text, by)
        self.note(f"The {by} writes:\n\n" + "\n".join(f"> {line}".rstrip() for line in text.splitlines()))
        return comment

    def note(self, what_happens):
        self.direct.settle()
        new, self.seen = self.issue.replies[self.seen :], len(self.issue.replies)
        self.text += f"\n---\n\n{what_happens}\n" + "".join(f"\nThe bot replies:\n\n{reply}\n" for reply in new)

    def compare(self, name):
        assert_is_as_kept(re.sub(r"http://127\.0\.0\.1[^\s)]+", "LINK", self.text), f"replies/{name}.md")


@pytest.mark.slow_for("changed-verdict.fixed", "try", "corrections", "cc", "confirm", "bisect", "reduce-and-test")
@pytest.mark.parametrize("name", CONVERSATIONS)
def test_the_replies_are_as_kept(direct, widget, few_releases, name):
    report, steps = CONVERSATIONS[name]
    transcript = Transcript(direct, widget.open(*report))
    for by, text in steps:
        transcript.say(by, text)
    assert transcript.seen == len(steps)
    transcript.compare(name)


def test_the_reply_to_an_author_over_quota(direct, widget):
    direct.restart(triage_user_quota=1)
    transcript = Transcript(direct, widget.open(*NO_INPUT))
    transcript.say("reporter", "/retest")
    transcript.compare("over-quota")


def test_the_reply_to_a_command_that_was_given_up(direct, widget):
    transcript = Transcript(direct, widget.open(*NO_INPUT))
    transcript.issue.comment("/retest")
    direct.run([task.given_up() for task in direct.take_tasks()])
    transcript.note("The maintainer writes:\n\n> /retest")
    transcript.compare("given-up")


@pytest.mark.slow
def test_what_is_left_once_quoted_text_is_removed(direct, widget):
    widget.files[".github/iree-triage.toml"] = LINKS
    transcript = Transcript(direct, issue := widget.open(*FAILING))
    transcript.say("maintainer", "/retest 3.9.0")
    issue.close("not_planned")
    issue.edit("Withdrawn.")
    transcript.note("The issue is closed, and the reporter takes the input and the log out of it.")
    transcript.text += f"\nThe bot's comment becomes:\n\n{issue.reports[0].partition('</sub>')[0]}</sub>\n"
    transcript.text += f"\nIts reply becomes:\n\n{issue.replies[0]}\n"
    transcript.compare("erased")


@pytest.mark.slow
def test_the_replies_on_pull_requests(direct, history):
    history.commit(holds=failing(SOLVE_ERROR))
    transcript = Transcript(direct, history.repository.open(*FAILING))
    direct.restart(triage_follow_ups=True)
    for build in failing(SOLVE_ERROR), PASSING:
        history.open_pull("Fixes #1").build(build)
        transcript.note('Someone opens a pull request that says "Fixes #1", and CI builds it.')
    for pattern, stable in (r"\b[0-9a-f]{7}\b", "{0}a{0}b{0}c{0}"), (r"(?<=\[)\d+(?=\])", "{0}2"):
        for index, found in enumerate(dict.fromkeys(re.findall(pattern, transcript.text)), 1):
            transcript.text = re.sub(rf"\b{found}\b(?=[`.\])])", stable.format(index), transcript.text)
    assert transcript.seen == 2
    transcript.compare("pull-request")


def test_each_snapshot_has_a_test():
    assert {path.stem for path in SNAPSHOTS.glob("replies/*.md")} == {*CONVERSATIONS, *OTHERS}
