"""The commits between two builds of the compiler."""

import itertools
import re

from bot.errors import TriageError
from bot.followups.findings import Commit
from bot.github.visit import Visit

MAX_COMMITS = 1000
# A commit's paths cost a request each: affordable between two nightlies, not between two releases.
MAX_COMMITS_WITH_PATHS = 60


def commits_between(visit: Visit, base: str, head: str) -> list[Commit]:
    if not all(re.fullmatch(r"[0-9a-f]{7,40}", sha) for sha in (base, head)):
        raise TriageError("a build does not name its commit")
    api, root = visit.repository.api, f"/repos/{visit.bot.settings.triage_upstream}"
    pages = api.pages(f"{root}/compare/{base}...{head}?per_page=100")
    found = list(itertools.islice((commit for page in pages for commit in page.body["commits"]), MAX_COMMITS))

    def paths(sha: str) -> tuple[str, ...]:
        if len(found) > MAX_COMMITS_WITH_PATHS:
            return ()
        return tuple(file["filename"] for file in api.call("GET", f"{root}/commits/{sha}").get("files") or ())

    return [Commit(one["sha"], one["commit"]["message"].partition("\n")[0], paths(one["sha"])) for one in found]
