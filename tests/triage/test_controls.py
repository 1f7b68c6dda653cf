"""Which releases stand for the reporter's build."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.model.build import Release, known_releases
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.planning.controls import choose_controls
from bot.triage.planning.reproducers import pair_up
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


@pytest.mark.parametrize(("model", "chip"), [("MI250X", "gfx90a"), ("RX 7900 XTX", "gfx1100"), ("card", "gfx942")])
def test_a_target_that_the_bot_adds_rules_out_no_control(bench, model, chip):
    body = f"It fails on ROCm, on my {model}:\n```mlir\n{PADDING_IR}```"
    read = read_report(Issue("A computed size", body, "reporter", created_at=datetime(2024, 12, 1, tzinfo=UTC)))
    reproducer = pair_up(collect_materials(read, bench.links, 1))[0]

    assert f"--iree-rocm-target={chip}" in reproducer.flags
    controls = choose_controls(read, reproducer, Release("3.14.0"), bench.compilers.catalog)
    assert controls.builds[0] == Release("3.0.0")


def test_with_no_date_the_controls_come_before_the_version_that_is_said_to_be_fixed(bench):
    issue = report(PADDING_IR, error=PADDING_ERROR, comments=[("reporter", "This is fixed in 3.1.0.")])
    triage = triaged(bench, issue)
    assert (triage.status, tried(triage)) == ("reproducer-fixed", ["3.14.0", "3.0.0"])
