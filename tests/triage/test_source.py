import json
import time

import pytest

from bot.comment.render import render_comment
from bot.diagnosis.failure import Failure, Kind, Pass
from bot.diagnosis.source_files import owners_of, shipped_rules, source_table
from bot.model.build import Release
from bot.triage import owners
from bot.triage.description import find_source
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, NEWEST, report, sample, triaged

PATH = "compiler/src/iree/compiler/Codegen/LLVMCPU/LLVMCPUCheckIRBeforeLLVMConversion.cpp"
SHIPPED = owners_of(PATH, shipped_rules())
STACK_LIMIT = "'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 99999 bytes"
READ = "GET /repos/iree-org/iree/contents/.github/CODEOWNERS"


@pytest.fixture
def upstream(github):
    repository = github.repository("iree-org/iree")
    repository.files[".github/CODEOWNERS"] = b"/compiler/ @first\n/compiler/**/LLVMCPU/ @last @org/cpu\n"
    return repository


@pytest.fixture
def source(github, settings, engine):
    def of_a_pasted_error():
        with Workbench(settings.model_copy(update={"github_api_url": github.url}), engine) as bench:
            return triaged(bench, report("", error=STACK_LIMIT), compile=False).source

    return of_a_pasted_error


def test_the_comment_links_the_file_at_the_tested_commit_and_pings_nobody(bench):
    triage = triaged(bench, report(sample("stack-limit"), error=STACK_LIMIT))
    [line] = (line for line in render_comment(triage).split("\n") if line.startswith("**Fails in:** "))
    url = f"https://github.com/iree-org/iree/blob/{Release(NEWEST).ref}/{PATH}"
    assert line.endswith(
        f", in [`{PATH.rpartition('/')[2]}`]({url}), owned by " + ", ".join(f"`{one}`" for one in SHIPPED)
    )
    assert SHIPPED and triage.component.name == "codegen-cpu"


def test_a_file_that_an_old_release_had_elsewhere_is_linked_where_it_exists(bench):
    failure = Failure(Kind.ERROR, STACK_LIMIT)
    assert Release("3.9.0").ref in find_source(failure, (), Release("3.9.0"), bench).url
    moved = Failure(Kind.ERROR, "", passes=(Pass("", "iree-dispatch-creation-form-dispatch-regions"),))
    assert source_table().commit in find_source(moved, (), Release("20231113.707"), bench).url


def test_with_nothing_compiled_the_link_is_to_the_tables_commit(bench):
    triage = triaged(bench, report("", error=STACK_LIMIT), compile=False)
    assert triage.source.url.endswith(f"/{source_table().commit}/{PATH}")
    assert "the message is from [`LLVMCPUCheckIR" in render_comment(triage)


def test_no_file_is_named_without_a_failure_or_for_mlirs_own_error(bench):
    assert triaged(bench, report(GOOD_IR)).source is None
    assert triaged(bench, report("", error="operand #1 does not dominate this use"), compile=False).source is None


def test_live_owners_are_read_once_an_hour_and_outlast_an_outage(github, upstream, source, monkeypatch):
    monkeypatch.setattr(owners, "PATIENCE_SECONDS", 30)
    assert source().owners == source().owners == ("@last", "@org/cpu")
    assert len(github.called(READ)) == 1
    monkeypatch.setattr(owners, "FRESH_SECONDS", 0)
    github.fail(READ)
    assert source().owners == ("@last", "@org/cpu")
    upstream.files[".github/CODEOWNERS"] = b"* @new\n"
    assert source().owners == ("@new",)


@pytest.mark.parametrize(
    "content",
    [None, b"", b"<html>Not this</html>", b"\xff\0 ?", b"* @a\n" * 60_000],
    ids=["missing", "empty", "html", "binary", "large"],
)
def test_the_shipped_owners_stand_in_for_a_file_that_is_missing_or_unfit(github, upstream, source, content):
    upstream.files[".github/CODEOWNERS"] = content
    if content is None:
        upstream.files.clear()
    assert source().owners == source().owners == SHIPPED
    assert len(github.called(READ)) == 1


def test_a_stalled_github_is_not_waited_for_nor_asked_again(github, upstream, source, monkeypatch):
    monkeypatch.setattr(owners, "PATIENCE_SECONDS", 0.1)
    stall, start = github.stall(READ), time.monotonic()
    assert source().owners == source().owners == SHIPPED
    assert stall.reached.wait(5) and len(github.called(READ)) == 1
    assert time.monotonic() - start < stall.stall / 2
    stall.released.set()


def test_the_json_has_the_path_and_the_live_owners(github, upstream, command, tmp_path, monkeypatch):
    monkeypatch.setattr(owners, "PATIENCE_SECONDS", 30)
    issue = tmp_path / "issue.md"
    issue.write_text(f"# Too much stack\n\n{report(sample('stack-limit'), error=STACK_LIMIT).body}")
    ran = command("run", issue, "--compiler", NEWEST, "--json", GITHUB_API_URL=github.url)
    found = json.loads(ran.stdout)["source"]
    assert (found["path"], found["owners"], found["clue"]) == (PATH, ["@last", "@org/cpu"], "pass")
