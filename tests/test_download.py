import gzip
import io
import threading
import time

import pytest
from flask import Flask, Response, redirect, request
from werkzeug.serving import make_server

from bot.download import BadStatus, HostRefused, TooLarge, TooSlow, download


@pytest.fixture(scope="module")
def site():
    def trickle():
        for _ in range(100):
            time.sleep(0.02)
            yield b"x"

    pages = {
        "credentials": lambda: request.headers.get("Authorization", "none"),
        "moved": lambda: redirect("/credentials"),
        "loop": lambda: redirect("/loop"),
        "packed": lambda: Response(gzip.compress(bytes(100_000)), headers={"Content-Encoding": "gzip"}),
        "slow": lambda: Response(trickle()),
    }
    application = Flask(__name__)
    for name, view in pages.items():
        application.add_url_rule(f"/{name}", name, view)
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


def fetched(url, **changes):
    content, limits = io.BytesIO(), {"max_bytes": 1000, "seconds": 30, "is_allowed": lambda _: True, "max_redirects": 2}
    download(url, content.write, **limits | changes)
    return content.getvalue()


@pytest.mark.parametrize(
    ("page", "changes", "fault"),
    [
        ("missing", {}, BadStatus),
        ("loop", {}, BadStatus),
        ("moved", {"max_redirects": 0}, BadStatus),
        ("moved", {"is_allowed": lambda url: url.endswith("/moved")}, HostRefused),
        ("packed", {}, TooLarge),
        ("slow", {"seconds": 0.1}, TooSlow),
    ],
)
def test_each_limit_holds(site, page, changes, fault):
    with pytest.raises(fault):
        fetched(f"{site}/{page}", **changes)


def test_credentials_go_only_to_an_address_of_the_operators(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login user password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert fetched(f"{site}/moved") == b"none"
    assert fetched(f"{site}/moved", is_allowed=None).startswith(b"Basic ")
