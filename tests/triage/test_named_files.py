"""Files that an issue names by a path: in IREE's tree, in its own repository, or in the folder of --files."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.comment.render import render_comment
from bot.report.checkouts import path_in, path_in_iree
from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.store.caches import Downloads
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder, Web
from bot.triage.materials.named_files import named_files
from bot.triage.workbench import Workbench
from tests.support.compiling import CPU, GOOD_IR, triaged
from tests.support.direct import settings_for
from tests.support.reports import SOLVE_ERROR, SOLVE_IR, fenced

PATH = "tests/e2e/stablehlo_ops/solve.mlir"
FAILS, WORKS = SOLVE_IR.encode(), GOOD_IR.encode()


@pytest.fixture
def settings(github):
    return settings_for(github)


@pytest.fixture
def iree(github):
    return github.repository("iree-org/iree")


@pytest.fixture
def collect(settings, engine):
    return lambda issue: collect_materials(read_report(issue), Web(settings, Downloads(engine)), 8)


def naming(path, more="", flags="", repository="iree-org/iree"):
    log = f"iree-compile {path} {' '.join(CPU)} {flags} -o out.vmfb\n{path}:2:8: error: {SOLVE_ERROR}"
    opened = datetime(2025, 3, 10, tzinfo=UTC)
    return Issue("It does not compile", f"```\n{log}\n```\n{more}", "reporter", (), repository, 1, created_at=opened)


def contents(materials):
    return [input.file.content for input in materials.inputs]


@pytest.mark.parametrize(
    ("written", "path"),
    [
        *((f"{folder}{PATH}", PATH) for folder in ("", "./", "../", "/__w/iree/iree/", "~/src/fork/", "${SRC}/")),
        (f"/home/runner/_work/iree/iree/build/../{PATH}", PATH),
        ("D:\\a\\iree\\iree\\samples\\models\\a.mlir", "samples/models/a.mlir"),
        ("third_party/iree/tools/test/a.mlir", "tools/test/a.mlir"),
        ("/work/compiler/src/iree/compiler/Codegen/test/a.mlir", "compiler/src/iree/compiler/Codegen/test/a.mlir"),
        ("/home/me/samples/a.mlir", None),
        ("/home/me/iree/a.mlir", None),
        ("dump/module_dispatch_0.mlir", None),
        ("tests/e2e/*.mlir", None),
        ("tests/e2e/../../../other/a.mlir", None),
    ],
)
def test_a_path_is_placed_in_irees_tree(written, path):
    assert path_in_iree(written) == path


@pytest.mark.parametrize(
    "command",
    [
        "cd samples/models && iree-compile a.mlir",
        "cd /tmp\ncd ~/iree-src/samples/models/\niree-compile ./a.mlir",
        "cat samples/models/a.mlir | iree-compile -",
        "iree-compile < /work/samples/models/a.mlir",
        "iree-compile $GITHUB_WORKSPACE/samples/models/a.mlir",
        "DIR=samples/models\niree-compile $DIR/a.mlir",
        "iree-compile.exe .\\samples\\models\\a.mlir",
    ],
)
def test_the_shell_may_give_the_folder(command):
    [named] = named_files(read_report(Issue("It fails", f"```\n{command} {CPU[0]}\n```")))
    assert path_in_iree(named.path) == "samples/models/a.mlir"


@given(st.lists(st.sampled_from(["..", ".", "", "iree", "tests", "e2e", "%2e%2e", "a?ref=b", "\\..", "a.mlir"])))
def test_no_path_leads_out_of_a_repository(parts):
    for path in filter(None, (path_in_iree("/".join(parts)), path_in("o/iree", "/".join(parts)))):
        assert not {"..", ""} & set(path.split("/"))
        assert not set("%?#\\") & set(path)


def test_a_test_of_irees_is_run_as_it_was_at_the_reported_commit(iree, bench):
    reported = iree.history.write({PATH: b"// RUN: iree-opt %s\n" + FAILS}, "2025-01-01")
    iree.history.write({PATH: WORKS}, "2025-02-01")
    triage = triaged(bench, naming(f"/__w/iree/iree/{PATH}", f"### Version information\n{reported.sha[:9]}"))
    assert (triage.status, {run.argv[0] for run in triage.runs}) == ("reproduced", {"iree-compile"})
    assert f"`{PATH}` is from `iree-org/iree` at commit `{reported.sha[:10]}`, the reported one" in render_comment(
        triage
    )
    assert triage.case.reproducer.input.origin.url.endswith(f"/iree-org/iree/raw/{reported.sha}/{PATH}")


@pytest.mark.parametrize("version", ["", "### Version information\n0123abc9", "### Version information\n{first}"])
def test_with_no_commit_that_has_it_the_issues_date_decides(version, iree, collect):
    first = iree.history.write({"README.md": b"IREE"}, "2025-01-01")
    then = iree.history.write({PATH: FAILS}, "2025-03-01")
    iree.history.write({PATH: WORKS}, "2025-03-11")
    materials = collect(naming(PATH, version.format(first=first.sha)))
    assert contents(materials) == [FAILS]
    assert str(materials.remarks[0]).endswith(f"at commit {then.sha[:10]}, the newest as of 2025-03-10.")


def test_a_path_in_a_later_comment_is_read_at_that_date(iree, collect):
    iree.history.write({PATH: FAILS}, "2025-04-01")
    later = Comment("reporter", naming(PATH).body, created_at=datetime(2025, 4, 2, tzinfo=UTC))
    assert contents(collect(replace(naming(PATH), body="It fails.", comments=(later,)))) == [FAILS]


def test_a_retest_has_the_same_content_and_asks_nothing(github, iree, collect):
    iree.history.write({PATH: FAILS}, "2025-03-01")
    collect(naming(PATH))
    iree.history.write({PATH: WORKS}, "2025-03-02")  # committed before the issue, and pushed after it
    github.calls.clear()
    assert (contents(collect(naming(PATH))), github.calls) == ([FAILS], [])


def test_a_large_file_and_a_flags_file_are_fetched_and_only_one_is_an_input(iree, collect):
    large = FAILS + b"// padding\n" * 100_000
    iree.history.write({PATH: large, "samples/spec.mlir": WORKS}, "2025-03-01")
    materials = collect(naming(PATH, flags="--iree-codegen-tuning-spec-path=samples/spec.mlir"))
    assert (contents(materials), materials.files["spec.mlir"].content, len(materials.remarks)) == ([large], WORKS, 2)


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [(None, "needs-reproducer", "it is not in `iree-org/iree` at commit"), (502, "inconclusive", "fetched just now")],
)
def test_a_file_that_is_not_there_is_told_from_an_outage(fault, status, said, github, iree, bench):
    iree.history.write({"README.md": b"IREE"}, "2025-03-01")
    if fault:
        github.fail("GET /repos/iree-org/iree/contents/tests", fault, times=9)
    triage = triaged(bench, naming(PATH))
    assert (triage.status, said in render_comment(triage)) == (status, True)


@pytest.mark.slow
def test_a_test_that_the_reporter_changed_gives_no_all_clear(iree, bench):
    iree.history.write({PATH: WORKS}, "2025-03-01")
    issue = naming(PATH)
    line = next(line for line in SOLVE_IR.split("\n") if "triangular_solve" in line)
    triage = triaged(bench, replace(issue, body=issue.body.replace(SOLVE_ERROR, f"{SOLVE_ERROR}\n{line}\n       ^")))
    assert triage.status == "needs-reproducer"
    assert "lacks the line that the error quotes" in render_comment(triage)


@pytest.mark.parametrize(("content", "status"), [(FAILS, "reproduced"), (WORKS, "needs-reproducer")])
@pytest.mark.slow
def test_a_path_in_a_sentence_counts_only_if_it_gives_the_error(content, status, iree, bench):
    iree.history.write({PATH: content}, "2025-03-01")
    body = f"My model is much like `{PATH}`.\n```\n<unknown>:0: error: {SOLVE_ERROR}\n```"
    assert triaged(bench, replace(naming(PATH), body=body)).status == status


@pytest.mark.parametrize("path", ["input.mlir", "/tmp/a/input.mlir", "dump/input.mlir"])
def test_a_path_of_the_reporters_own_costs_no_call(path, github, collect):
    assert (collect(naming(path, fenced(SOLVE_IR))).unfetched, github.calls) == ([], [])


def test_a_strangers_path_is_not_fetched(github, iree, collect):
    collect(replace(naming(PATH), body="It fails.", comments=(Comment("other", naming(PATH).body),)))
    assert github.calls == []


@pytest.mark.parametrize("folder", ["", "/home/runner/work/secret/secret/", "/github/workspace/"])
def test_a_private_repositorys_file_is_read_for_its_own_issues_only(folder, github, iree, collect):
    commit = github.repository("acme/secret", private=True).history.write({"models/a.mlir": FAILS}, "2025-03-01")
    [input] = collect(naming(f"{folder}models/a.mlir", repository="acme/secret")).inputs
    assert (input.file.content, input.file.origin) == (FAILS, None)

    github.repository("acme/widget")
    github.calls.clear()
    link = f"{github.url}/acme/secret/raw/{commit.sha}/models/a.mlir"
    assert collect(naming(f"{folder}models/a.mlir", link, repository="acme/widget")).inputs == []
    assert not github.called("repos/acme/secret")


def test_nor_is_a_private_upstreams_shown_elsewhere_even_from_its_copy(github, iree, widget, collect):
    iree.private = True
    commit = iree.history.write({PATH: FAILS}, "2025-03-01")
    assert contents(collect(naming(PATH))) == [FAILS]
    materials = collect(naming(PATH, repository="acme/widget"))
    assert materials.inputs == []
    assert commit.sha[:7] not in str(materials.unfetched[0].reason)


def test_the_folder_answers_each_file_that_a_command_names(settings, engine, tmp_path):
    files = {"works.mlir": FAILS, "spec.mlir": WORKS, "flags.rsp": b"--iree-opt-level=O1\n", "x.npy": b"\x93NUMPY"}
    for name, content in (files | {"unnamed.mlir": WORKS + b"\n"}).items():
        (tmp_path / name).write_bytes(content)
    run = "```\niree-run-module --module=out.vmfb --input=@data/x.npy\n```"
    issue = naming("C:\\\\models\\\\works.mlir", run, "@flags.rsp --iree-codegen-tuning-spec-path=/tmp/spec.mlir")
    materials = collect_materials(read_report(issue), Folder(tmp_path, settings), 1)
    assert (contents(materials), set(materials.files)) == ([FAILS], set(files))
    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as bench:
        triage = triaged(bench, naming("/tmp/works.mlir", flags="@flags.rsp"))
    assert (triage.status, "--iree-opt-level=O1" in triage.case.reproducer.flags) == ("reproduced", True)


def test_a_strangers_attachment_does_not_take_the_place_of_the_trees_file(github, iree, collect):
    iree.history.write({PATH: FAILS}, "2025-03-01")
    theirs = Comment("other", f"Use this: {github.attach('solve.mlir', GOOD_IR)}")
    materials = collect(replace(naming(PATH), comments=(theirs,)))
    assert (contents(materials), materials.files["solve.mlir"].content) == ([FAILS, WORKS], FAILS)


def test_a_lit_test_that_only_an_error_names_brings_its_own_command(iree, collect):
    path = "compiler/src/iree/compiler/Codegen/Common/test/solve.mlir"
    iree.history.write({path: b"// RUN: iree-opt --canonicalize %s | FileCheck %s\n" + FAILS}, "2025-03-01")
    materials = collect(replace(naming(path), body=f"```\n/work/{path}:2:8: error: {SOLVE_ERROR}\n```"))
    assert [(command.tool, command.flags) for command in materials.report.commands] == [
        ("iree-opt", ("--canonicalize",))
    ]
