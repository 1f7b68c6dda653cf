"""Checks of the database, the sandbox, the nightly page and the disk."""

import importlib.metadata
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from bot.compiler.catalog import Catalog
from bot.compiler.compiler import KNOWN_GOOD, LOCAL_CPU
from bot.compiler.compilers import Compilers
from bot.compiler.run import Invocation, Outcome, run_compiler
from bot.disk import DiskFull
from bot.errors import TriageError
from bot.service.doctor.check import Check, Health
from bot.settings import MB, Settings
from bot.store.database import open_database
from bot.store.named_values import NamedValues

GB = 1024 * MB
LEAST_FREE = 1 * GB  # a nightly and a control, with their wheels
STALE_DAYS = 3


def check_database(settings: Settings) -> Check:
    try:
        engine = open_database(settings)
        NamedValues(engine).set("doctor", time.time())
        engine.dispose()
    except (TriageError, SQLAlchemyError) as error:
        mend = "Check DATABASE_URL, that its server is up, and that its user may create tables and write."
        own = "Make TRIAGE_DATA_DIR a folder that this user may write to; move a damaged triage.sqlite away."
        return Check("database", Health.FAULT, str(error).partition("\n")[0], mend if settings.database_url else own)
    if engine.name != "sqlite":
        return Check("database", Health.OK, "PostgreSQL is up to date and takes writes")
    if "DYNO" in os.environ:
        return Check(
            "database", Health.FAULT, "SQLite is lost whenever a dyno restarts", "Set DATABASE_URL to PostgreSQL."
        )
    return Check("database", Health.OK, f"SQLite at {engine.url.database} is up to date and takes writes")


def check_sandbox(settings: Settings) -> Check:
    """Compiles with the compiler that came with the package, so nothing is downloaded."""
    with Compilers(settings) as compilers:
        try:
            kind = compilers.sandbox.kind
        except TriageError as error:
            mend = "Install libseccomp2 on Linux 5.13 or later, or bubblewrap, and leave TRIAGE_SANDBOX at auto."
            return Check("sandbox", Health.FAULT, str(error), mend)
        mend = "See that TRIAGE_DATA_DIR and TRIAGE_CACHE_DIR can be written to, and TRIAGE_MEMORY_MB is not too low."
        try:
            compiler = compilers.get(compilers.target(importlib.metadata.version("iree-base-compiler")).release)
            run = run_compiler(compiler, Invocation("iree-compile", LOCAL_CPU, KNOWN_GOOD))
        except (TriageError, DiskFull, OSError) as error:
            return Check("sandbox", Health.FAULT, str(error), mend)
    if run.outcome is not Outcome.OK:
        why = run.limit or (run.failure.summary[:200] if run.failure else "")
        return Check("sandbox", Health.FAULT, f"{run.release} does not compile a known-good input: {why}", mend)
    if kind == "off":
        return Check("sandbox", Health.WARNING, "strangers' input is compiled without one", "Unset TRIAGE_SANDBOX.")
    return Check("sandbox", Health.OK, f"{run.release} compiles a known-good input under {kind}")


def check_nightly_page(settings: Settings) -> Check:
    catalog = Catalog(settings)
    mend = "Check TRIAGE_NIGHTLY_INDEX and the network. Meanwhile, issues are tested on the newest release."
    if settings.triage_nightly_index.lower() == "off":
        found = "switched off, so issues are tested on the newest release"
        return Check("nightly page", Health.WARNING, found, "Unset TRIAGE_NIGHTLY_INDEX.")
    try:
        nightlies = catalog.nightlies()
    except DiskFull as error:
        return Check("nightly page", Health.FAULT, f"its copy cannot be kept: {error}", "Free some space.")
    if not nightlies:
        return Check("nightly page", Health.FAULT, catalog.no_nightly_reason, mend)
    newest = nightlies[-1]
    if newest.day and (days := (datetime.now(UTC).date() - newest.day).days) > STALE_DAYS:
        mend = "See whether IREE's nightly build is failing, or TRIAGE_NIGHTLY_INDEX names an old copy."
        return Check("nightly page", Health.WARNING, f"the newest is {newest.version}, {days} days old", mend)
    return Check("nightly page", Health.OK, f"the newest is {newest.version}")


def check_disk(settings: Settings) -> Iterator[Check]:
    yield _room("TRIAGE_CACHE_DIR", settings.triage_cache_dir, settings.cache_bytes, "TRIAGE_CACHE_GB")
    yield _room("TRIAGE_DATA_DIR", settings.triage_data_dir, settings.triage_disk_mb * MB, "TRIAGE_DISK_MB")


def _room(setting: str, folder: Path, allowed: float, limit: str) -> Check:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        free = shutil.disk_usage(folder).free
        held = sum(path.stat().st_size for path in folder.glob("compilers/**/*") if path.is_file())
    except OSError as error:
        mend = f"Set {setting} to a folder that this user may write to."
        return Check("disk", Health.FAULT, f"cannot write to {folder}: {error.strerror}", mend)
    found = f"{free / GB:.1f} GB free at {folder}"
    if free < LEAST_FREE:
        return Check("disk", Health.FAULT, found, f"Free some space, or move {setting}.")
    if free + held < allowed:
        mend = f"Free some space, move {setting} or lower {limit}."
        return Check("disk", Health.WARNING, f"{found}, where {allowed / GB:.1f} GB may be used", mend)
    return Check("disk", Health.OK, found)
