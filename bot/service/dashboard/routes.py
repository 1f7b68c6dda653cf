"""The dashboard's addresses."""

from collections.abc import Callable
from dataclasses import dataclass, field

import jinja2
from flask import Blueprint, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Engine
from werkzeug.exceptions import HTTPException

from bot.resources import TEMPLATES
from bot.service.dashboard import access, lists
from bot.service.dashboard.bundle import bundle, has_bundle
from bot.service.dashboard.display import as_json, html_environment
from bot.service.dashboard.issue import issue_page
from bot.service.dashboard.query import MAX_NUMBER
from bot.service.queue import Queue
from bot.settings import Settings
from bot.store.listings import Listings, Record
from bot.store.verdicts import Details, Verdicts
from bot.store.workers import Workers

_ISSUE = "/issues/<owner>/<name>/<int:number>"


def dashboard_routes(settings: Settings, engine: Engine, queue: Queue, github_url: str | None) -> Blueprint:
    """`github_url` is the site that issues link to; None where they are on none."""
    routes = Blueprint("dashboard", __name__, static_folder=TEMPLATES / "dashboard/static", static_url_path="/static")
    site = _Site(settings, engine, queue, github_url)
    pages: dict[str, tuple[str, Callable[..., Record]]] = {
        "overview": ("/", site.overview),
        "issues": ("/issues", lambda: lists.issues(site.listings)),
        "groups": ("/groups", lambda: lists.groups(site.listings)),
        "nightly": ("/nightly", lambda: lists.nightly(site.listings)),
        "issue": (_ISSUE, site.issue),
    }
    for name, (path, values) in pages.items():
        site.add_page(routes, name, path, values)
    routes.add_url_rule(f"{_ISSUE}/runs/<int:place>.log", view_func=site.log)
    routes.add_url_rule(f"{_ISSUE}/bundle.tar.gz", view_func=site.bundle)
    routes.add_url_rule("/login", view_func=site.login)
    routes.before_request(site.authenticate)
    routes.after_request(access.with_headers)
    routes.register_error_handler(HTTPException, site.refusal)
    return routes


@dataclass(frozen=True)
class _Site:
    settings: Settings
    engine: Engine
    queue: Queue
    github_url: str | None
    templates: jinja2.Environment = field(default_factory=html_environment)

    @property
    def listings(self) -> Listings:
        return Listings(self.engine, with_private=g.signed_in)

    def authenticate(self) -> None:
        g.signed_in = access.is_signed_in(self.settings)

    def add_page(self, routes: Blueprint, page: str, path: str, values: Callable[..., Record]) -> None:
        routes.add_url_rule(path, page, lambda **parts: self._render(page, values(**parts)))
        routes.add_url_rule(f"/api{path}".rstrip("/"), f"{page}_json", lambda **parts: as_json(values(**parts)))

    def overview(self) -> Record:
        return lists.overview(self.listings, Workers(self.engine, self.settings.triage_lease_seconds), self.queue)

    def issue(self, owner: str, name: str, number: int) -> Record:
        return issue_page(self.listings, *self._find(owner, name, number))

    def log(self, owner: str, name: str, number: int, place: int) -> Response:
        _, details = self._find(owner, name, number, with_input=False)
        if not details or place >= len(details.logs):
            abort(404, "No such run is stored.")
        return Response(details.logs[place], mimetype="text/plain")

    def bundle(self, owner: str, name: str, number: int) -> Response:
        _, details = self._find(owner, name, number)
        if not (details and has_bundle(details)):
            abort(404, "No reproducer is stored for this issue.")
        attached = {"Content-Disposition": f'attachment; filename="issue-{number}.tar.gz"'}
        return Response(bundle(details, f"issue-{number}"), headers=attached, mimetype="application/gzip")

    def login(self) -> ResponseReturnValue:
        """A browser that was asked for the password here sends it to every page."""
        if not self.settings.triage_dashboard_password:
            abort(404, "No password is set, so only public repositories are shown.")
        return redirect(url_for(".overview")) if g.signed_in else access.ask_for_password()

    def refusal(self, error: HTTPException) -> ResponseReturnValue:
        headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
        wants_json = (request.endpoint or "").endswith("_json")
        body = as_json({"error": error.description}) if wants_json else self._render("refusal", {"error": error})
        return body, error.code or 500, headers

    def _find(self, owner: str, name: str, number: int, with_input: bool = True) -> tuple[Record, Details | None]:
        """A private issue gets the same answer as one that does not exist."""
        repository = f"{owner}/{name}".lower()
        issue = self.listings.issue(repository, number) if number <= MAX_NUMBER and repository.isprintable() else None
        if not issue:
            abort(404, "No verdict on this issue is stored, or it is in a private repository.")
        return issue, Verdicts(self.engine).details(repository, number, with_input)

    def _render(self, page: str, values: Record) -> str:
        return self.templates.get_template(f"{page}.html").render(
            values,
            page=page,
            request=request,
            github_url=self.github_url,
            signed_in=g.get("signed_in", False),
            can_sign_in=bool(self.settings.triage_dashboard_password),
        )
