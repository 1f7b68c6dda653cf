"""Which releases stand for the reporter's build."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.model.build import Release, known_releases
from bot.triage.workbench import Workbench
from tests.support.compiling import report, triaged
from tests.support.direct import settings_for
from tests.support.reports import PADDING_ERROR, PADDING_IR

COMMIT = "4be71c9d20"


def tried(triage):
    return [run.build.version for run in triage.runs]


def built_from_source(opened):
    issue = report(PADDING_IR, error=PADDING_ERROR, more=f"I built IREE at commit {COMMIT}.")
    return replace(issue, created_at=datetime(*opened, tzinfo=UTC))


@pytest.fixture
def upstream(github):
    return github.repository("iree-org/iree")


@pytest.fixture
def online(github, engine):
    with Workbench(settings_for(github), engine) as bench:
        yield bench


def test_every_release_has_a_day_and_the_days_are_in_order():
    days = [release.day for release in known_releases()]
    assert all(days) and days == sorted(days)


def test_a_release_is_ordered_as_the_nightly_that_it_was_cut_from():
    versions = ["3.9.0", "3.10.0rc20260106", "3.10.0", "3.10.0rc20260108", "3.11.0rc20260210", "3.11.0"]
    assert [release.version for release in sorted(map(Release, reversed(versions)))] == versions


def test_the_day_of_a_commit_outranks_that_of_the_issue(online, upstream):
    upstream.history.commit(sha=COMMIT, day="2024-12-01")
    triage = triaged(online, built_from_source((2026, 6, 1)))
    assert (triage.status, tried(triage)) == ("reproducer-fixed", ["3.14.0", "3.0.0"])


def test_a_commit_that_upstream_lacks_is_dated_by_the_issue(online, upstream):
    triage = triaged(online, built_from_source((2024, 12, 1)))
    assert (triage.status, tried(triage)) == ("reproducer-fixed", ["3.14.0", "3.0.0"])


def test_a_commit_newer_than_the_target_cannot_be_fixed_by_it(online, upstream):
    upstream.history.commit(sha=COMMIT, day="2026-12-20")
    triage = triaged(online, built_from_source((2024, 12, 1)))
    assert (triage.status, tried(triage)) == ("not-reproduced", ["3.14.0"])
