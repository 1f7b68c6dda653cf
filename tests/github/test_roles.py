"""Whose word steers a verdict: that of a role in the repository, whatever GitHub shows of membership."""

import pytest

from bot.github.command_line import fetch_issue
from bot.github_api.client import Unavailable
from bot.store.verdicts import Verdicts
from tests.support.direct import settings_for
from tests.support.reports import FAILING, PADDING_IR, fenced

EXPLICIT = fenced(
    f"// iree-triage: iree-compile --iree-hal-target-backends=llvm-cpu\n// iree-triage-version: 3.0.0\n{PADDING_IR}"
)


@pytest.mark.parametrize(
    ("role", "shown_as", "input"),
    [("write", "CONTRIBUTOR", "@padding"), ("read", "MEMBER", "@solve")],
    ids=["a private member", "a visible member who may only read"],
)
def test_the_explicit_form_is_obeyed_by_role(role, shown_as, input, direct, widget, engine):
    widget.roles["someone"] = role
    issue = widget.open(*FAILING)
    issue.comment(EXPLICIT, by="Someone")["author_association"] = shown_as
    direct.settle()
    assert input in Verdicts(engine).writeup(widget.name, issue.number, with_input=True).bundle.input.decode()


def test_a_role_is_asked_for_once_and_only_where_it_could_matter(github, widget):
    issue = widget.open(*FAILING)
    for text, by in ("More.", "reporter"), ("/bisect", "triager"), ("Hi", "ci[bot]"), *[(EXPLICIT, "maintainer")] * 2:
        issue.comment(text, by=by)
    fetched, _ = fetch_issue(settings_for(github), widget.name, issue.number)
    assert [comment.from_member for comment in fetched.comments] == [False, True, True]
    assert github.called("/permission") == ["GET /repos/acme/widget/collaborators/maintainer/permission"]


@pytest.mark.parametrize("status", [401, 403])
def test_credentials_that_cannot_read_roles_go_by_what_github_shows(status, github, widget):
    issue = widget.open(*FAILING)
    for by, shown_as in ("member", "MEMBER"), ("stranger", "NONE"):
        issue.comment(EXPLICIT, by=by)["author_association"] = shown_as
    github.fail("/permission", status, times=99)
    fetched, _ = fetch_issue(settings_for(github, github_token=None), widget.name, issue.number)
    assert [comment.from_member for comment in fetched.comments] == [True, False]


def test_a_passing_fault_makes_nobody_a_maintainer(github, widget):
    issue = widget.open(*FAILING)
    issue.comment(EXPLICIT, by="member")["author_association"] = "MEMBER"
    github.fail("/permission", 502, times=99)
    with pytest.raises(Unavailable):
        fetch_issue(settings_for(github), widget.name, issue.number)
