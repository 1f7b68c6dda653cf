import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from bot.store.caches import ResultCache, StoredResult
from tests.support.compiling import ROOT

EXAMPLE = ROOT / "examples" / "convolution.md"
KEYS = {
    "status",
    "compiler",
    "reported_version",
    "error",
    "fingerprint",
    "signature",
    "component",
    "related",
    "labels",
    "comment",
    "runs",
}


def cli(*arguments, program=(sys.executable, "-m", "bot"), cwd=ROOT, **environment):
    return subprocess.run(
        [*program, *map(str, arguments)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )


def record(path, **more):
    title, _, body = path.read_text().partition("\n")
    return json.dumps({"title": title[2:], "body": body} | more) + "\n"


@pytest.mark.slow
def test_the_examples_give_their_verdicts_in_order_and_find_their_history(tmp_path):
    examples, issues = sorted((ROOT / "examples").glob("*.md")), tmp_path / "issues.jsonl"
    issues.write_text(record(EXAMPLE, number=7, state="CLOSED"))
    assert cli("backfill", issues).returncode == 0
    issues.write_text("".join(map(record, examples)))

    answers = [json.loads(line) for line in cli("run", issues, "--compiler", "3.14.0", "--json").stdout.splitlines()]

    assert [(answer["signature"], answer["status"]) for answer in answers] == [
        ("convolution-legalization", "reproduced"),
        ("scatter", "reproduced"),
        ("sitofp", "reproducer-fixed"),
        ("stream-cmd-dispatch", "different-failure"),
    ]
    assert answers[0].keys() >= KEYS
    assert answers[0]["labels"] == ["triage: reproduced", "integrations/stablehlo"]
    assert [(issue["number"], issue["relation"]) for issue in answers[0]["related"]] == [(7, "duplicate")]


def test_no_compile_reads_the_text_and_imports_no_service_code():
    done = cli("run", EXAMPLE, "--no-compile", "--json", "--explain", PYTHONPROFILEIMPORTTIME="1")
    answer = json.loads(done.stdout)
    assert (answer["runs"], answer["component"], answer["reported_version"]) == ([], "stablehlo", "3.1.0")
    assert "Reported version: 3.1.0" in done.stderr
    assert not {"github", "dbos", "flask"} & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.slow
def test_bisect_names_the_first_good_release():
    answer = json.loads(cli("bisect", ROOT / "examples" / "sitofp.md", "--compiler", "3.2.0", "--json").stdout)
    assert (answer["first_good"], answer["first_bad"]) == ("3.1.0", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "more", "environment", "cause"),
    [
        ("gone.md", None, (), {}, "No such file"),
        ("bad.json", "{", (), {}, "not valid JSON"),
        ("bad.jsonl", '{"title": "a", "body": ""}\n{"title": 1}', (), {}, "line 2"),
        ("empty.txt", "", (), {}, "is empty"),
        ("model.zip", "PK", (), {}, "an issue is a .md"),
        ("i.md", "iree-compile crashes", ("--compiler", "3.7.9"), {}, "3.7.9 is not a release"),
        ("i.md", "Add a feature", ("--compiler", "newest"), {}, "names no compiler"),
        ("i.md", "iree-compile crashes", ("--compiler", "reported"), {}, "names no version"),
        ("i.md", "a", ("--files", "nowhere"), {}, "not a folder"),
        ("i.md", "a", ("--post",), {}, "--post needs an issue on GitHub"),
        ("i.md", "a", (), {"TRIAGE_MEMORY_MB": "lots"}, "TRIAGE_MEMORY_MB"),
        ("i.md", "a", (), {"TRIAGE_NIGHTLY_INDEX": "false"}, "TRIAGE_NIGHTLY_INDEX"),
        ("i.md", "a", (), {"DATABASE_URL": "mysql://x"}, "DATABASE_URL"),
    ],
)
def test_bad_input_gives_one_line_that_names_the_cause(name, content, more, environment, cause, tmp_path):
    if content is not None:
        (tmp_path / name).write_text(content)
    done = cli("run", tmp_path / name, *more, **environment)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_gives_the_same_comment(source, tmp_path):
    copy, site = tmp_path / "copy", tmp_path / "site"
    for name in ("bot", "templates"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    pip = [sys.executable, "-m", "pip", "-q"]
    if source == "git":
        for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m all"):
            subprocess.run(["git", *command.split()], cwd=copy, check=True, capture_output=True)
        requirement = f"git+{copy.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, copy], check=True)
        [requirement] = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site, requirement],
        check=True,
    )
    shutil.rmtree(copy)

    # -S leaves out the .pth file that points at the checkout; the dependencies are the ones already here.
    installed = cli(
        *("run", EXAMPLE, "--compiler", "3.14.0"),
        program=(sys.executable, "-S", site / "bin" / "iree-triage"),
        cwd=tmp_path,
        PYTHONPATH=f"{site}:{sysconfig.get_path('purelib')}",
        TRIAGE_DATA_DIR=str(tmp_path / "other-data"),
    )
    assert "### Reproduced" in installed.stdout, installed.stderr
    assert installed.stdout == cli("run", EXAMPLE, "--compiler", "3.14.0").stdout


def test_a_command_keeps_the_result_cache_within_its_limit(engine):
    for key in ("old", "new"):
        ResultCache(engine).put(key, StoredResult(1, 0, os.urandom(700_000).hex()))
    assert cli("run", EXAMPLE, "--no-compile", TRIAGE_RESULTS_MB="1").returncode == 0
    assert [key for key in ("old", "new") if ResultCache(engine).get(key)] == ["new"]


def test_reduce_does_not_overwrite_its_issue(tmp_path):
    issue = shutil.copy(EXAMPLE, tmp_path)
    assert "is the file that is read" in cli("reduce", issue, "-o", issue).stderr


@pytest.mark.slow
def test_the_readme_shows_the_comment_that_its_command_prints():
    readme = (ROOT / "README.md").read_text()
    command = next(line for line in readme.splitlines() if line.endswith("# prints the comment above"))
    quoted = [line.removeprefix("> ").removesuffix("\\") for line in readme.splitlines() if line.startswith("> ")]
    *lines, folds = quoted

    comment = cli(*command.partition("#")[0].split()[1:]).stdout
    assert comment.partition("\n\n")[0].splitlines()[1:] == lines
    assert folds == " ".join(f"▸ {title}" for title in re.findall("<summary>(.*?)</summary>", comment))


def test_the_explicit_form_in_the_manual_works_alone(tmp_path):
    block = (ROOT / "docs" / "comment.md").read_text().partition("### The explicit form")[2].split("```")[1]
    (tmp_path / "i.md").write_text(f"```{block}```")
    answer = json.loads(cli("run", tmp_path / "i.md", "--compiler", "3.14.0", "--json").stdout)
    assert [run["compiler"] for run in answer["runs"]] == ["3.14.0", "3.9.0"]
