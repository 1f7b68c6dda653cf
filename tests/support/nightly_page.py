"""A loopback page shaped like IREE's list of nightlies, serving real releases under nightly names.

Installed compilers are cached by name, so one name must stand for the same release in every test.
"""

import fcntl
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bot.settings import Settings

PAGE = "/pip-release-links.html"


class NightlyPage(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + PAGE
        self.wheels = {}
        self.downloads = []

    def add(self, nightly, release):
        wheel = renamed_wheel(nightly, release)
        self.wheels = self.wheels | {f"/download/iree-{nightly}/{wheel.name}": wheel}

    def html(self):
        """As on the real page, links are unquoted and unhashed, among other packages and platforms."""
        paths = []
        for path in sorted(self.wheels, reverse=True):
            windows = re.sub(r"[^-]+\.whl$", "win_amd64.whl", path)
            paths += [windows, path, path.replace("_compiler-", "_runtime-")]
        links = "".join(f"    <a href={self.origin}{path}>{Path(path).name}</a><br />\n" for path in paths)
        return f"<!DOCTYPE html>\n<html>\n  <body>\n    <h2>Packages</h2>\n{links}  </body>\n</html>\n"


@contextmanager
def nightly_page(nightlies=None):
    with NightlyPage() as page:
        for nightly, release in (nightlies or {}).items():
            page.add(nightly, release)
        threading.Thread(target=page.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield page
        finally:
            page.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if self.path == PAGE:
            self._begin("text/html", len(self.server.html().encode()))
        elif self.path in self.server.wheels:
            self._begin("application/octet-stream", self.server.wheels[self.path].stat().st_size)
        else:
            self.send_error(404)

    def do_GET(self):
        self.do_HEAD()
        if self.path == PAGE:
            self.wfile.write(self.server.html().encode())
        elif self.path in self.server.wheels:
            self.server.downloads.append(self.path)
            with self.server.wheels[self.path].open("rb") as wheel:
                shutil.copyfileobj(wheel, self.wfile)

    def _begin(self, content_type, length):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *_):
        pass


def renamed_wheel(nightly, release):
    folder = Settings().triage_cache_dir / "test-wheels" / nightly
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        others = {wheel.parent.name for wheel in folder.glob("[0-9]*/*.whl")} - {release}
        assert not others, f"{nightly} already stands for {others}; choose another name, or delete {folder}"
        if not (folder / release).exists():
            with tempfile.TemporaryDirectory(prefix="partial", dir=folder) as scratch:
                staged = Path(scratch) / release
                _rename(_download(release, staged), release, nightly)
                staged.rename(folder / release)
        return next((folder / release).glob("*.whl"))


def _download(release, folder):
    package = "iree-compiler" if re.match(r"\d{8}\.", release) else "iree-base-compiler"
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--python-version=3.11", f"--dest={folder}"]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, f"{package}=={release}"], check=True)
    return next(folder.glob("*.whl"))


def _rename(wheel, release, nightly):
    """Rewrite only the archive's tail, which holds the metadata: compressing the compiler again is slow."""
    old, new = f"-{release}.dist-info/", f"-{nightly}.dist-info/"
    with zipfile.ZipFile(wheel, "a") as archive:
        cut = min(entry.header_offset for entry in archive.filelist if old in entry.filename)
        tail = [(entry, archive.read(entry)) for entry in archive.filelist if entry.header_offset >= cut]
        archive.filelist = [entry for entry in archive.filelist if entry.header_offset < cut]
        archive.NameToInfo = {entry.filename: entry for entry in archive.filelist}
        archive.start_dir = cut
        for entry, content in tail:
            if entry.filename.endswith(old + "METADATA"):
                content = content.replace(f"\nVersion: {release}".encode(), f"\nVersion: {nightly}".encode(), 1)
            elif entry.filename.endswith(old + "RECORD"):
                content = re.sub(rb"(?<=/METADATA),[^\r\n]*", b",,", content.replace(old.encode(), new.encode()))
            entry.filename = entry.filename.replace(old, new)
            archive.writestr(entry, content, compresslevel=1)
    wheel.rename(wheel.with_name(wheel.name.replace(f"-{release}-", f"-{nightly}-")))
