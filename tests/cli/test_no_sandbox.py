"""What the command line runs on a machine where no sandbox works."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.compiling import NEWEST, ROOT, report

EXAMPLES = sorted((ROOT / "examples").glob("*.md"))
SECRET = "not-for-the-public"


@pytest.fixture
def run(tmp_path):
    def run(issue, *arguments, sandbox="bubblewrap"):
        command = [sys.executable, "-m", "bot", "run", issue, "--compiler", NEWEST, "--json", *arguments]
        without_bwrap = os.environ | {"TRIAGE_SANDBOX": sandbox, "PATH": str(tmp_path)}
        return subprocess.run(command, env=without_bwrap, capture_output=True, text=True)

    return run


@pytest.fixture
def prying(tmp_path):
    """The text of an issue that makes the compiler print a file."""
    (tmp_path / "secret").write_text(f"{SECRET}\n")
    return report(f'func.func @f(%x: f32) -> i32 {{\n  return %x : f32 loc("{tmp_path}/secret":1:1)\n}}\n').body


def is_refused(done):
    return (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and "no sandbox works" in done.stderr


@pytest.mark.slow
def test_a_saved_issue_is_refused_even_under_an_examples_name(run, prying, tmp_path):
    (tmp_path / "examples").mkdir()
    (issue := tmp_path / "examples" / EXAMPLES[0].name).write_text(f"{EXAMPLES[0].read_text()}\n{prying}")
    assert is_refused(run(issue))
    assert run(issue, "--no-compile").returncode == 0
    assert run(issue, sandbox="off").returncode == 0


def test_an_example_lends_its_exemption_to_no_comment_neighbour_or_file(run, prying, tmp_path):
    title, _, body = EXAMPLES[0].read_text().partition("\n")
    example = {"title": title.removeprefix("# "), "body": body}
    (tmp_path / "comment.json").write_text(json.dumps(example | {"comments": [{"body": prying}]}))
    (tmp_path / "list.jsonl").write_text(
        f"{json.dumps(example)}\n{json.dumps({'title': 'It fails', 'body': prying})}\n"
    )
    assert is_refused(run(tmp_path / "comment.json"))
    assert is_refused(run(tmp_path / "list.jsonl"))
    assert is_refused(run(EXAMPLES[0], "--files", tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_runs_wherever_it_lies(example, run, tmp_path):
    (copy := tmp_path / "copy.md").write_bytes(example.read_bytes())
    done = run(copy)
    assert "limits alone" in done.stderr, "after changing an example, renew its digest in bot/cli/session.py"
    assert json.loads(done.stdout)["runs"]
