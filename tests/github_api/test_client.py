import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import GitHubError, NotFound, RateLimited, Unavailable
from tests.support.direct import settings_for
from tests.support.fake_github import fake_github


@pytest.fixture
def issue(widget):
    return widget.open("A title", None)


@pytest.fixture
def client(github, issue):
    with Account(settings_for(github)).repository("acme/widget") as repository:
        yield repository


@pytest.fixture
def impatient_client(github, issue):
    with Account(settings_for(github, triage_github_seconds=1)).repository("acme/widget") as repository:
        yield repository


@pytest.mark.parametrize("status", [500, 502, 503, 0])
def test_a_read_is_tried_again(github, client, status):
    github.fail("GET", status, times=3)
    assert client.issue(1)["title"] == "A title"


def test_a_read_is_not_tried_for_ever(github, client):
    github.fail("GET", times=99)
    with pytest.raises(Unavailable, match="502 to GET /repos/acme/widget/issues/1"):
        client.issue(1)
    assert len(github.calls) == 4


@pytest.mark.parametrize("fault", [{"status": 502}, {"status": 0}, {"status": 200, "stall": 30}])
def test_a_create_is_sent_once(github, impatient_client, issue, fault):
    github.fail("POST", after_effect=True, **fault)
    with pytest.raises(Unavailable) as failure:
        impatient_client.create_comment(1, "Hello")
    assert issue.from_bot == ["Hello"]
    assert failure.value.seconds == (1 if "stall" in fault else 0)


@pytest.mark.parametrize("status", [502, 0])
def test_a_write_that_cannot_post_twice_is_tried_again(github, client, issue, status):
    comment = client.create_comment(1, "Hello")["id"]
    github.fail("POST .*/labels", status, after_effect=True)
    github.fail("PATCH", status)
    client.add_labels(1, ["bug"])
    client.edit_comment(comment, "Edited")
    assert (issue.labels, issue.from_bot) == (["bug"], ["Edited"])
    github.fail("POST", status, after_effect=True)
    with pytest.raises(Unavailable):
        client.create_comment(1, "Again")
    assert issue.from_bot == ["Edited", "Again"]


def test_a_call_that_timed_out_is_left_to_the_job(github, impatient_client):
    github.stall("GET")
    with pytest.raises(Unavailable, match="did not answer in 1 s"):
        impatient_client.issue(1)
    assert len(github.calls) == 1


def test_a_doubted_404_shares_its_tries_with_other_faults(github, client):
    github.fail("GET", 502, times=2)
    with pytest.raises(NotFound):
        client.api.doubting_404(lambda: client.issue(2))
    assert len(github.calls) == 4
    with pytest.raises(NotFound):
        client.issue(2)
    assert len(github.calls) == 5


def test_a_limit_on_the_last_try_is_still_known_by_its_message(github, client):
    github.fail("GET", 502, times=3)
    github.fail("GET", 403, message="You have exceeded a secondary rate limit")
    with pytest.raises(RateLimited):
        client.issue(1)


def test_each_read_and_write_is_one_call(github, client):
    comment = client.create_comment(1, "Hello")["id"]
    operations = [
        client.about,
        client.config,
        lambda: client.issue(1),
        lambda: client.comments(1),
        lambda: list(client.issue_pages()),
        lambda: client.is_maintainer("triager"),
        lambda: client.add_labels(1, ["bug"]),
        lambda: client.label_events(1),
        lambda: client.remove_label(1, "bug"),
        lambda: client.react(comment, "eyes"),
        lambda: client.edit_comment(comment, "Edited"),
        lambda: client.delete_comment(comment),
    ]
    for made, operation in enumerate(operations, 2):
        operation()
        assert len(github.calls) == made, github.calls[made - 1 :]


def test_a_listing_is_not_followed_to_another_server(github, client):
    with fake_github() as other, pytest.raises(GitHubError, match="another host"):
        next(client.issue_pages(resume=f"{other.url}/repos/acme/widget/issues"))
    assert other.calls == []


def test_calls_follow_a_renamed_repository(client, widget, issue):
    widget.rename("acme/gadget")
    assert client.about().name == "acme/gadget"
    assert client.create_comment(1, "Hello")["id"]
    assert issue.from_bot == ["Hello"]


@pytest.mark.parametrize("status", [301, 302, 307])
def test_the_token_is_not_sent_to_another_server(github, client, status):
    with fake_github() as other:
        github.fail("GET", status, headers={"Location": f"{other.url}/repos/acme/widget/issues/1"})
        with pytest.raises(GitHubError, match="redirected"):
            client.issue(1)
        assert other.calls == []


@pytest.mark.parametrize(
    ("status", "message", "headers", "seconds"),
    [
        (403, "You have exceeded a secondary rate limit", {"Retry-After": "90"}, 90),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (429, "Too many requests", {}, 60),
        (403, "API rate limit exceeded", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": 600}, 600),
    ],
)
def test_a_rate_limit_stops_all_calls_for_as_long_as_it_says(github, client, status, message, headers, seconds):
    headers = {name: value if isinstance(value, str) else int(time.time()) + value for name, value in headers.items()}
    github.fail("GET", status, message=message, headers=headers)
    for _ in range(2):
        with pytest.raises(RateLimited) as limit:
            client.issue(1)
        assert limit.value.seconds == pytest.approx(seconds, abs=10)
    assert len(github.calls) == 1


def test_writes_keep_their_distance_across_clients_and_threads(github, issue):
    account = Account(settings_for(github, triage_write_seconds=0.1))

    def write(text):
        with account.repository("acme/widget") as repository:
            return repository.create_comment(1, text)["body"]

    started = time.monotonic()
    assert list(ThreadPoolExecutor(4).map(write, "abcd")) == list("abcd")
    assert time.monotonic() - started >= 0.3


def test_lists_follow_the_link_header_and_leave_out_pull_requests(github, client, widget):
    github.page_size = 2
    for number in range(2, 7):
        widget.open("More", "", pull_request=number == 4)
    assert [issue["number"] for page in client.issue_pages() for issue in page.body] == [1, 2, 3, 5, 6]
    resumed = client.issue_pages(resume=next(client.issue_pages()).next)
    assert [issue["number"] for page in resumed for issue in page.body] == [3, 5, 6]


def test_labels_with_slashes_spaces_and_emoji_come_off_even_twice(client, issue):
    client.add_labels(1, names := ["codegen/llvm", "triage: fixed", "bug 🐞", "100% sure?"])
    for name in names * 2:
        client.remove_label(1, name)
    assert issue.labels == [] and len(issue.events) == 8


def test_roles(client, widget):
    widget.roles |= {"admin": "admin", "writer": "write"}
    assert all(map(client.is_maintainer, ["admin", "maintainer", "writer", "triager"]))
    assert not client.is_maintainer("stranger")
    widget.private = True
    assert not client.is_maintainer("outsider")


def test_an_app_keeps_its_token_until_it_is_refused(app_github):
    app_github.repository().open("A title", "")
    account = Account(settings_for(app_github))

    def tokens_made_after_a_read():
        with account.repository("acme/widget") as repository:
            assert repository.issue(1)["title"] == "A title"
        return len(app_github.called("access_tokens"))

    assert [tokens_made_after_a_read(), tokens_made_after_a_read()] == [1, 1]
    app_github.tokens.clear()
    assert tokens_made_after_a_read() == 2
    assert account.login == "triage[bot]"


def test_an_app_without_the_contents_permission_uses_the_default_settings(app_github):
    app_github.repository().files[".github/iree-triage.toml"] = b"not read"
    del app_github.granted["contents"]
    with Account(settings_for(app_github)).repository("acme/widget") as repository:
        assert repository.config()[1] is None


def test_a_workflows_token_is_github_actions():
    with fake_github(login="github-actions[bot]") as github:
        assert Account(settings_for(github)).login == "github-actions[bot]"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"github_token": None}, "or GITHUB_TOKEN"),
        ({"github_app_id": 1}, "set together"),
        ({"github_app_id": 1, "github_private_key": "key.pem"}, "PEM text"),
        ({"github_api_url": "127.0.0.1"}, "GITHUB_API_URL"),
    ],
)
def test_bad_credentials_give_one_clear_line(github, settings, message):
    with pytest.raises(TriageError, match=message):
        Account(settings_for(github, **settings)).require_credentials()
