"""Stand-ins for the model hosts, with real TLS. Every name and address in these tests leads to a loopback server.

One server is at 127.0.0.2, which the tests declare public. The other, at 127.0.0.1, is the private network.
"""

import ipaddress
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"
NAMES = ("huggingface.co", "*.hf.co", "*.xethub.hf.co", "storage.googleapis.com", "*.blob.core.windows.net")


@dataclass
class Answer:
    """A page that is more than its content."""

    chunks: object = ()  # an iterable of bytes, which may be endless
    status: int = 200
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = f"https://{self.headers['Host']}{self.path}"
        self.server.requests.append((url, dict(self.headers)))
        answer = _as_an_answer(self.server.pages.get(url, 404))
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            for chunk in answer.chunks:
                self.wfile.write(chunk)
                self.server.sent += len(chunk)

    def log_message(self, *_):
        pass


def _as_an_answer(page):
    match page:
        case bytes():
            return Answer([page], headers={"Content-Length": len(page)})
        case str():
            return Answer(status=302, headers={"Location": page})
        case int():
            return Answer(status=page)
    return page


class _Server(ThreadingHTTPServer):
    """`pages` has, by URL: bytes, a status, an address to redirect to, or an Answer."""

    def __init__(self, address, context):
        super().__init__((address, 0), _Handler)
        self.context, self.pages, self.requests = context, {}, []
        self.connections = self.sent = 0

    def get_request(self):
        connection, client = super().get_request()
        self.connections += 1
        return self.context.wrap_socket(connection, server_side=True), client

    @property
    def urls(self):
        return [url for url, _ in self.requests]


@dataclass
class Hosts:
    public: _Server
    private: _Server
    # By name, the address that each look-up gives in turn. The last stays, and any other name is public.
    addresses: dict = field(default_factory=dict)

    def address_of(self, name):
        if name in (PUBLIC, PRIVATE):
            return name
        answers = self.addresses.get(name, [PUBLIC])
        return answers.pop(0) if answers[1:] else answers[0]


@contextmanager
def _serving(address, context):
    with _Server(address, context) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A file with a key and its own certificate for NAMES."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "model hosts")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName(list(map(x509.DNSName, NAMES))), critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path_factory.mktemp("tls") / "hosts.pem"
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


@pytest.fixture
def hosts(certificate, loopback_only, monkeypatch):
    """The two servers, with the default list of hosts. Ask for it before `settings`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    resolve, is_private = socket.getaddrinfo, ipaddress.IPv4Address.is_private.fget

    def to_a_stand_in(name, port, *args, **kwargs):
        if port not in (443, None):
            return resolve(name, port, *args, **kwargs)  # the fake GitHub
        server = hosts.public if hosts.address_of(name) == PUBLIC else hosts.private
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", server.server_address)]

    with _serving(PUBLIC, context) as public, _serving(PRIVATE, context) as private:
        hosts = Hosts(public, private)
        monkeypatch.setattr(socket, "getaddrinfo", to_a_stand_in)
        monkeypatch.setattr(
            ipaddress.IPv4Address, "is_private", property(lambda ip: str(ip) != PUBLIC and is_private(ip))
        )
        monkeypatch.delenv("TRIAGE_DOWNLOAD_HOSTS")
        # Not by the environment, which pip would inherit.
        options = {"verify": str(certificate), "proxies": {}, "stream": True}
        monkeypatch.setattr(requests.Session, "merge_environment_settings", lambda *_: options)
        yield hosts
