"""The real service, in processes of its own, wired to a GitHub on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import requests
from prometheus_client.parser import text_string_to_metric_families

# Without the pauses that suit GitHub, and the work that nobody asked for.
BRISK = {
    "TRIAGE_WRITE_SECONDS": "0",
    "TRIAGE_RETRY_SECONDS": "0.05",
    "TRIAGE_EDIT_SECONDS": "0.2",
    "TRIAGE_FOLLOW_UPS": "false",
    "TRIAGE_SWEEP": "false",
    "TRIAGE_USER_QUOTA": "100000",
    "TRIAGE_REPOSITORY_QUOTA": "100000",
    "TRIAGE_NIGHTLY_INDEX": "off",
    "TRIAGE_DOWNLOAD_HOSTS": "127.0.0.1",
}


def wait_for(condition, seconds=90, explain=lambda: ""):
    """The limit is generous, since it is reached only by a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s\n{explain()}"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    def __init__(self, folder, settings):
        self.folder, self.processes, port = folder, [], free_port()
        folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{port}"
        self.log_path = folder / "service.log"
        self.log_path.touch()
        own = {"PORT": str(port), "TRIAGE_HOST": "127.0.0.1", "WEB_CONCURRENCY": "1"}
        self.settings = BRISK | own | {"TRIAGE_DATA_DIR": str(folder / "data")} | settings

    def start(self, *arguments, python=(sys.executable,), **settings):
        with self.log_path.open("a") as log:
            command, environment = [*python, "-m", "bot", *arguments], self._environment(settings)
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
        self.processes.append(process)
        return process

    def kill(self, process):
        """kill -9, of the process and of any children in its group."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)

    def close(self):
        for process in list(self.processes):
            self.kill(process)

    def wait_for(self, condition, seconds=90):
        return wait_for(condition, seconds, lambda: self.log_path.read_text()[-6000:])

    def wait_for_web(self):
        self.wait_for(lambda: self.health() == 200)

    def wait_until_idle(self, seconds=90):
        def idle():
            depth = self.metrics()
            return not any(
                depth[f"triage_queue_depth {state}"] for state in ("waiting", "running", "delayed", "background")
            )

        # Twice, since a job may move between two of the counts.
        self.wait_for(lambda: idle() and idle(), seconds)

    def health(self):
        try:
            return requests.get(self.url + "/healthz", timeout=10).status_code
        except requests.RequestException:
            return None

    def metrics(self):
        families = text_string_to_metric_families(requests.get(self.url + "/metrics", timeout=10).text)
        return {" ".join([one.name, *one.labels.values()]): one.value for family in families for one in family.samples}

    def logged(self, event=None, **fields):
        """Fails if any line of the log is not JSON."""
        wanted = fields | ({"event": event} if event else {})
        records = map(json.loads, self.log_path.read_text().split("\n")[:-1])
        return [record for record in records if wanted.items() <= record.items()]

    def _environment(self, settings):
        """No credentials or database of the caller's may reach a service under test."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "DATABASE_URL"))}
        return kept | self.settings | settings


@contextmanager
def service_for(github, folder, **settings):
    """Nothing is started yet. Whatever is, is killed at the end."""
    service = Service(folder, github.environment() | settings)
    github.webhook = service.url + "/webhook"
    try:
        yield service
    finally:
        service.close()
