"""The fake GitHub's commits, pull requests and artifacts."""

import base64

from flask import Blueprint, g, redirect, request

from tests.support import github_shapes as shapes
from tests.support.github_routes import REPOSITORY, blob_id, paged, refuse
from tests.support.upstream_state import shown

upstream_routes = routes = Blueprint("upstream", __name__)


def require(permission):
    if permission not in g.permissions:
        refuse(403, "Resource not accessible by integration")
    return g.repository.history


def artifacts_of(history):
    return {artifact.id: artifact for run in history.runs for artifact in run["artifacts"]}


@routes.get(REPOSITORY + "/compare/<span>")
def compare(span):
    history = g.repository.history
    ends = [history.resolve(ref) or refuse(404, "Not Found") for ref in span.split("...")]
    base, head = map(history.ancestors, ends)
    shared = [commit for sha, commit in history.commits.items() if sha in base and sha in head]
    if not shared:
        refuse(404, f"No common ancestor between {ends[0].sha} and {ends[1].sha}.")
    status = "identical" if base == head else "ahead" if base < head else "behind" if head < base else "diverged"
    commits = [commit.json() for sha, commit in history.commits.items() if sha in head - base]
    facts = {"status": status, "ahead_by": len(commits), "behind_by": len(base - head), "total_commits": len(commits)}
    facts |= {"base_commit": ends[0].json(), "merge_base_commit": shared[-1].json(), "url": request.base_url}
    facts |= shapes.links("diff html patch permalink")
    return paged(commits, lambda page: facts | {"commits": page})


@routes.get(REPOSITORY + "/commits")
def commits():
    history, asked = g.repository.history, request.args
    if not history.head:
        refuse(409, "Git Repository is empty.")
    reached = history.ancestors(history.resolve(asked.get("sha", history.head)) or refuse(404, "Not Found"))
    found = [commit for sha, commit in history.commits.items() if sha in reached]
    if "path" in asked:
        found = [commit for commit in found if asked["path"] in commit.paths]
    if "until" in asked:
        found = [commit for commit in found if f"{commit.day}T12:00:00Z" <= asked["until"]]
    return paged([commit.json() for commit in reversed(found)])


@routes.get(REPOSITORY + "/git/blobs/<sha>")
def blob(sha):
    contents = (content for commit in require("contents").commits.values() for content in commit.files.values())
    content = next((content for content in contents if blob_id(content) == sha), None) or refuse(404, "Not Found")
    facts = {"sha": sha, "size": len(content), "node_id": "blob", "url": request.base_url, "encoding": "base64"}
    return facts | {"content": base64.encodebytes(content).decode()}


@routes.get(REPOSITORY + "/commits/<ref>")
def commit(ref):
    found = g.repository.history.resolve(ref) or refuse(422, f"No commit found for SHA: {ref}")
    return found.json() | {"files": [shapes.changed_file(path) for path in found.paths]}


@routes.get(REPOSITORY + "/git/matching-refs/tags/<start>")
def tags(start):
    return [shapes.tag(tag, sha) for tag, sha in g.repository.history.tags.items() if tag.startswith(start)]


@routes.get(REPOSITORY + "/pulls")
def pulls():
    found = [pull.json() for pull in require("pull_requests").pulls.values() if pull.state == "open"]
    return paged([pull for pull in found if request.args.get("head") in (None, pull["head"]["label"])])


@routes.get(REPOSITORY + "/pulls/<int:pull_number>")
def pull(pull_number):
    return (require("pull_requests").pulls.get(pull_number) or refuse(404, "Not Found")).json()


@routes.get(REPOSITORY + "/actions/workflows/pkgci.yml/runs")
def runs():
    asked = request.args["head_sha"], request.args["event"]
    found = [shown(run) for run in require("actions").runs if (run["head_sha"], run["event"]) == asked]
    return {"total_count": len(found), "workflow_runs": found}


@routes.get(REPOSITORY + "/actions/runs/<int:run_id>/artifacts")
def artifacts_of_run(run_id):
    found = [artifact.json() for run in require("actions").runs if run["id"] == run_id for artifact in run["artifacts"]]
    return {"total_count": len(found), "artifacts": found}


@routes.get(REPOSITORY + "/actions/artifacts")
def artifacts():
    found = list(artifacts_of(require("actions")).values())
    return {"total_count": len(found), "artifacts": [artifact.json() for artifact in found[-1:]]}


@routes.get(REPOSITORY + "/actions/artifacts/<int:artifact_id>/zip")
def download(artifact_id):
    history = require("actions")
    if not g.caller:
        refuse(401, "Requires authentication")
    if artifacts_of(history)[artifact_id].expired:
        refuse(410, "Artifact has expired")
    return redirect(f"{history.store or g.github.url}/store/{g.repository.name}/{artifact_id}?signature=secret")


@routes.get("/store/<owner>/<name>/<int:artifact_id>")
def store(artifact_id):
    g.repository.history.downloads.append(dict(request.headers))
    return artifacts_of(g.repository.history)[artifact_id].content
