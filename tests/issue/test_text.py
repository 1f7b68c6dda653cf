import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import TriageError
from bot.report.issue import issue_from_json
from bot.report.text import decode, is_text, tidy
from tests.support.cases import all_cases
from tests.support.reports import SOLVE_IR

BODIES = [case.issue.body for case in all_cases()]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@given(st.sampled_from(BODIES), st.sampled_from(["", " café", " “fast” "]), st.sampled_from(ENCODINGS))
def test_the_ascii_of_a_text_comes_back_from_any_encoding_that_people_save_it_in(body, ending, encoding):
    content = (body + ending).encode(encoding, errors="ignore")
    assert is_text(content) and ascii_of(decode(content)) == ascii_of(content.decode(encoding))


@pytest.mark.parametrize(
    "content",
    [
        "It fails ❌\n".encode() + SOLVE_IR.encode() + b"// \xff\n",
        f"// この行列は三角行列です。コンパイルできません。\n{SOLVE_IR}".encode("shift_jis"),
    ],
    ids=["UTF-8 with a stray byte", "a Shift-JIS comment"],
)
def test_ir_is_kept_whole_whatever_stands_beside_it(content):
    assert is_text(content) and SOLVE_IR in decode(content)


def ascii_of(text):
    return text.encode("ascii", errors="ignore")


def test_weights_are_no_text():
    assert not is_text(random.Random(0).randbytes(5000)) and not is_text(bytes(5000))


def test_curly_quotes_are_straightened_unless_they_stand_in_a_string():
    assert tidy('“a.b”() {note = "the “fast” one"}') == '"a.b"() {note = "the “fast” one"}'


def test_both_forms_of_an_issue_read_alike():
    comment = {"body": "Hello\0", "created_at": "2025-01-02T03:04:05Z"}
    rest = {"user": {"login": "a"}, "labels": [{"name": "bug"}], "number": 7, "created_at": "2025-01-01T00:00:00Z"}
    export = {"author": "a", "labels": ["bug"], "number": "7.0", "createdAt": "2025-01-01"}
    first, second = (
        issue_from_json({"title": "T", "body": None, "comments": [comment]} | one) for one in (rest, export)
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
