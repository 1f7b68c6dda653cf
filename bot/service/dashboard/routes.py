"""The dashboard's addresses."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote

from flask import Blueprint, Response, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge, ServiceUnavailable, TooManyRequests

from bot.followups.findings import Findings
from bot.model.files import safe_name
from bot.model.record import Writeup
from bot.resources import TEMPLATES
from bot.service.dashboard import access, lists
from bot.service.dashboard.access import Guesses
from bot.service.dashboard.display import address, as_json, html_environment, issue_address
from bot.service.dashboard.issue_page import bundle_archive, issue_page
from bot.service.dashboard.query import FILTERS, BadAddress, nearest, parameters, quoted
from bot.service.dashboard.search import MAX_PASTE_BYTES, shortened
from bot.service.queue import Queue
from bot.settings import Settings
from bot.store.listings import MAX_NUMBER, Fields, Listings
from bot.store.verdicts import MAX_FINGERPRINT, Verdicts
from bot.store.workers import Workers
from bot.suite.archive import packed
from bot.suite.exporting import public_entries

_ISSUE = "/issues/<owner>/<name>/<int:number>"
_LISTS = ("/", "/issues", "/groups", "/nightly", "/report")
_NO_SUCH_ISSUE = "No verdict on this issue is stored, or it is in a private repository."

log = logging.getLogger(__name__)


def dashboard_routes(
    settings: Settings, engine: Engine, queue: Queue, github_url: str | None, guesses: Guesses | None = None
) -> Blueprint:
    """All pages and downloads. `github_url` is the site that issues link to, if any. Processes share `guesses`."""
    routes = Blueprint("dashboard", __name__, static_folder=TEMPLATES / "dashboard/static", static_url_path="/static")
    site = _Site(settings, engine, queue, github_url, guesses or Guesses())
    pages: dict[str, tuple[str, Callable[..., Fields]]] = {
        "overview": ("/", site.overview),
        "issues": ("/issues", lambda: lists.issues(site.listings)),
        "groups": ("/groups", lambda: lists.groups(site.listings)),
        "nightly": ("/nightly", lambda: lists.nightly(site.listings)),
        "report": ("/report", lambda: lists.report(site.listings)),
        "report_list": ("/report/<name>", lambda name: lists.report_list(site.listings, name)),
        "issue": (_ISSUE, site.issue),
    }
    for name, (path, values) in pages.items():
        site.add_page(routes, name, path, values)
    for prefix in ("", "/api"):
        routes.add_url_rule(f"{prefix}/issues/<int:number>", "numbered", site.numbered, strict_slashes=False)
        routes.add_url_rule(f"{prefix}/issues", "pasted", site.pasted, methods=["POST"])
    routes.add_url_rule(f"{_ISSUE}/runs/<int:place>.log", view_func=site.log)
    routes.add_url_rule(f"{_ISSUE}/bundle.tar.gz", view_func=site.bundle)
    routes.add_url_rule(f"{_ISSUE}/test.mlir", view_func=site.test)
    routes.add_url_rule("/reproducers.tar.gz", view_func=site.reproducers)
    routes.add_url_rule("/login", view_func=site.login, strict_slashes=False)
    routes.before_request(site.authenticate)
    routes.after_request(access.with_headers)
    routes.register_error_handler(HTTPException, site.refusal)
    routes.register_error_handler(SQLAlchemyError, site.database_fault)
    # A request that matches no route belongs to no blueprint.
    routes.app_errorhandler(404)(site.unknown)
    routes.app_errorhandler(405)(site.refusal)
    return routes


@dataclass(frozen=True)
class _Site:
    """The views behind the routes."""

    settings: Settings
    engine: Engine
    queue: Queue
    github_url: str | None
    guesses: Guesses
    exporting: threading.Lock = field(default_factory=threading.Lock)

    @property
    def listings(self) -> Listings:
        """One for each request."""
        listings: Listings = g.setdefault("listings", Listings(self.engine, with_private=g.signed_in))
        return listings

    def authenticate(self) -> None:
        g.signed_in = access.is_signed_in(self.settings, self.guesses)

    def add_page(self, routes: Blueprint, page: str, path: str, values: Callable[..., Fields]) -> None:
        def shown(**parts: object) -> Fields:
            return values(**parts) | {"held": self.listings.held()}

        def as_page(**parts: object) -> str:
            return self._render(page, shown(**parts))

        def as_data(**parts: object) -> Response:
            return as_json(shown(**parts))

        routes.add_url_rule(path, page, as_page, strict_slashes=False)
        routes.add_url_rule(f"/api{path}".rstrip("/"), f"{page}_json", as_data, strict_slashes=False)

    def overview(self) -> Fields:
        return lists.overview(self.listings, Workers(self.engine, self.settings.triage_lease_seconds), self.queue)

    def issue(self, owner: str, name: str, number: int) -> Fields:
        parameters()
        return issue_page(self.listings, *self._find(owner, name, number))

    def pasted(self) -> ResponseReturnValue:
        """Take a search of any length from a form, and lead to an address that can be shared and paged."""
        request.max_content_length = request.max_form_memory_size = MAX_PASTE_BYTES
        try:
            form = request.form
        except RequestEntityTooLarge:
            abort(
                413,
                f"A pasted log may have {MAX_PASTE_BYTES // 2**20} MB as it is sent. Paste its first error.",
            )
        text = shortened(self.listings, form.get("q", "").replace("\r\n", "\n").strip())
        filters = {name: form[name][:MAX_FINGERPRINT] for name in FILTERS if form.get(name)}
        return redirect(address("issues_json" if _wants_json() else "issues", q=text or None, **filters), 303)

    def numbered(self, number: int) -> ResponseReturnValue:
        issues = self.listings.numbered(number) if number <= MAX_NUMBER else []
        endpoint = "issue_json" if _wants_json() else "issue"
        choices = {f"{issue['repository']}#{number}": issue_address(issue, endpoint) for issue in issues}
        if not choices:
            raise BadAddress(404, _NO_SUCH_ISSUE, _pages())
        if len(choices) > 1:
            raise BadAddress(404, f"Several repositories have an issue {number}.", choices)
        return redirect(issue_address(issues[0], endpoint))

    def log(self, owner: str, name: str, number: int, place: int) -> Response:
        _, writeup = self._find(owner, name, number)
        if not writeup or place >= len(writeup.runs):
            abort(404, "No such run is stored.")
        return Response(writeup.runs[place].log, mimetype="text/plain")

    def bundle(self, owner: str, name: str, number: int) -> Response:
        _, writeup = self._find(owner, name, number, with_input=True)
        if not (writeup and writeup.bundle):
            abort(404, "No reproducer is stored for this issue.")
        attached = {"Content-Disposition": f'attachment; filename="issue-{number}.tar.gz"'}
        return Response(bundle_archive(writeup, f"issue-{number}"), headers=attached, mimetype="application/gzip")

    def test(self, owner: str, name: str, number: int) -> Response:
        _, writeup = self._find(owner, name, number)
        if not (test := writeup and Findings.from_json(writeup.findings).regression_test):
            abort(404, "No regression test is stored for this issue.")
        attached = {"Content-Disposition": f'attachment; filename="{safe_name(test.name)}"'}
        return Response(test.text, headers=attached, mimetype="text/plain")

    def reproducers(self) -> Response:
        """The suite. It is made to be passed on, so it has no private issue even for someone who is signed in."""
        # A download keeps a thread for as long as it takes, and the webhook needs the others.
        if not self.exporting.acquire(blocking=False):
            raise TooManyRequests("Someone else is downloading the archive. Try again shortly.", retry_after=10)
        attached = {"Content-Disposition": 'attachment; filename="reproducers.tar.gz"'}
        answer = Response(packed(public_entries(self.engine)), headers=attached, mimetype="application/gzip")
        answer.call_on_close(self.exporting.release)
        return answer

    def login(self) -> ResponseReturnValue:
        """Ask for the password, which a browser then sends to every page."""
        if not self.settings.triage_dashboard_password:
            abort(404, "No password is set, so only public repositories are shown.")
        return redirect(address("overview")) if g.signed_in else access.ask_for_password()

    def unknown(self, error: NotFound) -> ResponseReturnValue:
        if request.url_rule:
            return self.refusal(error)
        path = request.path.lower()
        first_segment = path.strip("/").partition("/")[0]
        if path != request.path and first_segment and f"/{first_segment}" in ("/api", *_LISTS):
            in_lower_case = f"{request.script_root}/{quote(path.lstrip('/'))}"
            query = request.query_string.decode(errors="replace")
            return redirect(f"{in_lower_case}?{query}" if query else in_lower_case, 308)
        return self.refusal(
            BadAddress(404, f"There is no page {quoted(request.path)}.{nearest(path, _pages())}", _pages())
        )

    def database_fault(self, error: SQLAlchemyError) -> Response:
        log.error("database unavailable", extra={"reason": str(error).partition("\n")[0]})
        fault = ServiceUnavailable("The database does not answer. Try again in a minute.")
        return self.refusal(fault, database="unavailable")

    def refusal(self, error: HTTPException, **more_json: str) -> Response:
        choices = error.choices if isinstance(error, BadAddress) else {}
        if _wants_json():
            answer = as_json({"error": error.description, "choices": list(choices)} | more_json)
        else:
            answer = Response(self._render("refusal", {"error": error, "choices": choices, "held": None}))
        answer.status_code = error.code or 500
        answer.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        return access.with_headers(answer)

    def _find(self, owner: str, name: str, number: int, with_input: bool = False) -> tuple[Fields, Writeup | None]:
        """An issue and its writeup. A private issue gets the same 404 as one that does not exist."""
        repository = f"{owner}/{name}".lower()
        issue = self.listings.issue(repository, number) if number <= MAX_NUMBER and repository.isprintable() else None
        if not issue:
            raise BadAddress(404, _NO_SUCH_ISSUE, _pages())
        return issue, Verdicts(self.engine).writeup(repository, number, with_input)

    def _render(self, page: str, values: Fields) -> str:
        template = html_environment().get_template(f"{page}.html")
        return template.render(
            values,
            page=page,
            request=request,
            github_url=self.github_url,
            signed_in=g.get("signed_in", False),
            can_sign_in=bool(self.settings.triage_dashboard_password),
        )


def _wants_json() -> bool:
    return request.path.lower().split("/")[1] == "api"


def _pages() -> dict[str, str]:
    paths = [f"/api{path}".rstrip("/") if _wants_json() else path for path in _LISTS]
    return {path: request.script_root + path for path in paths} | {f"{paths[1]}/OWNER/REPO/NUMBER": ""}
