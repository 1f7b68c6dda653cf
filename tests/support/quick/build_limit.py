"""Keeps `make test` to eight compilers, which take under 3 GB.

A build's lock is taken before each use or download of it. An audit hook watches for that, so the limit holds
whether or not the build is in the cache already.
"""

import fcntl
import os
import re
import sys

QUICK_BUILDS = (
    "3.0.0",
    "3.1.0",
    "3.9.0",
    "3.11.0",
    "3.14.0",
    # Stand-ins for nightlies, each of which is a whole release under another name.
    "3.1.0rc20241201",
    "3.2.0rc20250110",
    "3.15.0rc20261224",
)

REFUSALS_VARIABLE = "TRIAGE_TEST_REFUSALS"  # names the file to which each refusal is added

_VERSION = r"\d+\.\d+(?:\.\d+)?(?:rc\d+)?"
_LOCK_OF_A_BUILD = re.compile(
    rf"""
      /locks/ (?:runtime-)? (?P<installed>{_VERSION}) (?:-[^/]+)? \.use $
    | /test-wheels/ (?P<stand_in>{_VERSION}) /lock $
    """,
    re.VERBOSE,
)


class NotAQuickBuild(Exception):
    """A test that is not marked `slow` asked for a build outside QUICK_BUILDS."""


def enforce():
    """From now on, this process can use no build outside QUICK_BUILDS."""
    sys.addaudithook(_refuse_other_builds)


def _refuse_other_builds(event, arguments):
    if event != "fcntl.flock":
        return
    descriptor, mode = arguments
    if mode & fcntl.LOCK_NB:
        return  # only eviction does not wait, and a full cache may evict any build
    lock = _LOCK_OF_A_BUILD.search(os.readlink(f"/proc/self/fd/{descriptor}"))  # noqa: PTH115 (pathlib would slow each start)
    if lock is None:
        return
    version = lock["installed"] or lock["stand_in"]
    if version in QUICK_BUILDS:
        return
    message = f"`make test` does not install {version}. Mark the test `slow`, or use one of {', '.join(QUICK_BUILDS)}."
    # The bot may catch the exception, or be another process. The file fails the test all the same.
    with open(os.environ[REFUSALS_VARIABLE], "a") as refusals:  # noqa: PTH123 (pathlib would slow each Python's start)
        print(message, file=refusals)
    raise NotAQuickBuild(message)
