import pytest

from bot.errors import TriageError
from bot.report.issue import issue_from_json


def test_both_forms_of_an_issue_read_alike():
    comment = {"body": "Hello\0", "created_at": "2025-01-02T03:04:05Z"}
    rest = {"user": {"login": "a"}, "labels": [{"name": "bug"}], "number": 7, "created_at": "2025-01-01T00:00:00Z"}
    export = {"author": "a", "labels": ["bug"], "number": "7.0", "createdAt": "2025-01-01"}
    first, second = (
        issue_from_json({"title": "T", "body": None, "comments": [comment]} | form) for form in (rest, export)
    )
    assert first == second
    assert (first.number, first.comments[0].body, first.comments[0].created_at.day) == (7, "Hello", 2)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([], "JSON object"),
        ({"title": "T"}, '"body"'),
        ({"title": "T", "body": "", "number": -1}, '"number"'),
        ({"title": "T", "body": "", "createdAt": "01/02/2025"}, '"createdAt"'),
        ({"title": "T", "body": "", "comments": [{"body": 3}]}, '"comments.0.body"'),
    ],
)
def test_a_malformed_issue_names_its_field(record, cause):
    with pytest.raises(TriageError, match=cause):
        issue_from_json(record)


@pytest.mark.parametrize(
    ("record", "by"),
    [
        ({"state": "closed", "state_reason": "completed", "closed_by": {"login": "Ann"}}, "ann"),
        ({"state": "CLOSED", "stateReason": "COMPLETED"}, ""),
        ({"state": "closed", "state_reason": "not_planned", "closed_by": {"login": "ann"}}, None),
        ({"state": "closed", "state_reason": "completed", "closed_by": {"login": "stale[bot]"}}, None),
        ({"state": "closed", "closed_by": None}, None),
        ({"state": "open", "state_reason": "reopened", "closed_by": {"login": "ann"}}, None),
    ],
)
def test_only_a_persons_close_as_completed_is_a_confirmation(record, by):
    confirmation = issue_from_json({"title": "T", "body": ""} | record).confirmation
    assert (confirmation and confirmation.by) == by
