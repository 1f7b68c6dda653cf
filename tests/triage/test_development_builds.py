"""A build named X.dev0+SHA or X.dev comes before release X. The padding bug is in 3.0.0, and fixed in 3.1.0."""

import pytest

from bot.report.report import read_report, version_in
from bot.triage.workbench import Workbench
from tests.support.builds import failing
from tests.support.compiling import report, triaged
from tests.support.direct import settings_for
from tests.support.reports import PADDING_ERROR, PADDING_IR

SHA, OTHER_SHA = "4be71c9d20" * 4, "a07c33e1f5" * 4


@pytest.fixture
def online(github, engine):
    with Workbench(settings_for(github), engine) as bench:
        yield bench


def padding(version, **more):
    return report(PADDING_IR, error=PADDING_ERROR, version=version, **more)


def tried(triage):
    return [run.build.version for run in triage.runs]


@pytest.mark.parametrize("version", ["3.1.0.dev", "3.1.0.dev0", f"3.1.0.dev0+{SHA}"])
def test_without_a_known_commit_the_release_before_is_the_control(version, online, history):
    triage = triaged(online, padding(version))
    assert triage.status == "reproducer-fixed" and tried(triage) == ["3.14.0", "3.0.0"]


def test_the_commit_of_a_ci_wheel_is_the_control(online, history):
    history.released("3.0.0")
    history.commit(sha=SHA, holds=failing())
    triage = triaged(online, padding(f"3.1.0.dev0+{SHA}"))
    assert triage.status == "reproducer-fixed" and tried(triage) == ["3.14.0", SHA]


def test_a_development_build_newer_than_the_build_under_test_cannot_be_fixed_by_it(bench):
    triage = triaged(bench, padding("3.15.0.dev"))
    assert (triage.status, tried(triage)) == ("not-reproduced", ["3.14.0"])
    assert "3.15.0.dev, which is newer" in str(triage.case.reason)


@pytest.mark.parametrize(
    ("text", "commit"),
    [
        (f"IREE compiler version 3.1.0.dev0+{SHA} @ {SHA}", SHA),
        (f"I installed iree_base_compiler-3.1.0.dev0+{SHA}-cp311-cp311-manylinux_2_28_x86_64.whl", SHA),
        (f"It works with IREE 3.0.0.dev0+{OTHER_SHA} @ {OTHER_SHA}. It fails with IREE 3.1.0.dev.", ""),
        (f"```\njax 0.4.30.dev0+{OTHER_SHA}\niree-base-compiler 3.1.0.dev\n```", ""),
    ],
)
def test_only_the_failing_compilers_commit_is_taken(text, commit):
    versions = read_report(report("", more=text)).versions
    assert (versions.reported.startswith("3.1.0.dev"), versions.commit) == (True, commit)


def test_a_correction_keeps_the_commit_when_it_is_read_again():
    assert version_in(version_in(f"3.1.0.dev0+{SHA}").reported).commit == SHA
