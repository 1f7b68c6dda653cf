"""An empty database for each test: SQLite, and PostgreSQL too where TRIAGE_TEST_POSTGRES holds a server's URL."""

import os
import socket
import socketserver
import threading
import uuid
from contextlib import contextmanager, suppress

import psycopg
from sqlalchemy import make_url

SERVER = os.environ.get("TRIAGE_TEST_POSTGRES")
DATABASES = ["sqlite", "postgres"] if SERVER else ["sqlite"]


@contextmanager
def empty_database(kind):
    """Yields the settings that select it. SQLite needs none, being the default."""
    if kind == "sqlite":
        yield {}
        return
    name = f"triage_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    try:
        # Spelled as Heroku spells it.
        yield {"DATABASE_URL": make_url(SERVER).set(drivername="postgres", database=name).render_as_string(False)}
    finally:
        with psycopg.connect(SERVER, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def small_plan(connections):
    """As a host gives it: one database, and a role that owns it and may open only so many connections."""
    with empty_database("postgres") as database, psycopg.connect(SERVER, autocommit=True) as server:
        url = make_url(database["DATABASE_URL"])
        role, password = url.database, uuid.uuid4().hex
        server.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password}' CONNECTION LIMIT {connections}")
        server.execute(f"ALTER DATABASE {url.database} OWNER TO {role}")

        def in_use():
            return server.execute("SELECT count(*) FROM pg_stat_activity WHERE usename = %s", [role]).fetchone()[0]

        try:
            yield {"DATABASE_URL": url.set(username=role, password=password).render_as_string(False)}, in_use
        finally:
            with psycopg.connect(url.set(drivername="postgresql").render_as_string(False), autocommit=True) as own:
                own.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", [role])
                own.execute(f"REASSIGN OWNED BY {role} TO CURRENT_USER")
            server.execute(f"DROP ROLE {role}")


class Relay(socketserver.ThreadingTCPServer):
    """Stands before the shared server, so that one test can have its database go down."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Relaying)
        self.target = make_url(url)
        self.url = self.target.set(port=self.server_address[1]).render_as_string(False)
        self.up, self.sockets = True, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @contextmanager
    def outage(self):
        self.up = False
        for one in self.sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self.up = True

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relaying(socketserver.BaseRequestHandler):
    def handle(self):
        if self.server.up:
            with socket.create_connection((self.server.target.host, self.server.target.port or 5432)) as server:
                self.server.sockets += [self.request, server]
                threading.Thread(target=_pump, args=(server, self.request), daemon=True).start()
                _pump(self.request, server)


def _pump(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while chunk := source.recv(65536):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_RDWR)
