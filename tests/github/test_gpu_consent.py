"""Whose input gets a GPU. No device is needed to see that: the state says what has a maintainer's consent."""

import pytest

from bot.github.state import IssueState
from bot.model.gpu_access import Consent
from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder
from bot.triage.planning.gpu_consent import with_consent
from bot.triage.planning.reproducers import pair_up
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR
from tests.support.gpus import SOFTWARE_DRIVER, gpu_report, needs_a_device, posted

WHOLE = gpu_report().body
IR = f"```mlir\n{GOOD_IR}```\n"
COMMANDS = WHOLE.removeprefix(IR)
ATTACHED = "https://github.com/user-attachments/files/12/input.mlir"
ELSEWHERE = "https://raw.githubusercontent.com/someone/repository/files/12/input.mlir"
QUOTED = "".join(f"> {line}\n" for line in WHOLE.splitlines())


@pytest.fixture
def has_consent(settings, engine, tmp_path):
    (tmp_path / "input.mlir").write_text(GOOD_IR)

    def plan(body, maintainers_comment="", flags=(), **consent):
        issue = Issue(
            "Wrong results", body, "reporter", (Comment("maintainer", maintainers_comment, from_member=True),)
        )
        links = Folder(tmp_path, settings)
        with Workbench(settings, engine, links=links, gpu_consent=lambda: Consent(**consent)) as bench:
            planned = pair_up(collect_materials(read_report(issue), links, 1), flags)
            return with_consent(planned, issue, bench)[0].gpu.has_consent

    return plan


@pytest.mark.parametrize(
    ("body", "comment", "expected"),
    [
        pytest.param("The results are wrong.", WHOLE, True, id="pasted"),
        pytest.param("The results are wrong.", f"{ATTACHED}\n{COMMANDS}", True, id="attached"),
        pytest.param("The results are wrong.", f"{ELSEWHERE}\n{COMMANDS}", False, id="linked"),
        pytest.param(WHOLE, "I see it too.", False, id="the reporter's"),
        pytest.param(WHOLE, f"{QUOTED}\nThanks.", False, id="quoted"),
        pytest.param(IR, COMMANDS, False, id="only the commands"),
        pytest.param(COMMANDS, IR, False, id="only the input"),
    ],
)
def test_unasked_it_is_only_what_a_maintainer_pasted_or_attached(has_consent, body, comment, expected):
    assert has_consent(body, comment) is expected


def test_only_a_maintainer_may_add_flags(has_consent):
    added = ["--iree-opt-level=O3"]

    assert has_consent(WHOLE, reporter_is_a_maintainer=True)
    assert not has_consent(WHOLE, flags=added, reporter_is_a_maintainer=True)
    assert has_consent(WHOLE, flags=added, reporter_is_a_maintainer=True, is_for_added_flags=True)


def test_a_command_covers_the_input_that_the_bot_had_seen_by_then(direct, widget):
    def consents():
        direct.settle()
        return [run.gpu.has_consent for run in IssueState.from_json(direct.verdict(issue).memory).gpu_runs]

    issue = widget.open(*posted(gpu_report()))
    assert consents() == [False] and "needs: gpu" in issue.labels and len(issue.reports) == 1
    issue.comment("/retest", by="reporter")
    assert consents() == [False]
    issue.comment("/retest")
    assert consents() == [True]

    issue.edit(issue.body.replace("1 2 3 4", "1 2 3 5"))
    assert consents() == [False]
    issue.comment("/retest")
    issue.edit(issue.body.replace("1 2 3 5", "1 2 3 6"))  # before the command's job starts
    assert consents() == [False]


@needs_a_device
@pytest.mark.slow
def test_the_action_runs_a_reporters_input_once_a_maintainer_asks(runner, monkeypatch):
    monkeypatch.setenv("VK_ICD_FILENAMES", str(SOFTWARE_DRIVER))
    runner.settings["TRIAGE_DEVICES"] = "vulkan"
    issue = runner.repository.open(*posted(gpu_report()))
    runner.answer()
    assert issue.labels == ["triage: inconclusive", "needs: gpu"] and "can comment `/retest`" in issue.reports[0]

    issue.comment("/retest")
    runner.answer()
    assert issue.labels == ["triage: reproduced"] and "**Device:** llvmpipe" in issue.reports[0]

    issue.comment("/try -- --iree-opt-level=O3", by="reporter")
    runner.answer()
    assert "compiles, but is not run on a GPU" in issue.replies[-1]
    issue.comment("/try -- --iree-opt-level=O3")
    runner.answer()
    assert "gives a wrong result on llvmpipe" in issue.replies[-1]
