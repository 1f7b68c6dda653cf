import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import TriageError
from bot.github.tasks import Task, TaskKind, tasks_for_event
from bot.report.issue import BOT_MARKER
from bot.settings import Settings

PERSON, BOT = {"login": "Reporter", "type": "User"}, {"login": "helper[bot]", "type": "Bot"}
SETTINGS = Settings()


def tasks(event, action, settings=SETTINGS, **fields):
    payload = {"action": action, "repository": {"full_name": "Acme/Widget"}, "issue": {"number": 7}, "sender": PERSON}
    return tasks_for_event(event, payload | fields, "guid", settings)


def said(body, action="created", user=PERSON, **fields):
    found = tasks("issue_comment", action, comment={"id": 5, "body": body, "user": user}, **fields)
    return [task.line or task.kind for task in found]


@pytest.mark.parametrize(
    ("action", "kinds"),
    {
        **dict.fromkeys(["opened", "edited", "reopened"], (TaskKind.TRIAGE,)),
        **dict.fromkeys(["closed", "deleted", "transferred"], (TaskKind.REFRESH,)),
        **dict.fromkeys(["labeled", "unlabeled", "assigned"], (TaskKind.RELABEL,)),
        **dict.fromkeys(["pinned", "not-yet-invented"], ()),
    }.items(),
)
def test_issue_actions(action, kinds):
    assert tuple(task.kind for task in tasks("issues", action, changes={})) == kinds


def test_only_an_edit_waits():
    assert [tasks("issues", action)[0].delay for action in ("opened", "edited")] == [0, SETTINGS.triage_edit_seconds]


def test_other_events_and_pull_requests_are_ignored():
    assert tasks_for_event("ping", {"zen": "..."}, "guid", SETTINGS) == []
    assert tasks("installation", "created") == []
    assert said("/retest", issue={"number": 7, "pull_request": {"url": "..."}}) == []


def test_bots_get_no_answer():
    assert [task.kind for task in tasks("issues", "opened", sender=BOT)] == [TaskKind.REFRESH]
    assert said("/retest", sender=BOT) == said("/retest", "edited", user=BOT) == []
    assert said(f"{BOT_MARKER}:reply 1 -->\n\n/retest") == []


def test_only_listed_repositories_are_served():
    assert tasks("issues", "opened", Settings(triage_repositories="other/one, ACME/widget"))
    assert not tasks("issues", "opened", Settings(triage_repositories="other/one"))


def test_a_comment_may_bring_commands_and_news():
    assert said("/retest\n/bisect") == ["/retest", "/bisect"]
    assert said("Here is the input.") == [TaskKind.REFRESH]
    assert said("Here is the input.\n/retest") == ["/retest", TaskKind.REFRESH]


def test_an_edit_runs_only_the_commands_that_it_adds():
    assert said("/retest\n/bisect", "edited", changes={"body": {"from": "/retest"}}) == ["/bisect", TaskKind.REFRESH]
    assert said("/retest", "edited", changes={}) == said("/retest", "deleted") == [TaskKind.REFRESH]


def test_a_repeated_delivery_gives_the_same_key_and_a_shared_id_does_not():
    keys = [tasks("issues", action)[0].key for action in ("opened", "opened", "edited")]
    assert keys[0] == keys[1] != keys[2]


def test_a_task_survives_the_queue_and_a_newer_versions_fields():
    [task] = tasks("issues", "opened")
    assert (task.issue, task.sender) == ("acme/widget#7", "reporter")
    assert Task.from_json(json.loads(json.dumps(task.to_json())) | {"added_later": 1}) == task


@pytest.mark.parametrize("name", ["", "acme", "acme/..", "../user", "acme/widget/issues", "acme/widget?x=1", None])
def test_a_repository_name_cannot_change_the_path_of_a_call(name):
    with pytest.raises(TriageError, match="OWNER/NAME"):
        tasks("issues", "opened", repository={"full_name": name})


KEYS = st.sampled_from(["number", "id", "body", "from", "user", "login", "type", "pull_request"])
LEAVES = st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just("/retest")
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6)


@given(
    st.sampled_from(["issues", "issue_comment"]),
    st.sampled_from(["created", "edited"]),
    st.dictionaries(st.sampled_from(["issue", "comment", "changes", "sender"]), VALUES),
)
def test_any_payload_gives_sound_tasks_or_one_clear_line(event, action, fields):
    try:
        assert all(0 < task.number < 2**31 for task in tasks(event, action, **fields))
    except TriageError as error:
        assert "\n" not in str(error)
