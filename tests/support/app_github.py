"""The loopback GitHub, with the manifest flow."""

import json

from flask import g, redirect, request

from tests.support import github_shapes as shapes
from tests.support.fake_github import SECRET, FakeGitHub, serving
from tests.support.github_routes import app, refuse

CODE = "a180b1a3d263c81bc6441d7b990bae27d4c10679"


class AppGitHub(FakeGitHub):
    def __init__(self):
        super().__init__(as_app=True)
        self.manifest, self.codes = None, set()

    def _application(self):
        application = super()._application()
        for path in ("/settings/apps/new", "/organizations/acme/settings/apps/new"):
            application.add_url_rule(path, view_func=self._confirm, methods=["POST"])
        application.add_url_rule("/app-manifests/<code>/conversions", view_func=self._convert, methods=["POST"])
        application.add_url_rule("/users/acme", "owner", lambda: shapes.profile("acme") | {"type": "Organization"})
        return application

    def _authenticate(self):
        if request.path.endswith(("/apps/new", "/conversions")):
            g.caller = ""
        else:
            super()._authenticate()

    def _confirm(self):
        self.manifest = json.loads(request.form["manifest"])
        self.granted, self.events = self.manifest["default_permissions"], self.manifest["default_events"]
        self.codes.add(CODE)
        return redirect(f"{self.manifest['redirect_url']}?code={CODE}&state={request.args['state']}")

    def _convert(self, code):
        self.codes.remove(code) if code in self.codes else refuse(404, "Not Found")
        key = self.environment()["GITHUB_PRIVATE_KEY"]
        secrets = {"pem": key, "webhook_secret": SECRET, "client_id": "Iv1.client", "client_secret": "unused"}
        return app() | {"html_url": f"{self.url}/apps/triage"} | secrets, 201


def app_github():
    return serving(AppGitHub())
