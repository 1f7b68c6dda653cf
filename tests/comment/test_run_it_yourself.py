import gzip
import io
import random
import re
import subprocess
import tarfile
import zipfile
from dataclasses import replace

import pytest

from bot.comment.render import render_comment
from bot.comment.script import installing, run_it_yourself
from bot.model.build import Release
from bot.report.issue import Issue
from tests.support.cases import case_named
from tests.support.compiling import CPU, NEWEST, report, triaged
from tests.support.pasting import Shell, block_in
from tests.support.reports import PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR

HOSTILE_IR = (
    f'// it\'s "quoted", $(touch one) `touch two` ${{HOME}} \\\n{SOLVE_IR}'
    'func.func private @name() attributes {\nEOF\n, note = "\'; $(touch three) `touch four`"}\n'
)
LARGE_IR = f"{SOLVE_IR}// {random.Random(0).randbytes(20_000).hex()}\n".encode()


@pytest.fixture
def shell(tmp_path, bench):
    return Shell(tmp_path / "empty", bench)


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:xz") as archive:
        (member := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def linking(github, name, content):
    github.attachments[name] = content
    return report("", error=SOLVE_ERROR, more=f"The input is {github.url}/files/{name}")


def served(case, github):
    """The case as an issue on the fake GitHub, with its attachments."""
    body = case.issue.body
    for path in (case.folder / "files").glob("*"):
        github.attachments[path.name] = path.read_bytes()
        body = re.sub(rf"https://[^\s()]+/{re.escape(path.name)}", f"{github.url}/files/{path.name}", body)
    posted = github.repository("acme/widget").open(case.issue.title, body)
    return replace(case.issue, body=body, repository="acme/widget", number=posted.number)


@pytest.mark.slow
def test_pasted_into_bash_in_an_empty_folder_it_installs_and_shows_the_error(bench, shell):
    triage = triaged(bench, report(HOSTILE_IR, error=SOLVE_ERROR))
    status, shown = shell.paste(block_in(render_comment(triage)), PIP_NO_COMPILE="0")
    assert status == 1 and f"error: {SOLVE_ERROR}" in shown
    assert shell.read("input.mlir").decode() == HOSTILE_IR
    assert {path.name for path in shell.folder.iterdir()} == {"input.mlir", f"venv-{NEWEST}"}
    assert (shell.folder / f"venv-{NEWEST}/bin/iree-compile").exists()


def test_a_fixed_issue_is_seen_to_fail_and_then_to_compile(bench, shell):
    block = block_in(render_comment(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))))
    status, shown = shell.paste_without_installing(block)
    assert status == 0 and PADDING_ERROR in shown and "exit status 1\nexit status 0\n" in shown
    assert block.count("cat > input.mlir") == 1 and shell.read("input.vmfb")


LINKED = {
    "plain": ("m.mlir", LARGE_IR),
    "crlf": ("m.mlir.txt", LARGE_IR.replace(b"\n", b"\r\n").replace(b"  return", "\u00a0 return".encode())),
    "utf-16": ("m.mlir.txt", LARGE_IR.decode().encode("utf-16")),
    "gzip": ("m.mlir.gz", gzip.compress(LARGE_IR)),
    "zip": ("m.zip", zipped(**{"notes.txt": b"Hello", "../$(touch one)/m.mlir": LARGE_IR})),
    "nested": ("m.zip", zipped(**{"inner.tar.xz": tarred("a/m.mlir", LARGE_IR)})),
}


@pytest.mark.parametrize("form", LINKED)
def test_a_large_linked_input_is_fetched_and_comes_out_as_it_was_run(bench, shell, github, form):
    block = block_in(render_comment(triaged(bench, linking(github, *LINKED[form]))))
    status, shown = shell.paste_without_installing(block)
    assert status == 1 and f"error: {SOLVE_ERROR}" in shown
    assert shell.read("m.mlir") == LARGE_IR and len(block) < 3000
    assert not list(shell.folder.parent.rglob("*one*"))


def test_an_archive_that_has_changed_is_refused(bench, shell, github):
    block = block_in(render_comment(triaged(bench, linking(github, *LINKED["zip"]))))
    github.attachments["m.zip"] = zipped(**{"m.mlir": b"// another"})
    assert shell.paste_without_installing(block) == (1, "the download no longer holds m.mlir\n")


@pytest.mark.parametrize("room", [0, 16_000], ids=["fetched", "held"])
def test_bytecode_arrives_whole(bench, shell, github, room):
    tool = bench.compilers.get(Release(NEWEST)).programs / "iree-opt"
    bytecode = subprocess.run([tool, "--emit-bytecode"], input=SOLVE_IR.encode(), capture_output=True).stdout
    script = run_it_yourself(triaged(bench, linking(github, "m.zip", zipped(**{"m.mlirbc": bytecode}))), room).script
    assert SOLVE_ERROR in shell.paste_without_installing(script)[1]
    assert shell.read("m.mlirbc") == bytecode and ("curl" in script) == (not room)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["onnx-attachment", "mhlo-scatter-dialect-removed", "named-elementwise-op-removed"])
def test_an_imported_or_ported_input_comes_out_as_it_was_run(bench, tmp_path, github, name):
    triage = triaged(bench, served(case_named(name), github))
    input = triage.case.current.invocation.input
    assert input.digest != triage.case.reproducer.input.digest
    for room in (0, 16_000):  # made again, and written out
        shell, script = Shell(tmp_path / str(room), bench), run_it_yourself(triage, room).script
        _, shown = shell.paste_without_installing(script, GITHUB_API_URL=github.url)
        assert shell.read(input.safe_name).rstrip() == input.content.rstrip()
        assert triage.failure.error[:60] in shown


def test_the_output_of_an_earlier_step_is_made_again(bench, shell, github):
    github.attachments["in.mlir"] = LARGE_IR
    commands = f"iree-opt in.mlir --canonicalize | iree-compile - {' '.join(CPU)} -o out.vmfb"
    body = f"{github.url}/files/in.mlir\n\n```\n{commands}\n```\n\n```\nx.mlir:3:8: error: {SOLVE_ERROR}\n```"
    triage = triaged(bench, Issue("It does not compile", body))
    assert SOLVE_ERROR in shell.paste_without_installing(run_it_yourself(triage, 0).script)[1]
    assert shell.read("in.opt.mlir") == triage.case.current.invocation.input.content


def test_a_release_without_a_runtime_borrows_the_one_before():
    assert "iree-base-runtime==3.7.0 " in installing(Release("3.7.1"), "iree-run-module")
