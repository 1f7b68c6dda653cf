"""The loopback GitHub, with the manifest flow and an App's own permissions."""

import json
import threading
from contextlib import contextmanager

from flask import g, redirect, request

from tests.support.fake_github import APP_ID, SECRET, FakeGitHub
from tests.support.github_routes import refuse

CODE = "a180b1a3d263c81bc6441d7b990bae27d4c10679"


class AppGitHub(FakeGitHub):
    def __init__(self):
        super().__init__(as_app=True)
        self.manifest, self.codes = None, set()
        self.events = ["issues", "issue_comment", "pull_request", "workflow_run"]

    def _application(self):
        application = super()._application()
        for path in ("/settings/apps/new", "/organizations/acme/settings/apps/new"):
            application.add_url_rule(path, view_func=self._confirm, methods=["POST"])
        application.add_url_rule("/app-manifests/<code>/conversions", view_func=self._convert, methods=["POST"])
        application.add_url_rule("/users/acme", "owner", lambda: {"login": "acme", "type": "Organization"})
        application.view_functions["github.app"] = lambda: {"slug": "triage", **self._rights()}
        application.view_functions["github.installation"] = lambda: {"id": 100, **self._rights()}
        return application

    def _authenticate(self):
        if request.path.endswith(("/apps/new", "/conversions")):
            g.caller = ""
        else:
            super()._authenticate()

    def _rights(self):
        return {"permissions": self.granted, "events": self.events}

    def _confirm(self):
        self.manifest = json.loads(request.form["manifest"])
        self.granted, self.events = self.manifest["default_permissions"], self.manifest["default_events"]
        self.codes.add(CODE)
        return redirect(f"{self.manifest['redirect_url']}?code={CODE}&state={request.args['state']}")

    def _convert(self, code):
        self.codes.remove(code) if code in self.codes else refuse(404, "Not Found")
        key = self.environment()["GITHUB_PRIVATE_KEY"]
        return {"id": APP_ID, "html_url": f"{self.url}/apps/triage", "pem": key, "webhook_secret": SECRET}, 201


@contextmanager
def app_github():
    github = AppGitHub()
    threading.Thread(target=github.server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield github
    finally:
        github.server.shutdown()
        github.server.server_close()
