"""Checking that the bot can work here, and saying how to fix what would stop it."""

import importlib.metadata
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from bot.builds.catalog import Catalog
from bot.builds.compiler import LOCAL_CPU
from bot.builds.compilers import Compilers
from bot.builds.compiling import run_compiler
from bot.disk import DiskFull
from bot.errors import TriageError
from bot.execution.devices import LocalDevices
from bot.github_api.account import EVENTS, EVENTS_FOR_BUILDS, FOR_BUILDS, PERMISSIONS, Account
from bot.github_api.artifacts import NAME, address_of, newest_artifact
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.repository import CONFIG_PATH, Json, Repository
from bot.github_api.upstream import Upstream
from bot.model.files import KNOWN_GOOD
from bot.model.run import Invocation
from bot.settings import MB, Settings
from bot.store.database import open_database
from bot.store.marks import Marks

_UPSTREAM_REMEDY = (
    "Give the bot Actions: read and Pull requests: read there, or set TRIAGE_UPSTREAM_TOKEN to a token that has them."
)

_LEVELS = (None, "read", "write", "admin")
_APP_PAGE = "on the App's page under Permissions & events"

GB = 1024 * MB
LEAST_FREE = 1 * GB  # a nightly and a control, with their wheels
STALE_DAYS = 3


class Health(StrEnum):
    """How well one thing that the bot needs is working."""

    OK = "ok"
    WARNING = "warn"  # the bot works, but not fully
    FAULT = "FAIL"


@dataclass(frozen=True)
class HealthCheck:
    """What was found about one subject, and how to fix it."""

    subject: str
    health: Health
    found: str
    remedy: str = ""


def check_upstream(settings: Settings) -> HealthCheck:
    """Check that IREE's artifacts and pull requests can be read. Nothing is downloaded."""
    with closing(Upstream(settings)) as upstream:
        faults = list(filter(None, (_artifacts_fault(upstream), _pull_requests_fault(upstream))))
        if faults:
            return HealthCheck(
                "builds", Health.WARNING, f"only wheels are tested: {'; '.join(faults)}", _UPSTREAM_REMEDY
            )
        return HealthCheck("builds", Health.OK, f"the artifacts and pull requests of {upstream.name} can be read")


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


def check_github(settings: Settings, repositories: Sequence[str]) -> Iterator[HealthCheck]:
    try:
        account = Account(settings)
        account.require_credentials()
        login = account.login
        app = _app(account)
    except Unavailable as error:
        yield HealthCheck(
            "credentials", Health.FAULT, str(error), "Check GITHUB_API_URL and the network, then try again."
        )
    except TriageError as error:
        remedy = "Load the file that `iree-triage setup` writes. If the key or token was revoked, make a new one."
        yield HealthCheck("credentials", Health.FAULT, str(error), remedy)
    else:
        yield HealthCheck("credentials", Health.OK, f"GitHub knows the bot as {login}")
        if app is not None:
            yield from _granted("the App", app, f"Add it {_APP_PAGE}.")
        for name in repositories:
            yield from _repository(account, name)
        yield check_upstream(settings)
        if not repositories:
            yield HealthCheck(
                "permissions", Health.WARNING, "no repository was checked", "Name one: doctor OWNER/REPO."
            )
    if settings.github_webhook_secret:
        yield HealthCheck("webhook", Health.OK, "a secret is set")
    else:
        remedy = "Set GITHUB_WEBHOOK_SECRET to the webhook's secret. The Action and the command line need none."
        yield HealthCheck("webhook", Health.WARNING, "there is no secret, so `serve` will not start", remedy)


def _app(account: Account) -> Json | None:
    if not account.is_app:
        return None
    with account.app_api() as api:
        return dict(api.call("GET", "/app"))


def _granted(holder: str, record: Json, remedy: str) -> Iterator[HealthCheck]:
    """Compare the permissions and events of an App, or of one of its installations, with what the bot needs."""
    granted = record.get("permissions") or {}
    lacking = [f"{name}: {level}" for name, level in PERMISSIONS.items() if _rank(granted.get(name)) < _rank(level)]
    lacking += [f"the event {event}" for event in EVENTS if event not in (record.get("events") or ())]
    spare = [f"{name}: {level}" for name, level in granted.items() if _rank(level) > _rank(PERMISSIONS.get(name))]
    if lacking:
        # Without these, only the repository's own settings, commits and pull requests are lost.
        optional = {f"{name}: read" for name in ("contents", *FOR_BUILDS)}
        optional |= {f"the event {event}" for event in EVENTS_FOR_BUILDS}
        health = Health.WARNING if set(lacking) <= optional else Health.FAULT
        yield HealthCheck("permissions", health, f"{holder} lacks {', '.join(lacking)}", remedy)
    if spare:
        found = f"{holder} has more than it needs: {', '.join(spare)}"
        yield HealthCheck("permissions", Health.WARNING, found, f"Take it away {_APP_PAGE}.")
    if not (lacking or spare):
        yield HealthCheck("permissions", Health.OK, f"{holder} has what it needs and no more")


def _repository(account: Account, name: str) -> Iterator[HealthCheck]:
    try:
        if account.is_app:
            with account.app_api() as api:
                installation = api.call("GET", f"/repos/{name}/installation")
            remedy = "Accept the App's request for it, in the owner's settings under GitHub Apps."
            yield from _granted(f"the installation on {name}", installation, remedy)
        with account.repository(name) as repository:
            if not account.is_app:
                yield _token_rights(repository)
            yield from _usable(account.settings, repository)
    except NotFound:
        remedy = "Check the name, and install the App on it." if account.is_app else "Give the token access to it."
        yield HealthCheck("permissions", Health.FAULT, f"the bot cannot see {name}", remedy)
    except TriageError as error:
        remedy = (
            "Give the bot Issues: write, Contents: read and Metadata: read there, and see that it is not suspended."
        )
        yield HealthCheck("permissions", Health.FAULT, str(error), remedy)


def _token_rights(repository: Repository) -> HealthCheck:
    """Check the rights of a token's account. Those of the token itself show only when it writes."""
    name = repository.name
    rights = repository.api.call("GET", f"/repos/{name}").get("permissions") or {}
    repository.api.call("GET", f"/repos/{name}/issues?per_page=1")
    if rights.get("push"):
        return HealthCheck("permissions", Health.OK, f"the token's account may write to {name}; no write was tried")
    health = Health.WARNING if rights.get("triage") or not rights else Health.FAULT
    remedy = "Give it the write role, which creating labels and looking up a commenter's role both need."
    return HealthCheck("permissions", health, f"the token's account is not seen to have write access to {name}", remedy)


def _usable(settings: Settings, repository: Repository) -> Iterator[HealthCheck]:
    name = repository.name
    if not settings.serves(name):
        yield HealthCheck("repository", Health.FAULT, f"{name} is not served", "Add it to TRIAGE_REPOSITORIES.")
    if repository.about().archived:
        yield HealthCheck("repository", Health.FAULT, f"{name} is archived", "Unarchive it, or nothing can be posted.")
    if fault := repository.config()[1]:
        yield HealthCheck(
            "repository", Health.WARNING, f"{name} has settings that are ignored: {fault}", f"Edit {CONFIG_PATH}."
        )


def _rank(level: object) -> int:
    return _LEVELS.index(level) if level in _LEVELS else 0


def check_database(settings: Settings) -> HealthCheck:
    try:
        engine = open_database(settings)
        Marks(engine).last_health_check().set()
        engine.dispose()
    except (TriageError, SQLAlchemyError) as error:
        remedy = "Check DATABASE_URL, that its server is up, and that its user may create tables and write."
        own = "Make TRIAGE_DATA_DIR a folder that this user may write to; move a damaged triage.sqlite away."
        return HealthCheck(
            "database", Health.FAULT, str(error).partition("\n")[0], remedy if settings.database_url else own
        )
    if engine.name != "sqlite":
        return HealthCheck("database", Health.OK, "PostgreSQL is up to date and takes writes")
    if "DYNO" in os.environ:
        return HealthCheck(
            "database", Health.FAULT, "SQLite is lost whenever a dyno restarts", "Set DATABASE_URL to PostgreSQL."
        )
    return HealthCheck("database", Health.OK, f"SQLite at {engine.url.database} is up to date and takes writes")


def check_sandbox(settings: Settings) -> HealthCheck:
    """Check the sandbox by compiling with the release that came with the package."""
    with Compilers(settings) as compilers:
        try:
            kind = compilers.sandbox.kind
        except TriageError as error:
            remedy = "Install libseccomp2 on Linux 5.13 or later, or bubblewrap, and leave TRIAGE_SANDBOX at auto."
            return HealthCheck("sandbox", Health.FAULT, str(error), remedy)
        remedy = "See that TRIAGE_DATA_DIR and TRIAGE_CACHE_DIR can be written to, and TRIAGE_MEMORY_MB is not too low."
        try:
            compiler = compilers.get(compilers.target(importlib.metadata.version("iree-base-compiler")).release)
            run = run_compiler(compiler, Invocation("iree-compile", LOCAL_CPU, KNOWN_GOOD))
        except (TriageError, DiskFull, OSError) as error:
            return HealthCheck("sandbox", Health.FAULT, str(error), remedy)
    if not run.is_ok:
        why = run.limit or (run.failure.summary[:200] if run.failure else "")
        return HealthCheck("sandbox", Health.FAULT, f"{run.build} does not compile a known-good input: {why}", remedy)
    if kind == "off":
        return HealthCheck(
            "sandbox",
            Health.WARNING,
            "strangers' input is compiled without one, and no script is run",
            "Unset TRIAGE_SANDBOX.",
        )
    return HealthCheck("sandbox", Health.OK, f"{run.build} compiles a known-good input under {kind}")


def check_devices(settings: Settings) -> Iterator[HealthCheck]:
    """Check each device of each listed driver by running a known-good module on it, in the sandbox."""
    for driver in settings.triage_devices:
        try:
            with Compilers(settings) as compilers:
                devices = LocalDevices(compilers).checked(driver)
        except (TriageError, DiskFull, OSError) as error:
            remedy = f"Install the driver and let this user open its device files, or take {driver} off TRIAGE_DEVICES."
            yield HealthCheck("gpu", Health.FAULT, str(error), remedy)
        else:
            for device in devices:
                yield HealthCheck("gpu", Health.OK, f"a known-good {driver} module runs on {device}")


def check_nightly_page(settings: Settings) -> HealthCheck:
    catalog = Catalog(settings)
    remedy = "Check TRIAGE_NIGHTLY_INDEX and the network. Meanwhile, issues are tested on the newest release."
    if settings.triage_nightly_index.lower() == "off":
        found = "switched off, so issues are tested on the newest release"
        return HealthCheck("nightly page", Health.WARNING, found, "Unset TRIAGE_NIGHTLY_INDEX.")
    try:
        nightlies = catalog.nightlies()
    except DiskFull as error:
        return HealthCheck("nightly page", Health.FAULT, f"its copy cannot be kept: {error}", "Free some space.")
    if not nightlies:
        return HealthCheck("nightly page", Health.FAULT, catalog.no_nightly_reason, remedy)
    newest = nightlies[-1]
    if newest.day and (days := (datetime.now(UTC).date() - newest.day).days) > STALE_DAYS:
        remedy = "See whether IREE's nightly build is failing, or TRIAGE_NIGHTLY_INDEX names an old copy."
        return HealthCheck("nightly page", Health.WARNING, f"the newest is {newest.version}, {days} days old", remedy)
    return HealthCheck("nightly page", Health.OK, f"the newest is {newest.version}")


def check_disk(settings: Settings) -> Iterator[HealthCheck]:
    yield _room("TRIAGE_CACHE_DIR", settings.triage_cache_dir, settings.cache_bytes, "TRIAGE_CACHE_GB")
    yield _room("TRIAGE_DATA_DIR", settings.triage_data_dir, settings.triage_disk_mb * MB, "TRIAGE_DISK_MB")


def _room(setting: str, folder: Path, allowed: float, limit: str) -> HealthCheck:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        free = shutil.disk_usage(folder).free
        held = sum(path.stat().st_size for path in folder.glob("compilers/**/*") if path.is_file())
    except OSError as error:
        remedy = f"Set {setting} to a folder that this user may write to."
        return HealthCheck("disk", Health.FAULT, f"cannot write to {folder}: {error.strerror}", remedy)
    found = f"{free / GB:.1f} GB free at {folder}"
    if free < LEAST_FREE:
        return HealthCheck("disk", Health.FAULT, found, f"Free some space, or move {setting}.")
    if free + held < allowed:
        remedy = f"Free some space, move {setting} or lower {limit}."
        return HealthCheck("disk", Health.WARNING, f"{found}, where {allowed / GB:.1f} GB may be used", remedy)
    return HealthCheck("disk", Health.OK, found)


def examine(settings: Settings, repositories: Sequence[str]) -> Iterator[HealthCheck]:
    """Make all checks. Nothing is written to GitHub."""
    yield from check_github(settings, repositories)
    yield check_database(settings)
    yield check_sandbox(settings)
    yield from check_devices(settings)
    yield check_nightly_page(settings)
    yield from check_disk(settings)
