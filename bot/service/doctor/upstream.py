"""Whether the builds of commits and pull requests can be had."""

from contextlib import closing

from bot.errors import TriageError
from bot.github_api.artifacts import NAME, address_of, newest_artifact
from bot.github_api.errors import GitHubError, Unavailable
from bot.github_api.upstream import Upstream
from bot.service.doctor.check import Check, Health
from bot.settings import Settings

_MEND = (
    "Give the bot Actions: read and Pull requests: read there, or set TRIAGE_UPSTREAM_TOKEN to a token that has them."
)


def check_upstream(settings: Settings) -> Check:
    """It asks for a download's address, and fetches nothing."""
    with closing(Upstream(settings)) as upstream:
        faults = list(filter(None, (_artifacts_fault(upstream), _pull_requests_fault(upstream))))
        if faults:
            return Check("builds", Health.WARNING, f"only wheels are tested: {'; '.join(faults)}", _MEND)
        return Check("builds", Health.OK, f"the artifacts and pull requests of {upstream.name} can be read")


def _artifacts_fault(upstream: Upstream) -> str:
    try:
        if artifact := newest_artifact(upstream):
            address_of(upstream, artifact, "the newest build")
            return ""
    except TriageError as error:
        return str(error)
    return f"{upstream.name} has no artifact named {NAME}"


def _pull_requests_fault(upstream: Upstream) -> str:
    try:
        upstream.get("/pulls?per_page=1")
    except GitHubError as error:
        lacks = "" if isinstance(error, Unavailable) else "it lacks Pull requests: read, as "
        return f"{lacks}{error}"
    return ""
