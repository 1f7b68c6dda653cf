"""Gists and Git LFS. GitHub's hosts are all answered by one server on loopback."""

import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from requests.adapters import HTTPAdapter

from bot.report.links import Link
from bot.settings import Settings
from bot.store.caches import Downloads
from bot.triage.materials.fetching import Web
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.reports import SOLVE_ERROR, SOLVE_IR

ID, REVISION = "0123456789abcdef" * 2, "abcdef0123" * 4
PAGE, API = f"https://gist.github.com/reporter/{ID}", f"https://api.github.com/gists/{ID}"
ARCHIVE = f"https://codeload.github.com/gist/{ID}/tar.gz"
FAILS, WORKS = SOLVE_IR.encode(), GOOD_IR.encode()
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 412\n"


@pytest.fixture
def pages(monkeypatch):
    """By URL: bytes to serve, a status, or an address to redirect to."""
    pages, send = {}, HTTPAdapter.send

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(f"https:/{self.path}", 404)
            self.send_response(page if isinstance(page, int) else 302 if isinstance(page, str) else 200)
            self.send_header("Location", page if isinstance(page, str) else "")
            self.end_headers()
            self.wfile.write(page if isinstance(page, bytes) else b"")

        def log_message(self, *_):
            pass

    def to_loopback(adapter, request, **options):
        request.url = f"http://127.0.0.1:{server.server_port}/{request.url.removeprefix('https://')}"
        return send(adapter, request, **options | {"proxies": {}})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(HTTPAdapter, "send", to_loopback)
        yield pages
        server.shutdown()


@pytest.fixture
def settings(pages, monkeypatch):
    for name in ("TRIAGE_DOWNLOAD_HOSTS", "GITHUB_API_URL"):
        monkeypatch.delenv(name)
    return Settings()


@pytest.fixture
def fetch(settings, engine):
    return lambda url: {
        file.name: file.content for file in Web(settings, Downloads(engine)).files(Link(url, None, (0, 0)))
    }


def listing(files, **more):
    listed = {name: {"content": content.decode(), "size": len(content)} for name, content in files.items()}
    return json.dumps({"files": listed} | more).encode()


def archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as packed:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{ID}-HEAD/{name}")
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def why(fetch, url):
    with pytest.raises(NoFile) as refusal:
        fetch(url)
    return refusal.value.why


def test_over_the_rate_limit_the_linked_file_is_still_the_one_compiled(pages, settings, engine):
    pages |= {API: 403, f"{PAGE}/raw": WORKS, f"{ARCHIVE}/HEAD": archive({"a.mlir": WORKS, "b.mlir": FAILS})}
    with Workbench(settings, engine) as bench:
        triage = triaged(bench, report("", error=SOLVE_ERROR, more=f"The input: {PAGE}#file-b-mlir"))
    assert (triage.status, {run.argv[1] for run in triage.runs}) == ("reproduced", {"b.mlir"})


def test_with_neither_listing_nor_archive_no_file_is_guessed(pages, fetch):
    pages |= {API: 403, f"{PAGE}/raw": WORKS}
    assert why(fetch, f"{PAGE}#file-b-mlir") is Why.FOR_NOW


@pytest.mark.parametrize("limited", [False, True])
@pytest.mark.parametrize("tail", [REVISION, f"archive/{REVISION}.zip"])
def test_a_links_revision_is_the_one_read(tail, limited, pages, fetch):
    pages |= {API: listing({"m.mlir": WORKS}), f"{ARCHIVE}/{REVISION}": archive({"m.mlir": FAILS})}
    pages[f"{API}/{REVISION}"] = 429 if limited else listing({"m.mlir": FAILS})
    assert fetch(f"{PAGE}/{tail}") == {"m.mlir": FAILS}


@pytest.mark.parametrize(
    ("anchor", "name"),
    [("file-m-mlir-txt", "m.mlir.txt"), ("file-m-mlir-L2-L4", "m.mlir"), ("file-my-op_1-2-mlir", "My op_1 (2).mlir")],
)
def test_an_anchor_gives_its_file_with_the_logs_and_no_other_input(anchor, name, pages, fetch):
    inputs = [*(f"{n}.mlir" for n in range(40)), "other.txt", "m.mlir", "m.mlir.txt", "My op_1 (2).mlir"]
    pages[API] = listing(dict.fromkeys(inputs, WORKS) | {name: FAILS, "out.log": b"error: no"})
    assert fetch(f"{PAGE}#{anchor}") == {name: FAILS, "out.log": b"error: no"}


def test_an_anchor_that_fits_no_file_or_several_gives_none(pages, fetch):
    pages[API] = listing({"a.b.mlir": WORKS, "a-b.mlir": FAILS})
    assert why(fetch, f"{PAGE}#file-renamed-mlir") is Why.DEAD
    assert why(fetch, f"{PAGE}#file-a-b-mlir") is Why.UNCLEAR


def test_no_file_is_left_out_in_silence(pages, fetch):
    files = {f"{n}.mlir": WORKS for n in range(301)}
    pages[API] = listing(dict(list(files.items())[:300]), truncated=True)
    assert why(fetch, PAGE) is Why.TOO_MANY
    pages[f"{ARCHIVE}/HEAD"] = archive(files)
    assert fetch(PAGE) == files


def test_a_file_that_the_listing_garbles_is_downloaded(pages, fetch):
    raw, content = f"https://gist.githubusercontent.com/reporter/{ID}/raw/{REVISION}/m.mlirbc", b"ML\xefR\xff"
    file = {"content": content.decode(errors="replace"), "size": len(content), "raw_url": raw}
    pages |= {API: json.dumps({"files": {"m.mlirbc": file}}).encode(), raw: content}
    assert fetch(PAGE) == {"m.mlirbc": content}


def test_a_user_whose_name_starts_with_raw_has_gists_like_any_other(pages, fetch):
    page = f"https://gist.github.com/rawson/{ID}"
    pages |= {API: listing({"m.mlir": FAILS}), page: b"<html>", f"{page}/raw/n.mlir": WORKS}
    assert (fetch(page), fetch(f"{page}/raw/n.mlir")) == ({"m.mlir": FAILS}, {"n.mlir": WORKS})


def test_a_gists_copy_is_the_last_one_seen_and_serves_only_when_nothing_else_does(pages, fetch):
    pages[API] = listing({"m.mlir": WORKS})
    fetch(PAGE)
    pages |= {API: 403, f"{ARCHIVE}/HEAD": archive({"m.mlir": FAILS})}
    assert fetch(PAGE) == {"m.mlir": FAILS}
    pages.clear()
    assert fetch(PAGE) == {"m.mlir": FAILS}


@pytest.mark.parametrize("url", ["github.com/o/r/blob/me/x/m.mlir#L3", "raw.githubusercontent.com/o/r/me/x/m.mlir"])
def test_a_file_in_git_lfs_is_read_and_not_its_pointer(url, pages, fetch):
    media = "https://media.githubusercontent.com/media/o/r/me/x/m.mlir"
    pages["https://raw.githubusercontent.com/o/r/me/x/m.mlir"] = POINTER
    pages |= {"https://github.com/o/r/raw/me/x/m.mlir": media, media: FAILS}
    assert fetch(f"https://{url}") == {"m.mlir": FAILS}


def test_a_repositorys_folder_named_files_is_not_taken_for_an_attachment(pages, fetch):
    for content in (WORKS, FAILS):
        pages["https://raw.githubusercontent.com/o/r/main/files/1/m.mlir"] = content
        assert fetch("https://github.com/o/r/blob/main/files/1/m.mlir") == {"m.mlir": content}
