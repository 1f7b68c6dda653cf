"""action.yml and the example workflow. The Triage step's script is really run; the runner's own steps cannot be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.reports import FAILING
from tests.support.service import BRISK

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


def test_no_script_holds_an_expression_and_no_step_is_given_issue_text():
    scripts = [step["run"] for step in STEPS if "run" in step]
    given = [str(value) for step in STEPS for part in ("env", "with") for value in step.get(part, {}).values()]
    assert scripts
    assert not any("${{" in script for script in scripts)
    assert not any("github.event" in value for value in given)


def test_the_triage_step_answers_an_issue(runner, tmp_path):
    issue = runner.repository.open(f"$(touch {tmp_path}/ran) {FAILING[0]}", FAILING[1])
    programs = tmp_path / "iree-triage/venv/bin"
    programs.mkdir(parents=True)
    (programs / "iree-triage").symlink_to(Path(sys.executable).with_name("iree-triage"))
    script = next(step["run"] for step in STEPS if step.get("id") == "triage")
    environment = os.environ | BRISK | runner.environment(*runner.last_event()) | {"RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=environment, capture_output=True, text=True)
    pause, said, resume = done.stdout.splitlines()
    assert (done.returncode, said, issue.queue) == (0, "Issue 1: reproduced.", ["reproduced"])
    assert resume == f"::{pause.removeprefix('::stop-commands::')}::"
    assert (tmp_path / "iree-triage/history.sqlite").is_file()
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow_and_its_use_of_the_action(tmp_path):
    """actionlint reads an action's inputs only where it is local."""
    (tmp_path / ".git").mkdir()
    (workflows := tmp_path / ".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path)
    example = (ROOT / "examples/workflow.yml").read_text()
    (workflows / "example.yml").write_text(example)
    (workflows / "local.yml").write_text(example.replace("OWNER/iree-triage@COMMIT", "./"))
    newer = 'unexpected key "queue"'  # than actionlint 1.7.12
    done = subprocess.run(["actionlint", "-ignore", newer], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_waiting_runs_are_queued_so_that_no_edit_or_release_is_cancelled():
    concurrency = yaml.safe_load((ROOT / "examples/workflow.yml").read_text())["jobs"]["triage"]["concurrency"]
    assert (concurrency.get("queue"), concurrency["cancel-in-progress"]) == ("max", False)


def test_the_history_is_saved_only_by_runs_that_may_write_caches():
    [condition] = (step["if"] for step in STEPS if step.get("name") == "Save the history")
    assert "&& !github.event.issue" in condition and "||" not in condition
