"""The fake GitHub's REST API, with the refusals and redirects that the real one is known for."""

import base64
import hashlib
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from flask import Blueprint, abort, g, jsonify, make_response, request

from tests.support import github_shapes as shapes
from tests.support.github_state import stamp

routes = Blueprint("github", __name__)
REPOSITORY = "/repos/<owner>/<name>"
BY_ID = "/repositories/<int:repository_id>"  # every route under REPOSITORY answers here too
ISSUE = REPOSITORY + "/issues/<int:number>"
COMMENT = REPOSITORY + "/issues/comments/<int:comment_id>"


def refuse(status, message, headers=None):
    abort(make_response({"message": message, "documentation_url": shapes.NOWHERE}, status, headers or {}))


def move(location):
    refuse(301 if request.method == "GET" else 307, "Moved Permanently", {"Location": location})


def paged(items, wrap=lambda page: page):
    """By an opaque cursor, with no link to the last page."""
    start, size = request.args.get("after", 0, int), min(request.args.get("per_page", 30, int), g.github.page_size)
    response = jsonify(wrap(items[start : start + size]))
    if start + size < len(items):
        query = urlencode(request.args.to_dict() | {"after": start + size})
        response.headers["Link"] = f'<{g.github.url}{request.path}?{query}>; rel="next"'
    return response


def resolve(values):
    """Turn the path's parts into `g.repository`, `g.issue` and `g.comment`."""
    if "repository_id" in values:
        wanted = values.pop("repository_id")
        asked = next((found.name for found in g.github.repositories.values() if found.id == wanted), None)
    elif "owner" in values:
        asked = f"{values.pop('owner')}/{values.pop('name')}"
    else:
        return
    g.repository = g.github.repositories.get(asked) or refuse(404, "Not Found")
    if g.repository.private and not g.github.covers(g.caller, g.repository):
        refuse(404, "Not Found")
    if g.repository.name != asked:
        move(request.url.replace(asked, g.repository.name))
    if request.method != "GET":
        require_covered()
    if request.method != "GET" and g.repository.archived:
        refuse(403, "Repository was archived so is read-only.")
    if "number" in values:
        g.issue = g.repository.issues.get(values.pop("number")) or refuse(404, "Not Found")
        if g.issue.deleted:
            refuse(410, "This issue was deleted")
        if g.issue.moved_to:
            move(re.sub(r"^.*?/issues/\d+", g.issue.moved_to.url, request.url))
    if "comment_id" in values:
        wanted = values.pop("comment_id")
        found = (
            (issue, comment)
            for issue in g.repository.issues.values()
            for comment in issue.comments
            if comment["id"] == wanted
        )
        g.issue, g.comment = next(found, None) or refuse(404, "Not Found")


def rights():
    return {"permissions": g.github.granted, "events": g.github.events}


def shown_installation(number):
    slug = g.github.login.removesuffix("[bot]")
    return shapes.installation({"id": number, "app_id": g.github.app_id, "app_slug": slug} | rights())


def require_covered():
    if not g.github.covers(g.caller, g.repository):
        refuse(403, "Resource not accessible by integration")


def comment_body():
    if len(request.json["body"]) > 65_536:
        refuse(422, "Body is too long (maximum is 65536 characters)")
    return request.json["body"]


@routes.get("/user")
def user():
    if g.github.login.endswith("[bot]"):
        refuse(403, "Resource not accessible by integration")
    return shapes.profile(g.github.login)


@routes.get("/app")
def app():
    return shapes.app({"id": g.github.app_id, "slug": g.github.login.removesuffix("[bot]")} | rights())


@routes.get(REPOSITORY + "/installation")
def installation():
    return shown_installation(g.repository.installation or refuse(404, "Not Found"))


@routes.get("/app/installations")
def installations():
    numbers = {repository.installation for repository in g.github.repositories.values()} - {None}
    return paged([shown_installation(number) for number in sorted(numbers)])


@routes.post("/app/installations/<int:installation_id>/access_tokens")
def access_token(installation_id):
    asked = request.json["permissions"]
    if not asked or not asked.items() <= g.github.granted.items():
        refuse(422, "The permissions requested are not granted to this installation.")
    expiry = stamp(datetime.now(UTC) + timedelta(hours=1))
    return {"token": g.github.issue_token(asked, installation_id), "expires_at": expiry}, 201


@routes.get("/app/hook/deliveries")
def deliveries():
    shown = ("id", "guid", "event", "status_code", "delivered_at")
    return paged([shapes.delivery({name: sent[name] for name in shown}) for sent in reversed(g.github.deliveries)])


@routes.post("/app/hook/deliveries/<int:delivery_id>/attempts")
def redeliver(delivery_id):
    g.github.send_soon(g.github.deliveries[delivery_id]["delivery"])
    return {}, 202


@routes.get(REPOSITORY)
def repository():
    return g.repository.json()


@routes.get(REPOSITORY + "/contents/<path:path>")
def contents(path):
    if "contents" not in g.permissions:
        refuse(403, "Resource not accessible by integration")
    files = g.repository.files
    if ref := request.args.get("ref"):
        files = (g.repository.history.resolve(ref) or refuse(404, f"No commit found for the ref {ref}")).files
    content = files[path] if path in files else refuse(404, "Not Found")
    held = {"content": base64.encodebytes(content).decode()}
    if len(content) > 1 << 20:
        held = {"content": "", "encoding": "none"}
    return shapes.file(path, {"type": "file", "size": len(content), "sha": blob_id(content)} | held)


def blob_id(content):
    return hashlib.sha1(content).hexdigest()


@routes.get(REPOSITORY + "/collaborators/<login>/permission")
def permission(login):
    require_covered()
    role = g.repository.roles.get(login) or (refuse(404, "Not Found") if g.repository.private else "read")
    level = {"maintain": "write", "triage": "read"}.get(role, role)
    return {"permission": level, "role_name": role, "user": shapes.person(login) | {"role_name": role}}


@routes.get(REPOSITORY + "/issues")
def issues():
    state, since = request.args.get("state", "open"), request.args.get("since", "")
    here = [issue for issue in g.repository.issues.values() if not issue.deleted and not issue.moved_to]
    labels = set(filter(None, request.args.get("labels", "").casefold().split(",")))
    here = [issue for issue in here if labels <= set(map(str.casefold, issue.labels))]
    if request.args.get("sort") == "updated":
        here.sort(key=lambda issue: issue.updated_at)
    found = [issue.json() for issue in here if state in ("all", issue.state) and issue.updated_at >= since]
    return paged(found if request.args.get("direction") == "asc" else found[::-1])


@routes.get(ISSUE)
def issue():
    return g.issue.json()


@routes.get(ISSUE + "/events")
def events():
    return paged([shapes.issue_event(number, event) for number, event in enumerate(g.issue.events)])


@routes.get(ISSUE + "/comments")
def comments():
    return paged([shapes.comment(comment) for comment in g.issue.comments])


@routes.get(REPOSITORY + "/issues/comments")
def all_comments():
    found = [comment for issue in g.repository.issues.values() for comment in issue.comments]
    return paged(
        [shapes.comment(comment) for comment in found if comment["created_at"] >= request.args.get("since", "")]
    )


@routes.post(ISSUE + "/comments")
def create_comment():
    if g.issue.locked:
        refuse(403, "Unable to create comment because issue is locked.")
    return shapes.comment(g.issue.comment(comment_body(), by=g.github.login)), 201


@routes.route(COMMENT, methods=["PATCH", "DELETE"])
def change_comment():
    if request.method == "DELETE":
        g.issue.delete_comment(g.comment, by=g.github.login)
        return "", 204
    if g.issue.locked:
        refuse(403, "Unable to update comment because issue is locked.")
    g.issue.edit_comment(g.comment, comment_body(), by=g.github.login)
    return shapes.comment(g.comment)


@routes.post(COMMENT + "/reactions")
def react():
    reaction = shapes.dated(g.comment["id"]) | {"user": shapes.person(g.github.login)} | request.json
    if request.json["content"] in g.comment["reacted"]:
        return reaction, 200
    g.comment["reacted"].append(request.json["content"])
    return reaction, 201


@routes.post(ISSUE + "/labels")
def add_labels():
    names = request.json if isinstance(request.json, list) else request.json["labels"]  # GitHub takes both
    if any(len(name) > 50 for name in names):
        refuse(422, "Validation Failed")
    for name in names:
        g.issue.label(name, by=g.github.login)
    return g.issue.json()["labels"]


@routes.delete(ISSUE + "/labels/<path:label>")
def remove_label(label):
    if label not in g.issue.labels:
        refuse(404, "Label does not exist")
    g.issue.unlabel(label, by=g.github.login)
    return g.issue.json()["labels"]


@routes.get(REPOSITORY + "/labels/<path:label>")
def label(label):
    return shapes.label({"name": label} | (g.repository.labels.get(label) or refuse(404, "Not Found")))


@routes.post(REPOSITORY + "/labels")
def define_label():
    if request.json["name"] in g.repository.labels:
        refuse(422, "Validation Failed")
    g.repository.labels[request.json["name"]] = request.json
    return shapes.label(request.json), 201


@routes.get("/files/<file_name>")
def attachment(file_name):
    return g.github.attachments.get(file_name) or refuse(404, "Not Found")
