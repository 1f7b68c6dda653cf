"""Which of the versions in an issue is the one that it is about."""

from datetime import UTC, datetime

import pytest

from bot.report.issue import Comment, Issue
from bot.report.report import read_report

OPENED = datetime(2024, 5, 2, tzinfo=UTC)
COMMIT = "d2242207764230ad398585a5771f9d54ce91b4c8"


def versions(body="", comment="", title="It does not compile", opened=None):
    comments = (Comment("reporter", comment),) if comment else ()
    return read_report(Issue(title, body, "reporter", comments, created_at=opened)).versions


@pytest.mark.parametrize(
    "sentence",
    [
        "Not seen with IREE compiler version 3.5.0",
        f"Not seen with IREE compiler version 3.5.0 @ {COMMIT}",
        f"Issue is not present in this build:\n```\nIREE compiler version 3.5.0 @ {COMMIT}\n```",
        "I am not seeing this error with iree-base-compiler 3.5.0.",
        "Unable to reproduce the crash on 3.5.0, closing.",
        "I cannot reproduce this with IREE 3.5.0 any more.",
        "Fixed in 3.5.0.",
        "The crash seems to be resolved in v3.5.0",
        "I upgraded to 3.5.0 and the error went away.",
        "After updating to IREE 3.5.0, the problem has been fixed.",
        "3.5.0 no longer crashes.",
        "Closing, 3.5.0 has the fix.",
    ],
)
def test_a_version_on_which_the_failure_is_gone_is_not_the_reporters(sentence):
    found = versions(comment=sentence)
    assert (found.reported, found.commit, found.gone_in) == ("", "", "3.5.0")


@pytest.mark.parametrize(
    "sentence",
    [
        "This is not fixed in 3.5.0.",
        "It still isn't resolved with IREE 3.5.0.",
        "It no longer compiles with 3.5.0.",
        "A fixed-point model crashes 3.5.0.",
        "With a fixed shape, IREE 3.5.0 crashes.",
        "I thought this was fixed in 3.5.0, but it is not.",
        "I upgraded to 3.5.0 and it still crashes.",
        "I am on 3.5.0, and without the flag it works.",
        "Exported with torch-mlir and compiled with IREE 3.5.0.",
        "The model was converted by tf2onnx 1.16.1, then compiled with IREE 3.5.0 for the CPU.",
        "Traced in JAX 0.4.30 and compiled using iree-base-compiler 3.5.0",
        "Updating from 3.5.0 to 3.6.0 fixed it.",
        "Compiled with IREE 3.5.0. 3.4.0 works.",
        "The same model compiled with IREE 3.4.0; 3.5.0 crashes.",
    ],
)
def test_the_version_that_fails_or_was_only_used_is_the_reporters(sentence):
    assert versions(sentence).reported == "3.5.0"


@pytest.mark.parametrize("sentence", ["It compiled with 3.4.0.", "Last compiled on 3.4.0", "Compiled fine with 3.4.0."])
def test_a_version_that_is_said_to_have_compiled_it_is_a_good_one(sentence):
    found = versions(sentence)
    assert (found.reported, found.good) == ("", "3.4.0")


def test_that_a_version_compiles_is_no_word_on_its_results():
    body = "It compiles fine with IREE 3.9.0, but the numbers are off."
    assert versions(body, title="Wrong results from a reduction").reported == "3.9.0"


@pytest.mark.parametrize("comment", ["Alles gut mit IREE 3.5.0", f"FYI: IREE compiler version 3.5.0 @ {COMMIT}"])
def test_a_version_from_after_the_issue_was_opened_is_not_the_one_that_it_reports(comment):
    found = versions(comment=comment, opened=OPENED)
    assert (found.reported, found.commit, found.later) == ("", "", "3.5.0")


def test_a_later_version_is_the_reporters_if_it_is_said_to_fail_or_stands_in_the_edited_issue():
    assert versions(comment="It still crashes on 3.5.0", opened=OPENED).reported == "3.5.0"
    assert versions("IREE 3.5.0", opened=OPENED).reported == "3.5.0"


@pytest.mark.parametrize(
    ("sentence", "commit"),
    [
        ("Exported from torch, built with IREE commit d2242207764", "d2242207764"),
        ("IREE with torch-mlir at commit d2242207764", ""),
        ("This is fixed by commit d2242207764.", ""),
        ("It works at commit 0123abc4567 but crashes at commit d2242207764.", "d2242207764"),
    ],
)
def test_a_commit_is_the_reporters_unless_it_is_good_or_another_projects(sentence, commit):
    assert versions(sentence).commit == commit


@pytest.mark.parametrize(
    "text",
    [
        "```diff\n-iree-base-compiler==3.11.0\n+iree-base-compiler==3.14.0\n```",
        '```diff\n-  "iree-compiler==20240621.931",\n+  "iree-base-compiler==3.14.0",\n```',
        "```\n - iree-base-compiler==3.11.0\n + iree-base-compiler==3.14.0\n```",
        "```\n  Found existing installation: iree-base-compiler 3.11.0\n  Uninstalling iree-base-compiler-3.11.0:\n"
        "Successfully installed iree-base-compiler-3.14.0\n```",
        "Going back helps:\n```diff\n-iree-base-compiler==3.14.0\n+iree-base-compiler==3.11.0\n```",
        "```\n- iree-base-compiler==3.14.0\n- iree-base-runtime==3.15.0\n```",
        "This broke between 3.11.0 and 3.14.0.",
    ],
)
def test_of_the_versions_before_and_after_a_change_the_later_is_the_reporters(text):
    assert versions(text).reported == "3.14.0"


@pytest.mark.parametrize("text", ["It was fixed between 3.11.0 and 3.14.0.", "All between 3.11.0 and 3.14.0 crash."])
def test_the_start_of_a_range_is_no_good_version_if_it_fails(text):
    assert versions(text).good != "3.11.0"


def test_only_a_version_that_worked_when_the_issue_was_opened_comes_before_the_failure():
    assert versions("It works with 3.5.0.").broke_after == "3.5.0"
    assert versions("Edit: it works with 3.5.0.", opened=OPENED).broke_after == ""
    assert versions(comment="It works with 3.5.0.").broke_after == ""
