"""The fields that GitHub's answers always have and no test cares about. Each function completes the facts it is given."""

import zlib

LONG_AGO = "2020-01-01T00:00:00Z"
NOWHERE = "https://github.invalid/unused"
_USER_LINKS = "avatar events followers following gists html organizations received_events repos starred subscriptions"
_REPOSITORY_LINKS = """archive assignees blobs branches clone collaborators comments commits compare contents
    contributors deployments downloads events forks git git_commits git_refs git_tags hooks html issue_comment
    issue_events issues keys labels languages merges milestones notifications pulls releases ssh stargazers statuses
    subscribers subscription svn tags teams trees"""
_REPOSITORY_COUNTS = """forks forks_count network_count open_issues open_issues_count size stargazers_count
    subscribers_count watchers watchers_count"""


def links(names):
    return {f"{name}_url": NOWHERE for name in names.split()}


def each(names, value):
    return dict.fromkeys(names.split(), value)


def node(key):
    """What every object has. `key` is its id, or a name from which one is made."""
    number = key if isinstance(key, int) else zlib.crc32(key.encode())
    return {"id": number, "node_id": f"N_{number}", "url": NOWHERE}


def dated(key):
    return node(key) | each("created_at updated_at", LONG_AGO)


def person(login):
    if not login:
        return None
    facts = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
    return node(login) | links(_USER_LINKS) | {"gravatar_id": "", "site_admin": False} | facts


def profile(login):
    counts = each("followers following public_gists public_repos", 0)
    return dated(login) | person(login) | each("bio blog company email hireable location name", None) | counts


def repository(facts):
    owner, _, name = facts["full_name"].partition("/")
    return {
        **dated(facts["id"]),
        **links(_REPOSITORY_LINKS),
        **each(_REPOSITORY_COUNTS, 0),
        **each("description homepage language license mirror_url", None),
        **each("private archived disabled fork has_discussions has_downloads has_pages has_projects has_wiki", False),
        "name": name,
        "owner": person(owner),
        "default_branch": "main",
        "has_issues": True,
        "pushed_at": LONG_AGO,
        **facts,
    }


def issue(facts):
    rest = links("comments events html labels") | each("assignee milestone", None) | {"author_association": "NONE"}
    return node(facts["id"]) | rest | facts


def comment(facts):
    rest = links("html issue") | {"updated_at": facts["created_at"]}
    return node(facts["id"]) | rest | facts | {"user": person((facts["user"] or {}).get("login"))}


def label(facts):
    unset = each("description archived_at archived_by", None)
    return node(facts["name"]) | unset | {"color": "ededed", "default": False} | facts


def issue_event(number, facts):
    rest = each("commit_id commit_url performed_via_github_app", None) | {"created_at": LONG_AGO}
    labelled = {"label": {"color": "ededed"} | facts["label"]} if "label" in facts else {}
    return node(number) | rest | facts | labelled | {"actor": person(facts["actor"]["login"])}


def file(path, facts):
    rest = {"name": path.rpartition("/")[2], "path": path, "sha": "0" * 40, "url": NOWHERE, "encoding": "base64"}
    return links("git html download") | rest | {"_links": each("git html self", NOWHERE)} | facts


def app(facts):
    rest = {"name": facts["slug"], "owner": person("acme"), "description": None}
    return dated(facts["id"]) | links("external html") | rest | facts


def installation(facts):
    return {
        **dated(facts["id"]),
        **links("access_tokens html repositories"),
        **each("account single_file_name suspended_at suspended_by", None),
        "target_id": 1,
        "target_type": "Organization",
        "repository_selection": "selected",
        **facts,
    }


def delivery(facts):
    rest = {"redelivery": False, "duration": 0.1, "status": "OK" if facts["status_code"] // 100 == 2 else "Failed"}
    return each("action installation_id repository_id", None) | rest | facts


def commit(sha, message, moment, parents):
    signed = {"name": "Someone", "email": "someone@example.com", "date": moment}
    inner = {"message": message, "author": signed, "committer": signed, "comment_count": 0, "url": NOWHERE}
    return {
        **links("comments html"),
        **each("author committer", None),
        "sha": sha,
        "node_id": f"C_{sha}",
        "url": NOWHERE,
        "commit": inner | {"tree": {"sha": sha, "url": NOWHERE}},
        "parents": [{"sha": parent, "url": NOWHERE} for parent in parents],
    }


def changed_file(path):
    rest = {"filename": path, "sha": "0" * 40, "status": "modified"}
    return links("blob contents raw") | each("additions changes deletions", 1) | rest


def tag(name, sha):
    target = {"type": "commit", "sha": sha, "url": NOWHERE}
    return {"ref": f"refs/tags/{name}", "node_id": f"R_{name}", "url": NOWHERE, "object": target}


def pull(facts):
    related = each("comments commits html issue review_comment review_comments self statuses", {"href": NOWHERE})
    return {
        **dated(facts["number"]),
        **links("comments commits diff html issue patch review_comment review_comments statuses"),
        **each("assignee auto_merge closed_at merge_commit_sha mergeable merged_at merged_by milestone", None),
        **each("additions changed_files comments commits deletions review_comments", 0),
        **each("locked maintainer_can_modify merged", False),
        "_links": related,
        "labels": [],
        "mergeable_state": "unknown",
        **facts,
    }


def run(facts):
    return {
        **dated(facts["id"]),
        **links("artifacts cancel check_suite html jobs logs rerun workflow"),
        "run_number": 1,
        "workflow_id": 1,
        "display_title": "PkgCI",
        "status": "completed",
        "head_commit": None,
        "pull_requests": [],
        **facts,
    }


def artifact(facts):
    return dated(facts["id"]) | links("archive_download") | {"expires_at": None} | facts
