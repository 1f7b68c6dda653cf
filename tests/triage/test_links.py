import gzip
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from bot.comment.render import render_comment
from bot.model.files import File
from bot.report.links import Link
from bot.store.caches import Downloads
from bot.triage.materials.archives import Unpacker
from bot.triage.materials.fetching import Web, _raw
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.workbench import Workbench
from tests.support.compiling import report, triaged
from tests.support.reports import SOLVE_ERROR, SOLVE_IR

IR = SOLVE_IR.encode()
GIST = "0123456789abcdef0123456789abcdef"


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.seen.append((self.headers["Host"].partition(":")[0], self.path, self.headers["Authorization"]))
            page = server.pages.get(self.path, 404)
            self.send_response(page if isinstance(page, int) else 302 if isinstance(page, str) else 200)
            self.send_header("Location", page if isinstance(page, str) else "")
            self.end_headers()
            self.wfile.write(page if isinstance(page, bytes) else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.seen, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return buffer.getvalue()


def linking(url):
    return report("", error=SOLVE_ERROR, more=f"The input: {url}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("input.mlir.txt", IR),
        ("bom.txt", b"\xef\xbb\xbf" + IR.replace(b"\n", b"\r\n")),
        ("powershell.txt", SOLVE_IR.encode("utf-16")),
        ("input.mlir.gz", gzip.compress(IR)),
        ("all.tgz", tarred({"a/README": b"hello", "a/m.mlir": IR})),
        ("nested.zip", zipped({"inner.zip": zipped({"m.mlir": IR}), "__MACOSX/._m.mlir": b"\0"})),
        ("archive-named.txt", zipped({"m.mlir": IR})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_attachment_is_found_behind_a_redirect(name, content, site, bench):
    site.pages = {f"/files/1/{name}": "/signed", "/signed": content}
    assert triaged(bench, linking(f"{site.url}/files/1/{name}")).status == "reproduced"


def test_no_credentials_are_sent(site, settings, engine, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site.pages = {"/m.mlir": IR}
    with Workbench(settings.model_copy(update={"github_token": SecretStr("secret")}), engine) as bench:
        triaged(bench, linking(f"{site.url}/m.mlir"))
    assert site.seen == [("127.0.0.1", "/m.mlir", None)]


@pytest.mark.parametrize(
    "form", ["{unlisted}/m.mlir", "{listed}/away.mlir", "http://127.0.0.1@localhost:{port}/m.mlir"]
)
def test_an_unlisted_host_is_never_reached(form, site, bench):
    unlisted = site.url.replace("127.0.0.1", "localhost")  # the same server, under a name that is not listed
    site.pages = {"/m.mlir": IR, "/away.mlir": f"{unlisted}/m.mlir"}
    triage = triaged(bench, linking(form.format(unlisted=unlisted, listed=site.url, port=site.server_port)))
    assert triage.status == "needs-reproducer"
    assert "not fetched from that host" in render_comment(triage)
    assert all(host == "127.0.0.1" for host, *_ in site.seen)


def test_a_gist_is_read_through_the_api_with_its_large_files(site, settings, engine):
    files = {"log.txt": {"content": "hello"}, "m.mlir": {"truncated": True, "raw_url": f"{site.url}/raw/m.mlir"}}
    site.pages = {f"/gists/{GIST}": json.dumps({"files": files}).encode(), "/raw/m.mlir": IR}
    hosts = {"github_api_url": site.url, "triage_download_hosts": ("gist.github.com", "127.0.0.1")}
    web = Web(settings.model_copy(update=hosts), Downloads(engine))
    link = Link(f"https://gist.github.com/reporter/{GIST}#file-m-mlir", None, (0, 0))
    assert web.files(link) == [File("log.txt", b"hello"), File("m.mlir", IR)]


def test_a_repository_page_is_read_as_its_raw_file():
    raw = _raw("https://github.com/o/r/blob/users/me/x/a/m.mlir?plain=1#L3")
    assert raw == "https://raw.githubusercontent.com/o/r/users/me/x/a/m.mlir"


def test_a_link_that_died_is_answered_from_its_copy(site, bench):
    site.pages = {"/m.mlir": IR}
    triaged(bench, linking(f"{site.url}/m.mlir"))
    site.pages = {}
    assert triaged(bench, linking(f"{site.url}/m.mlir")).status == "reproduced"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (503, "could not be fetched just now"),
        (b"x" * 2_000_000, "the download limit of 1 MB"),
        (zipped({"m.mlir": b" " * 50_000_000}), "the limit of 8 MB unpacked"),
        (gzip.compress(b" " * 50_000_000), "the limit of 8 MB unpacked"),
        (tarred({"skipped.vmfb": b" " * 50_000_000}), "the limit of 8 MB unpacked"),
        (zipped({f"{n}.zip": zipped({"m": b" " * 3_000_000}) for n in range(5)}), "the limit of 8 MB unpacked"),
        (zipped({str(n): b"" for n in range(2500)}), "the limit of 2000 files"),
    ],
    ids=["outage", "large", "zip", "gzip", "tar", "nested", "many"],
)
def test_a_bomb_or_an_outage_gives_a_verdict_that_names_it(content, said, site, settings, engine):
    site.pages = {"/m.zip": content}
    with Workbench(settings.model_copy(update={"triage_download_mb": 1, "triage_unpacked_mb": 8}), engine) as bench:
        triage = triaged(bench, linking(f"{site.url}/m.zip"))
    assert triage.status == "inconclusive"
    assert said in render_comment(triage)


def test_paths_in_an_archive_reach_nothing(site, bench, tmp_path):
    outside = tmp_path / "outside.mlir"
    (tmp_path / "secret.mlir").write_text(SOLVE_IR.replace("@solve", "@secret"))
    members = {str(outside): IR, f"{'../' * 12}{outside}": IR, "-o.mlir": IR + b"\n", "@m.mlir": IR + b"\n\n"}
    site.pages = {"/m.tgz": tarred(members, [("input.mlir", str(tmp_path / "secret.mlir"))]), "/m.zip": zipped(members)}
    triage = triaged(bench, linking(f"{site.url}/m.tgz {site.url}/m.zip"))
    assert {run.argv[1] for run in triage.runs} == {"outside.mlir", "o.mlir", "_m.mlir"}
    assert not outside.exists()


@given(st.sampled_from([zipped({"m.mlir": IR}), tarred({"m.mlir": IR}), gzip.compress(IR)]), st.data())
def test_a_damaged_archive_gives_files_or_a_reason(archive, data):
    place = data.draw(st.integers(4, len(archive) - 1))
    damaged = archive[:place] + data.draw(st.binary(max_size=4)) + archive[place + data.draw(st.integers(0, 500)) :]
    try:
        files = Unpacker(1).unpack(File("m", damaged))
    except NoFile as reason:
        assert reason.why in (Why.UNREADABLE, Why.TOO_LARGE, Why.TOO_MANY)
    else:
        assert sum(len(file.content) for file in files) <= 1 << 20
