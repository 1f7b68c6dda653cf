"""The fake GitHub's search for issues: qualifiers, quoted phrases, and alternatives in parentheses."""

import re

from flask import Blueprint, g, request

from tests.support.github_routes import paged, refuse

search_routes = routes = Blueprint("search", __name__)
_PART = re.compile(r'(?P<qualifier>\w+):(?P<value>\S+)|\((?P<group>[^()]*)\)|"[^"]*"|\S+')


def words(text):
    return f" {' '.join(re.findall(r'[a-z0-9_]+', text.lower()))} "


@routes.get("/search/issues")
def search():
    query = request.args["q"]
    g.github.searches.append(query)
    parts = list(_PART.finditer(query))
    qualifiers = [(part["qualifier"], part["value"]) for part in parts if part["qualifier"]]
    wanted = [(part["group"] or part[0]).split(" OR ") for part in parts if not part["qualifier"]]
    if len(" ".join(part[0] for part in parts if not part["qualifier"])) > 256 or query.count(" OR ") > 5:
        refuse(422, "Validation Failed")
    named = [value for name, value in qualifiers if name == "repo"]
    visible = {
        repository.name: repository
        for repository in g.github.repositories.values()
        if not repository.private or g.github.covers(g.caller, repository)
    }
    if not set(named) <= set(visible):
        refuse(422, "Validation Failed")

    def matches(issue):
        if issue.deleted or issue.moved_to or (issue.pull_request and ("is", "issue") in qualifiers):
            return False
        text = words(issue.title if ("in", "title") in qualifiers else f"{issue.title} {issue.body or ''}")
        return all(any(words(phrase) in text for phrase in phrases) for phrases in wanted)

    issues = (issue for name in named or visible for issue in visible[name].issues.values())
    found = [issue.json() | {"score": 1.0} for issue in issues if matches(issue)]
    facts = {"total_count": len(found), "incomplete_results": False, "search_type": "lexical"}
    return paged(found, lambda page: facts | {"items": page})
