"""The dashboard's archive of reproducers, and running it on another build."""

import gzip
import io
import json
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import TriageError
from bot.model.files import File
from bot.store.issue_erasure import erase
from bot.store.verdicts import Verdicts
from bot.suite import archive
from bot.suite.archive import Entry, Facts, packed, read_suite
from tests.support.builds import programs_of
from tests.support.cases import case_named
from tests.support.pages import Pages
from tests.support.reports import FAILING, FIXED, NO_INPUT, PADDING_ERROR, PADDING_IR

FACTS = {
    "repository": "acme/widget",
    "number": 7,
    "title": "A computed size",
    "status": "reproduced",
    "tool": "iree-compile",
    "input": "model.mlir",
    "flags": ["--iree-hal-target-backends=llvm-cpu"],
    "written_for": "3.0.0",
    "last_build": "3.0.0",
    "last_result": "error",
    "log": f"model.mlir:6:11: error: {PADDING_ERROR}\n",
}
ISSUE = "reproducers/acme/widget/7"


def entry(**changed):
    return Entry(Facts(**FACTS | changed), {"model.mlir": File("model.mlir", PADDING_IR.encode())})


def crafted(*more, index='{"format": 1, "issues": 1}', **changed):
    """An archive of one issue, with further members: each a TarInfo, or a name."""
    files = {
        "reproducers/suite.json": index,
        f"{ISSUE}/issue.json": json.dumps(FACTS | changed),
        f"{ISSUE}/input/model.mlir": PADDING_IR,
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
        for member in more:
            tar.addfile(tarfile.TarInfo(member) if isinstance(member, str) else member)
    return content.getvalue()


def special(kind):
    member = tarfile.TarInfo(f"{ISSUE}/input/odd")
    member.type, member.linkname = kind, "../elsewhere"
    return member


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "suite.tar.gz").write_bytes(content)
        return tmp_path / "suite.tar.gz"

    return save


def test_an_exported_suite_says_what_a_build_breaks(command, direct, github, widget, engine, settings, saved, tmp_path):
    for text in (FIXED, FAILING, NO_INPUT, FAILING):
        widget.open(*text)
    github.repository("acme/secret", private=True).open(*FIXED)
    direct.settle()
    erase(engine, "acme/widget", 4, is_gone=False)
    pages = Pages(settings, engine)
    with pages.get("/reproducers.tar.gz") as answer:
        path = saved(answer.data)
    assert [one.facts.name for one in read_suite(path).entries] == [f"acme/widget#{number}" for number in (1, 2)]

    elsewhere = {"TRIAGE_DATA_DIR": str(tmp_path / "laptop"), "DATABASE_URL": "postgresql://127.0.0.1:9/none"}
    ran = command("sweep", "--compiler", programs_of("3.0.0"), "--suite", path, **elsewhere)

    assert "Of the reproducers of 2 issues, the local build fixes 0, breaks 1, changes the error of 0." in ran.stdout
    assert "acme/widget#1  broken" in ran.stdout and PADDING_ERROR in ran.stdout and "#2" not in ran.stdout
    assert (ran.exit_code, ran.fault) == (1, None)
    assert [path for path in (tmp_path / "laptop").rglob("*") if path.is_file()] == []

    Verdicts(engine).update("acme/widget", 1, private=True)
    with pages.get("/reproducers.tar.gz") as answer:
        assert b"A computed size" not in gzip.decompress(answer.data)


def test_a_fix_exits_with_zero_and_a_folder_serves_as_the_archive_does(command, saved, tmp_path):
    with tarfile.open(saved(b"".join(packed([entry()])))) as tar:
        tar.extractall(tmp_path / "unpacked", filter="data")
    assert read_suite(tmp_path / "unpacked") == read_suite(tmp_path / "suite.tar.gz")

    ran = command("sweep", "--compiler", "3.1.0", "--suite", tmp_path / "unpacked" / "reproducers")

    assert "3.1.0 fixes 1, breaks 0" in ran.stdout and "acme/widget#7  fixed" in ran.stdout
    assert ran.exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "release", "effect"),
    [
        ("powf-negative-base-nan", "3.1.0", "fixes 1, breaks 0"),
        ("powf-negative-base-nan", "3.14.0", "fixes 0, breaks 0"),
    ],
)
def test_a_wrong_result_is_run_and_judged(name, release, effect, command, settings, engine, saved):
    case, pages = case_named(name), Pages(settings, engine)
    with case.workbench(settings, engine) as bench:
        pages.store(case.triage(bench))
    with pages.get("/reproducers.tar.gz") as answer:
        printed = command("sweep", "--compiler", release, "--suite", saved(answer.data)).stdout
    assert f"{effect}, changes the error of 0" in printed and "no answer" not in printed


def test_one_download_at_a_time_leaves_threads_for_the_webhook(settings, engine):
    pages = Pages(settings, engine)
    with pages.get("/reproducers.tar.gz"):
        assert pages.get("/reproducers.tar.gz").status_code == 429
    with pages.get("/reproducers.tar.gz") as answer:
        assert answer.status_code == 200


def test_issues_past_the_limit_are_counted(monkeypatch, saved):
    monkeypatch.setattr(archive, "MAX_ISSUES", 2)
    suite = read_suite(saved(b"".join(packed(entry(number=number) for number in (9, 8, 7)))))
    assert ([one.facts.number for one in suite.entries], suite.left_out) == ([8, 9], 1)


FAULTS = {
    "../outside leads out": crafted("../outside"),
    "/outside leads out": crafted("/outside"),
    "input/odd is a link": crafted(special(tarfile.SYMTYPE)),
    "odd is a link or": crafted(special(tarfile.LNKTYPE)),
    "or a special file": crafted(special(tarfile.FIFOTYPE)),
    "model.mlir is in it twice": crafted(f"{ISSUE}/input/model.mlir"),
    "the file name -o x is not allowed": crafted(f"{ISSUE}/input/-o x"),
    "its input ../model.mlir is missing": crafted(input="../model.mlir"),
    "the flag --load-pass-plugin=x.so is not": crafted(flags=["--load-pass-plugin=x.so"]),
    "the flag --iree-llvmcpu-embedded-linker-path=x is not": crafted(flags=["--iree-llvmcpu-embedded-linker-path=x"]),
    "the flag --iree-parameter-export=../x.irpa is not": crafted(flags=["--iree-parameter-export=../x.irpa"]),
    "the flag @flags is not": crafted(flags=["@flags"]),
    "the flag --a=?[2J is not": crafted(flags=["--a=\x1b[2J"]),
    "the flag --device=cuda is not": crafted(rerun={"flags": ["--device=cuda"]}),
    "the flag --input=@/etc/hostname is not": crafted(rerun={"flags": ["--input=@/etc/hostname"]}),
    "issue.json: tool": crafted(tool="sh"),
    "it has format 2": crafted(index='{"format": 2}'),
    "counts 5 issues, and there are 1": crafted(index='{"format": 1, "issues": 5}'),
    "suite.json is not valid JSON": crafted(index="{"),
    "suite.tar.gz is damaged": crafted()[:-20],
    "is no .tar.gz": b"<html>Sign in</html>",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_damaged_or_hostile_archive_is_refused_by_name(fault, saved, command):
    assert fault in command("sweep", "--suite", saved(FAULTS[fault])).fault


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch, saved):
    monkeypatch.setattr(archive, "MAX_BYTES", 1 << 20)
    with pytest.raises(TriageError, match="the limit of 1 MB"):
        read_suite(saved(gzip.compress(bytes(2 << 20))))


def test_a_link_in_a_folder_is_not_followed(saved, tmp_path):
    with tarfile.open(saved(crafted())) as tar:
        tar.extractall(tmp_path, filter="data")
    (tmp_path / ISSUE / "input" / "spec.mlir").symlink_to(tmp_path / "suite.tar.gz")
    with pytest.raises(TriageError, match=r"spec\.mlir is a link"):
        read_suite(tmp_path)


@given(st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_gives_a_suite_or_one_line(tmp_path_factory, changes):
    content, path = bytearray(gzip.decompress(crafted())), tmp_path_factory.getbasetemp() / "damaged.tar"
    for place, value in changes:
        content[place] = value
    path.write_bytes(content)
    try:
        assert len(read_suite(path).entries) == 1
    except TriageError as error:
        assert "damaged.tar" in str(error)
