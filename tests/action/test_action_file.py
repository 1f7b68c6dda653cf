"""action.yml and the example workflow. Its scripts are really run; the runner's own steps cannot be."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.support.action import ROOT, STEPS, install_action, run_script
from tests.support.reports import FAILING
from tests.support.service import BRISK


def test_no_script_holds_an_expression_and_no_step_is_given_issue_text():
    scripts = [step["run"] for step in STEPS if "run" in step]
    given = [str(value) for step in STEPS for part in ("env", "with") for value in step.get(part, {}).values()]
    assert scripts
    assert not any("${{" in script for script in scripts)
    assert not any("github.event" in value for value in given)


def test_every_action_that_is_used_is_pinned_to_a_hash():
    used = [step["uses"] for step in STEPS if "uses" in step]
    assert used and [name for name in used if not re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", name)] == []


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    install_action(folder := tmp_path_factory.mktemp("runner"))
    return folder


@pytest.mark.slow
def test_the_installed_action_answers_an_issue_with_no_server_and_no_compiler_of_its_own(runner, installed, tmp_path):
    packages = {path.name for path in installed.glob("iree-triage/venv/lib/*/site-packages/*")}
    assert "bot" in packages
    assert not packages & {"dbos", "flask", "gunicorn", "psycopg", "psycopg_binary", "iree"}

    issue = runner.repository.open(f"$(touch {tmp_path}/ran) {FAILING[0]}", FAILING[1])
    done = run_script("Triage", installed, BRISK | runner.environment(*runner.last_event()))
    pause, said, resume = done.stdout.splitlines()
    assert (done.returncode, said, issue.queue) == (0, "Issue 1: reproduced.", ["reproduced"])
    assert resume == f"::{pause.removeprefix('::stop-commands::')}::"
    assert (installed / "iree-triage/history.sqlite").is_file()
    assert not (tmp_path / "ran").exists()

    issue.comment("Thanks.")
    done = run_script("Look at the comment", installed, BRISK | runner.environment(*runner.last_event()))
    assert (done.returncode, (tmp_path / "output").read_text()) == (0, "idle=false\n")


def test_caches_wait_for_the_look_at_a_comment():
    names = [step.get("name", "") for step in STEPS]
    waiting = [step["name"] for step in STEPS if "steps.look.outputs.idle != 'true'" in step.get("if", "")]
    assert waiting == ["Restore the releases", "Restore the history", "Triage"]
    assert names.index("Look at the comment") < names.index(waiting[0])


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
