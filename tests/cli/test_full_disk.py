"""Each disk is a real one that runs out of room."""

import json
import os
import subprocess

import pytest

from bot.builds.compiling import cache_key
from bot.model.build import Release
from bot.model.files import File
from bot.model.run import Invocation
from bot.settings import MB
from bot.store.caches import ResultCache, StoredResult
from tests.support.compiling import CPU, GOOD_IR, NEWEST, ROOT, compiled, report
from tests.support.small_disk import small_disk

EXAMPLE = ROOT / "examples" / "convolution.md"
# One element differs, so the module holds all 24 MB.
LARGE_MODULE_IR = """\
func.func @f() -> tensor<6000000xi32> {
  %c = arith.constant dense<1> : tensor<6000000xi32>
  %i = arith.constant 0 : index
  %k = arith.constant 2 : i32
  %0 = flow.tensor.store %k, %c[%i] : tensor<6000000xi32>
  return %0 : tensor<6000000xi32>
}
"""


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        yield disk


def cli(disk, *arguments, stdout=subprocess.PIPE, **settings):
    environment = os.environ | {name: str(disk.path / folder) for name, folder in settings.items()}
    command = [*disk.python, "-m", "bot", *map(str, arguments)]
    return subprocess.run(command, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True)


def ending(done):
    return (
        done.returncode,
        done.stdout,
        [line for line in done.stderr.splitlines() if not line.startswith("Installing")],
    )


def full(setting):
    return 1, "", [f"iree-triage: the disk that holds {setting} is full"]


def saved(issue, path):
    path.write_text(f"# {issue.title}\n\n{issue.body}")
    return path


@pytest.mark.slow
@pytest.mark.parametrize("free", [0, 8192, 65536])
def test_a_full_data_folder_gives_one_line_and_then_the_right_verdict(free, disk):
    arguments = "run", EXAMPLE, "--compiler", NEWEST, "--json"
    assert cli(disk, *arguments, "--no-compile", TRIAGE_DATA_DIR="data").returncode == 0
    disk.fill(leaving=free)
    assert ending(cli(disk, *arguments, TRIAGE_DATA_DIR="data")) == full("TRIAGE_DATA_DIR")
    disk.empty()
    assert json.loads(cli(disk, *arguments, TRIAGE_DATA_DIR="data").stdout)["status"] == "reproduced"


@pytest.mark.slow
def test_a_compile_that_fills_the_disk_and_removes_its_output_gives_no_verdict(disk, tmp_path):
    arguments = "run", saved(report(LARGE_MODULE_IR), tmp_path / "issue.md"), "--compiler", NEWEST, "--json"
    disk.fill(leaving=16 * MB)
    assert ending(cli(disk, *arguments, TRIAGE_DATA_DIR="data")) == full("TRIAGE_DATA_DIR")
    disk.empty()
    assert json.loads(cli(disk, *arguments, TRIAGE_DATA_DIR="data").stdout)["status"] == "not-reproduced"


@pytest.mark.slow
def test_a_control_that_does_not_fit_in_the_cache_gives_no_verdict(disk):
    done = cli(disk, "run", ROOT / "examples" / "sitofp.md", "--compiler", NEWEST, TRIAGE_CACHE_DIR="cache")
    assert ending(done) == full("TRIAGE_CACHE_DIR")


def test_a_full_temp_folder_leaves_the_sandbox_working(disk):
    disk.fill(leaving=0)
    script = "import tempfile; tempfile.tempdir = '%s'; from bot.sandbox import isolation as i; print(i.has_landlock(), i.has_bubblewrap())"
    found = [subprocess.check_output([*disk.python, "-c", script % folder]) for folder in (disk.path, disk.path.parent)]
    assert found[0] == found[1]


def test_a_database_that_fills_its_disk_gives_one_line(disk, tmp_path):
    issues = tmp_path / "issues.jsonl"
    issues.write_text(
        "".join(json.dumps({"number": n, "title": f"Crash {n}", "body": ""}) + "\n" for n in range(1, 2000))
    )
    assert cli(disk, "run", EXAMPLE, "--no-compile", TRIAGE_DATA_DIR="data").returncode == 0
    disk.fill(leaving=64 * 1024)
    messages = ["iree-triage: cannot use the database: database or disk is full"]
    assert ending(cli(disk, "backfill", issues, TRIAGE_DATA_DIR="data")) == (1, "", messages)


def test_output_to_a_full_disk_gives_one_line(disk, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    disk.fill(leaving=0)
    with (disk.from_outside / "comment.md").open("w") as output:
        done = cli(disk, "run", EXAMPLE, "--no-compile", stdout=output)
    assert (done.returncode, done.stderr) == (1, "iree-triage: [Errno 28] No space left on device\n")


@pytest.mark.parametrize(
    "stored", [StoredResult(1, 0.1, ""), StoredResult(1, 0.1, "input.mlir:2:8: error: failed to le")]
)
def test_results_that_were_cached_without_a_look_at_the_disk_are_not_believed(stored, engine, bench):
    invocation = Invocation("iree-compile", CPU, File("input.mlir", GOOD_IR.encode()))
    ResultCache(engine).put(cache_key(invocation, Release(NEWEST), 1, False, None, 0), stored)
    assert compiled(bench, GOOD_IR).is_ok
