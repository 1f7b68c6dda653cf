"""The fake GitHub itself, since other tests are worth only as much as it is like the real one."""

import pytest
import requests

from tests.support import github_description
from tests.support.fake_github import ACTIONS_LOGIN, EVERYTHING, TOKEN, fake_github

needs_description = pytest.mark.skipif(
    not github_description.IS_INSTALLED, reason="needs `npm install --ignore-scripts` in tests/emulator"
)


def call(github, token, verb, path, body=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return requests.request(verb, github.url + path, json=body, headers=headers)


@pytest.mark.parametrize("as_app", [False, True])
def test_a_token_writes_only_to_its_own_repository_and_reads_public_ones(as_app):
    with fake_github(as_app, None if as_app else ACTIONS_LOGIN) as github:
        github.repository("acme/widget", private=True).open("Own", "")
        github.repository("other/public", installation=200).open("Public", "")
        github.repository("other/private", installation=None, private=True).open("Private", "")
        token = github.issue_token(EVERYTHING) if as_app else TOKEN

        def statuses(verb, path, body=None):
            return [call(github, token, verb, f"/repos/{name}{path}", body).status_code for name in github.repositories]

        assert statuses("GET", "/issues/1") == [200, 200, 404]
        assert statuses("POST", "/issues/1/comments", {"body": "Hello"}) == [201, 403, 404]
        assert statuses("GET", "/collaborators/maintainer/permission") == [200, 403, 404]


def test_calls_are_counted_for_each_token_and_refused_past_the_limit(github, widget):
    first, second = github.issue_token(EVERYTHING), github.issue_token(EVERYTHING)
    answers = [call(github, token, "GET", "/repos/acme/widget") for token in (first, second, first, TOKEN, "")]
    assert [answer.headers["x-ratelimit-remaining"] for answer in answers] == ["4999", "4998", "4997", "4999", "59"]
    assert github.spent == {first: 2, second: 1, TOKEN: 1, "": 1}
    github.allowance("").used = 60
    refused = call(github, "", "GET", "/repos/acme/widget")
    assert (refused.status_code, refused.headers["x-ratelimit-remaining"]) == (403, "0")


def test_a_repository_answers_by_the_id_in_its_events_whatever_its_name(github, widget):
    widget.open("A title", "")
    by_id = f"/repositories/{github.outbox[0].payload['repository']['id']}"
    widget.rename("acme/gadget")
    assert call(github, TOKEN, "GET", by_id).json()["full_name"] == "acme/gadget"
    assert call(github, TOKEN, "GET", f"{by_id}/issues/1").json()["title"] == "A title"
    assert call(github, TOKEN, "GET", "/repositories/1").status_code == 404


@needs_description
@pytest.mark.parametrize(
    ("fields", "says"), [({"locked": "no"}, "/locked"), ({"state_reason": "bored"}, "/state_reason")]
)
def test_an_answer_that_github_could_not_give_fails_the_test(fields, says):
    with pytest.raises(AssertionError, match=says), fake_github() as github:
        github.repository().open("A title", "", **fields)
        call(github, TOKEN, "GET", "/repos/acme/widget/issues/1")


@needs_description
@pytest.mark.parametrize(
    ("path", "status", "says"),
    [("/repos/a/b/wishes", 200, "is not described"), ("/repos/a/b", 201, "status"), ("/repos/a/b", 200, "required")],
)
def test_an_unknown_route_or_status_and_a_missing_field_are_mismatches(path, status, says):
    assert says in github_description.mismatches("GET", path, status, {})[0]
